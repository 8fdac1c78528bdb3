"""Exports with a row for each feature, and one column or more for each sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import NOTHING, Flag, Layer, chosen_layer, matches
from fsrank.io.exports.pages import Page, TextPage
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.blocks import ALL_COLUMNS, take_block
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Table

# For each layer, the name of the sample in each of its columns.
Blocks = dict[str, dict[int, str]]
_EDGE = 10
_SAMPLE_COLUMNS = ("Sample", "Sample ID", "Sample name", "Run", "File name", "Raw file")


@dataclass(frozen=True)
class Wide:
    """The first of `layers` that has values is read, and the first of `ids` names the features.

    Columns that match `details` are dropped. Those that match `annotation`, or nothing, describe
    the features. `finish` does what is particular to the tool.
    """

    name: str
    signs: tuple[str, ...]
    ids: tuple[str, ...]
    layers: tuple[Layer, ...]
    annotation: str = NOTHING
    details: str = NOTHING
    flags: tuple[Flag, ...] = ()
    zero_is_missing: bool = False
    short_lines: bool = False
    finish: Callable[[Table, Page], None] | None = None

    def read(self, page: Page, options: InputOptions) -> Table | None:
        if page.find(*_SAMPLE_COLUMNS) is not None:
            return None  # a long table that was made from the export
        pad = self.short_lines and isinstance(page, TextPage) and page.has_short_lines
        ids = marking.id_columns(page, self.ids)
        details = [
            column
            for column, heading in enumerate(page.header)
            if column not in ids and matches(self.details, heading)
        ]
        table = page.table(self.name, pad=pad, skipped=details)
        marking.leave_out(table.columns, details, "details of the measurement")
        if pad:
            table.notes.append("Some lines are shorter than the header, and end in missing values.")
        table.samples = table.columns
        blocks = self._blocks(table, page, ids)
        # Where every other column is a sample, the file may have blocks of a user's own making.
        rest = next((layer.name for layer in self.layers if layer.heading == "{}"), "")
        own_block = rest in blocks and options.layer and not find_field(blocks, options.layer)
        name = rest if own_block else chosen_layer(list(blocks), options, table.notes)
        self._set_aside_others(table, blocks, name, ids)
        marking.drop_flagged(table, page, self.flags)
        _set_aside_sample_rows(table, options)
        _drop_added_rows(table)
        layer = next(layer for layer in self.layers if layer.name == name)
        if name == rest:
            marking.set_aside_text(table, "annotation")
            table.is_guessed = not options.layer
            if own_block and options.layer != ALL_COLUMNS:
                take_block(table, str(options.layer))
        else:
            _name_samples(table, blocks[name])
        if self.finish:
            self.finish(table, page)
        marking.declare_kind(table, layer.kind)
        if self.zero_is_missing and table.kind != "counts":
            marking.zeros_to_missing(table)
        marking.note_dropped(table, table.rows, (flag.reason for flag in self.flags))
        return table

    def _blocks(self, table: Table, page: Page, ids: list[int]) -> Blocks:
        """A column is in the layer that explains most of its heading. Empty layers go last."""
        blocks: Blocks = {layer.name: {} for layer in self.layers}
        for column, heading in enumerate(page.header):
            if column in ids or not table.columns.kept[column] or self._is_annotation(heading):
                continue
            found = ((matches(layer.heading, heading), layer.name) for layer in self.layers)
            if samples := [(match["sample"], name) for match, name in found if match]:
                sample, name = min(samples, key=lambda pair: len(pair[0]))
                blocks[name][column] = sample
        filled = [name for name, block in blocks.items() if block]
        if not filled:
            headings = [layer.name for layer in self.layers if layer.heading != "{}"]
            raise InputError(
                f"This {self.name} file has no columns for the samples"
                + (f" ({listing(headings, 4)})" if headings else "")
                + ". Export the table that has a quantity for each sample."
            )
        filled.sort(key=lambda name: not any(table.numbers(at).any() for at in blocks[name]))
        return {name: blocks[name] for name in filled}

    def _is_annotation(self, heading: str) -> bool:
        is_numbering = heading in ("X", "V1", "...1") or heading.startswith("Unnamed: ")
        return is_numbering or bool(matches(self.annotation, heading))

    def _set_aside_others(self, table: Table, blocks: Blocks, chosen: str, ids: list[int]) -> None:
        for name, block in blocks.items():
            if name != chosen:
                marking.leave_out(table.columns, block, f"another quantity ({name})")
        id_fields = [table.set_aside(column, "ids") for column in ids]
        for column in np.flatnonzero(table.columns.kept).tolist():
            if column not in blocks[chosen]:
                table.set_aside(column, "annotation")
        if id_fields:
            marking.name_by(table, id_fields)
            return
        marking.set_aside_text(table, "annotation")
        if field := best_names(table.rows):
            name_rows(table, field)


def _set_aside_sample_rows(table: Table, options: InputOptions) -> None:
    """Users add rows that describe the samples, such as their classes, below the header."""
    rows = {row for name in options.field_names for row in table.rows.called(name)}
    n_words = dict(table.words()["row"].value_counts().iter_rows())
    for row in np.flatnonzero(table.rows.kept)[:_EDGE].tolist():
        name = table.rows.name(row)
        # Y may be a gene.
        is_named_so = len(name) > 3 and names.is_named(name, names.CLASS)
        has_numbers = np.isfinite(table.values[row, table.columns.kept]).any()
        if is_named_so or (n_words.get(row, 0) > 1 and not has_numbers):
            rows.add(row)
    for row in sorted(rows):
        table.T.set_aside(row, "describes the samples")


def _drop_added_rows(table: Table) -> None:
    """A row of totals or of units has no id, since its word stands in another column."""
    for row in table.rows.unnamed[table.rows.kept[table.rows.unnamed]].tolist():
        words = (texts[row] for texts in table.rows.fields.values())
        if any(word and names.is_named(word, names.SUMMARY) for word in words):
            marking.leave_out(table.rows, [row], "a summary")
        elif np.isnan(table.values[row]).all():
            marking.leave_out(table.rows, [row], "text")


def _name_samples(table: Table, block: dict[int, str]) -> None:
    """The whole heading stays as a field, so that a sheet may use either."""
    headings = table.columns.names or []
    table.columns.add_field("heading", headings)
    table.columns.rename([block.get(at, heading) for at, heading in enumerate(headings)])
