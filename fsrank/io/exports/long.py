"""Exports with a line for each sample and feature, of which only a few columns are read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import NOTHING, Flag, Layer, chosen_layer, matches
from fsrank.io.exports.pages import Page, no_rows
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.pivoting import Key, spread
from fsrank.io.tables.table import Axis, Table, text_cells
from fsrank.io.text.numbers import number_style

_STYLE_CELLS = 3000


@dataclass(frozen=True)
class Long:
    """The first of `samples` that is there names the samples, and a layer names its features.

    A column that matches `fields` goes to the samples or the features, if it is the same in all
    the lines of each. A line is dropped if it is flagged, or above one of the `cutoffs`. Lines for
    one sample and feature are copies of one value, replicates, or further samples of one name.
    """

    name: str
    signs: tuple[str, ...]
    samples: tuple[str, ...]
    layers: tuple[Layer, ...]
    fields: str = NOTHING
    flags: tuple[Flag, ...] = ()
    cutoffs: tuple[tuple[str, float], ...] = ()
    repeats: Literal["copies", "replicates", "samples"] = "copies"
    zero_is_missing: bool = False
    finish: Callable[[Table], None] | None = None

    def read(self, page: Page, options: InputOptions) -> Table:
        notes: list[str] = []
        layer = self._layer(page, options, notes)
        samples = marking.id_columns(page, self.samples)
        features = marking.id_columns(page, layer.features)
        values = marking.id_columns(page, [layer.name])
        asked_for = {page.find(name) for name in (*options.field_names, *options.covariates)}
        fields = [
            column
            for column, heading in enumerate(page.header)
            if heading and (column in asked_for or self._is_field(heading))
            if column not in values and [column] not in (samples, features)
        ]
        lines = self._lines(page, {"sample": samples, "feature": features, "text": values}, fields)
        lines, dropped = _unflagged(lines)
        keys = self._sample_key(lines), Key.of(lines["feature"])
        table = self._pivoted(lines["text"], keys, page.separator, notes)
        title = " and ".join(page.header[column] for column in samples)
        table.rows.title = table.rows.add_field(title, keys[0].names)
        for column in fields:
            _describe(
                table, keys, lines[str(column)].alias(page.header[column]), column in asked_for
            )
        table = _with_dropped(table, dropped)
        if self.finish:
            self.finish(table)
        marking.declare_kind(table, layer.kind)
        marking.note_dropped(table, table.columns, dict.fromkeys(dropped.values()))
        return table

    def _is_field(self, heading: str) -> bool:
        """Users add columns such as the class or the subject."""
        roles = (names.LABEL, names.SUBJECT, names.BATCH, names.CLINICAL)
        return bool(matches(self.fields, heading)) or names.is_named(heading, *roles)

    def _layer(self, page: Page, options: InputOptions, notes: list[str]) -> Layer:
        found = {
            layer.name: layer
            for layer in self.layers
            if page.find(layer.name) is not None and marking.id_columns(page, layer.features)
        }
        if not found:
            raise InputError(
                f"This {self.name} file lacks a column of quantities with the ids that go with it, "
                f"such as {self.layers[0].name} and {self.layers[0].features[-1]}. Export both."
            )
        return found[chosen_layer(list(found), options, notes)]

    def _lines(self, page: Page, keys: dict[str, list[int]], fields: list[int]) -> pl.DataFrame:
        """The keys and fields of each line, and the reason if it is dropped."""
        tests, tested = self._tests(page)
        wanted = sorted({*fields, *tested, *(column for key in keys.values() for column in key)})
        reason = pl.coalesce(*tests, pl.lit(None, pl.String))
        joined = {
            name: pl.concat_str(map(str, key), separator="_").str.strip_chars_end("_")
            if len(key) > 1
            else pl.col(str(key[0]))
            for name, key in keys.items()
        }
        blocks = []
        for columns in page.columns(wanted):
            block = pl.DataFrame(dict(zip(map(str, wanted), columns, strict=True)))
            block = block.select(*map(str, fields), **joined, reason=reason)
            block = block.filter(pl.col("sample") != "", pl.col("feature") != "")
            if self.repeats == "copies":
                block = block.unique([*keys, "reason"], keep="first", maintain_order=True)
            blocks.append(block)
        if not any(map(len, blocks)):
            raise no_rows(self.name)
        return pl.concat(blocks)

    def _tests(self, page: Page) -> tuple[list[pl.Expr], list[int]]:
        """For each flag and cutoff, its reason where it holds. Also the columns that they need."""
        tests: list[pl.Expr] = []
        tested = []
        for flag in self.flags:
            if (column := page.find(*flag.columns)) is not None:
                is_flagged = pl.col(str(column)).str.contains(flag.pattern)
                tests.append(pl.when(is_flagged).then(pl.lit(flag.reason)))
                tested.append(column)
        for heading, most in self.cutoffs:
            if (column := page.find(heading)) is not None:
                value = pl.col(str(column)).str.replace(",", ".").cast(pl.Float64, strict=False)
                tests.append(pl.when(value > most).then(pl.lit(f"{heading} above {most}")))
                tested.append(column)
        return tests, tested

    def _sample_key(self, lines: pl.DataFrame) -> Key:
        key = Key.of(lines["sample"])
        if self.repeats != "samples" or lines.select("sample", "feature").n_unique() == len(lines):
            return key
        turn = pl.int_range(pl.len()).over("sample", "feature")
        key = Key.of(lines.select(pl.format("{} {}", "sample", turn)).to_series())
        return Key([name.rpartition(" ")[0] for name in key.names], key.codes)

    def _pivoted(
        self, texts: pl.Series, keys: tuple[Key, Key], separator: str | None, notes: list[str]
    ) -> Table:
        samples, features = keys
        some = texts.gather_every(1 + len(texts) // _STYLE_CELLS)
        numbers = number_style(some, separator).parse(texts)
        odd = ~np.isfinite(numbers)
        cells = text_cells(samples.codes[odd], features.codes[odd], texts.filter(odd), numbers[odd])
        if self.zero_is_missing:
            numbers[numbers == 0] = np.nan
        if self.repeats == "replicates":
            numbers = _means(numbers, samples.codes * len(features.names) + features.codes, notes)
        rows = Axis("row", len(samples.names), samples.names)
        columns = Axis("column", len(features.names), features.names)
        values = spread(samples, features, numbers)
        return Table(self.name, values, rows, columns, cells, samples=rows, notes=notes)


def _means(numbers: Floats, pairs: Integers, notes: list[str]) -> Floats:
    """For each line, the mean of its pair's measured values. With none, what its first one says."""
    lines = pl.DataFrame({"pair": pairs, "number": pl.Series(numbers, nan_to_null=True)})
    if lines["pair"].is_unique().all():
        return numbers
    notes.append("Took the mean of the replicates of each sample and assay.")
    number = pl.col("number")
    mean = pl.when(number.is_finite()).then(number).mean().over("pair")
    return lines.select(mean.fill_null(number.max().over("pair"))).to_series().to_numpy()


