"""From a line for each sample and feature to a table of samples by features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.errors import InputError, listing
from fsrank.io.limits import MOST_CLASSES, check_shape
from fsrank.io.tables.labels import tidied
from fsrank.io.tables.table import Axis, Table


@dataclass(frozen=True)
class Key:
    """The distinct texts of a column in order of appearance, and each line's place among them."""

    names: list[str]
    codes: Integers

    @classmethod
    def of(cls, texts: pl.Series) -> Key:
        texts = texts.fill_null("")
        names = texts.unique(maintain_order=True)
        codes = texts.cast(pl.Enum(names)).to_physical().to_numpy()
        return cls(names.to_list(), codes.astype(np.int64))

    @classmethod
    def of_columns(cls, table: Table, columns: list[int]) -> Key:
        parts = [table.series(column).filter(table.rows.kept) for column in columns]
        joined = pl.concat_str(parts, separator="_", ignore_nulls=True)
        return cls.of(pl.select(joined).to_series() if parts[1:] else parts[0])

    def texts(self) -> pl.Series:
        return pl.Series([name or None for name in self.names], dtype=pl.String).gather(self.codes)

    def per_name(self, values: pl.Series) -> pl.Series | None:
        """The one value that goes with each name, blanks aside, or None if they vary."""
        filled = values.is_not_null().to_numpy()
        line = np.zeros(len(self.names), dtype=np.int64)
        line[self.codes] = np.arange(len(self.codes))
        line[self.codes[filled]] = np.flatnonzero(filled)
        found = values.gather(line)
        return found if (found.gather(self.codes) == values).all() else None


def spread(samples: Key, features: Key, values: Floats) -> Floats:
    """The matrix, with NaN where a pair has no line. A pair may repeat only with one value."""
    check_shape(len(samples.names), len(features.names))
    matrix = np.full((len(samples.names), len(features.names)), np.nan)
    filled = ~np.isnan(values)
    rows, columns, values = samples.codes[filled], features.codes[filled], values[filled]
    matrix[rows, columns] = values
    for line in np.flatnonzero(matrix[rows, columns] != values)[:1]:
        raise InputError(
            f"Sample {samples.names[rows[line]]} has several lines for "
            f"{features.names[columns[line]]}, with different values ({values[line]:g} and "
            f"{matrix[rows[line], columns[line]]:g}). Keep one or their mean, or add a column "
            "called 'replicate' that tells them apart."
        )
    return matrix


def pivot(
    table: Table, samples: list[int], features: list[int], value: int, known: dict[int, Key]
) -> Table:
    """Turn a long table by the columns that name its samples and features, and hold its values.

    Any other column that is constant within each sample, or each feature, becomes a field.
    `known` has the keys of some columns, among them those that name the samples and features.
    """
    lines = table.rows.kept
    keys = [Key.of_columns(table, at) if at[1:] else known[at[0]] for at in (samples, features)]
    rows, columns = (
        Axis(word, len(key.names), key.names)
        for word, key in zip(("row", "column"), keys, strict=True)
    )
    values = table.values[lines, value]
    for key, named_by in zip(keys, (samples, features), strict=True):
        if "" in key.names and not np.isnan(values[key.codes == key.names.index("")]).all():
            name = table.columns.name(named_by[0])
            raise InputError(f"Some lines have a value but no {name!r}. Fill it in on every line.")
    matrix = spread(keys[0], keys[1], values)
    rows.kept[rows.unnamed] = columns.kept[columns.unnamed] = False
    wide = Table(table.format, matrix, rows, columns, samples=rows, notes=table.notes)
    words = table.cells.filter("is_word", pl.col("column") == value)
    words = words.filter(lines[words["row"].to_numpy()])
    at = (np.cumsum(lines) - 1)[words["row"].to_numpy()]
    wide.cells = words.with_columns(
        row=keys[0].codes[at].astype(np.int32), column=keys[1].codes[at].astype(np.int32)
    )
    varying = []
    for column in np.flatnonzero(table.columns.kept).tolist():
        if column == value:
            continue
        name = table.columns.name(column)
        if [column] in (samples, features):
            axis = rows if [column] == samples else columns
            axis.title = axis.add_field(name, [each or None for each in known[column].names])
            continue
        texts = known[column].texts() if column in known else table.series(column).filter(lines)
        sides = list(zip((rows, columns), keys, strict=True))
        for spelled, axis, key in ((each, *side) for each in _spellings(texts) for side in sides):
            if (found := key.per_name(spelled)) is not None:
                axis.add_field(name, found.to_numpy())
                break
        else:
            varying.append(name)
    if varying:
        wide.notes.append(f"Left out {listing(varying)}: not one value a sample, or a feature.")
    return wide


def _spellings(texts: pl.Series) -> Iterator[pl.Series]:
    """As written, and then with one spelling for each class, as when one line has `Ill`."""
    yield texts
    if len(distinct := texts.drop_nulls().unique(maintain_order=True)) <= MOST_CLASSES:
        tidy = pl.Series(tidied(distinct.to_numpy())[0].tolist(), dtype=pl.String)
        yield texts.replace(distinct, tidy)