def _unflagged(lines: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
    """The lines that are kept, and why each feature that has none left is gone."""
    flagged = lines.filter(pl.col("reason").is_not_null())
    lines = lines.filter(pl.col("reason").is_null())
    if lines.is_empty():
        raise InputError(f"Every line is dropped: {listing(sorted(set(flagged['reason'])))}.")
    gone = flagged.join(lines.select("feature").unique(), on="feature", how="anti")
    return lines, dict(sorted(gone.select("feature", "reason").unique().iter_rows()))


def _describe(table: Table, keys: tuple[Key, Key], texts: pl.Series, is_asked_for: bool) -> None:
    """Add a column to the side whose every entry has one text in it, unless all are the same."""
    if not is_asked_for and (texts == texts[0]).all():
        return
    for axis, key in zip((table.rows, table.columns), keys, strict=True):
        if (found := key.per_name(texts)) is not None:
            axis.add_field(texts.name, [text or None for text in found.to_list()])
            return
    if is_asked_for:
        raise InputError(
            f"{texts.name!r} differs between the lines of a sample. Give it one value."
        )


def _with_dropped(table: Table, dropped: dict[str, str]) -> Table:
    """Dropped features stand as empty columns that are left out, so that they can be listed."""
    if dropped:
        kept, features = table.columns, table.columns.names or []
        table.columns = Axis("column", len(features) + len(dropped), [*features, *dropped])
        table.values = np.pad(table.values, ((0, 0), (0, len(dropped))), constant_values=np.nan)
        for field, texts in kept.fields.items():
            table.columns.add_field(field, [*texts, *[None] * len(dropped)])
        for column, reason in enumerate(dropped.values(), len(features)):
            table.leave_out(column, reason)
    return table
