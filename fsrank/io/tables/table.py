"""The form in which every format hands over its file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, repeat

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank.io.tables.cells import NO_VALUE, is_spelled
from fsrank.io.tables.vocabulary import name_key

_NO_VALUE = "|".join(map(pl.escape_regex, sorted(NO_VALUE)))


def text_cells(rows: Integers, columns: Integers, texts: pl.Series, values: Floats) -> pl.DataFrame:
    """Cells as they are written. A word is neither a number nor a way of saying there is none."""
    cells = pl.DataFrame(
        {"row": rows.astype(np.int32), "column": columns.astype(np.int32), "text": texts}
    )
    is_marker = is_spelled(texts, _NO_VALUE)
    cells = cells.with_columns(is_word=~is_marker & pl.Series(np.isnan(values)))
    return cells.filter(pl.col("text") != "")


def no_text_cells() -> pl.DataFrame:
    none = np.empty(0, dtype=np.int32)
    return text_cells(none, none, pl.Series(dtype=pl.String), np.empty(0))


class Axis:
    """The rows of a table, or its columns.

    `fields` hold a text or None for each entry, such as its class. `title` is the field that gave
    the names. An entry that is not `kept` is no part of the matrix.
    """

    def __init__(self, word: str, size: int, names: list[str] | None = None) -> None:
        self.word = word
        self.title = ""
        self.fields: dict[str, Texts] = {}
        self.kept: Mask = np.ones(size, dtype=bool)
        self.left_out: dict[int, str] = {}
        self.rename(names)

    def rename(self, names: list[str] | None) -> None:
        self.names = names
        # Names that mean something have no digits, which spares a look at a million probe ids.
        series = pl.Series(names or [], dtype=pl.String)
        plain = (~series.str.contains("[0-9]")).arg_true()
        self._keys = dict(zip(plain, map(name_key, series.gather(plain)), strict=True))
        self.unnamed = (series == "").arg_true().to_numpy()
        self.underscored = series.str.contains(r"^_+[^0-9_]").arg_true().to_list()

    def name(self, entry: int) -> str:
        return (self.names[entry] if self.names else "") or f"{self.word} {entry + 1}"

    def kept_names(self, prefix: str) -> list[str]:
        """The names of the entries that are kept. One that has none is numbered."""
        kept = list(compress(self.names or repeat(""), self.kept.tolist()))
        if all(kept):
            return kept
        return [name or f"{prefix}{number}" for number, name in enumerate(kept, 1)]

    def named(self, *patterns: re.Pattern[str]) -> list[int]:
        """The entries, kept or not, whose names match."""
        return [
            entry
            for entry, key in self._keys.items()
            if key and any(pattern.fullmatch(key) for pattern in patterns)
        ]

    def mostly_match(self, pattern: re.Pattern[str]) -> bool:
        entries = np.flatnonzero(self.kept)
        spread = entries[:: max(1, len(entries) // 50)]
        n_matches = sum(bool(pattern.match(self.name(entry)[:200])) for entry in spread)
        return 2 * n_matches > len(spread)

    def called(self, name: str) -> list[int]:
        """The entries with a name that a user gave: exactly, or else but for case and spaces."""
        names = pl.Series(self.names or [], dtype=pl.String)
        found = (names == name).arg_true()
        if found.is_empty():
            loose = names.str.to_lowercase().str.replace_all(r"^[_#]+|\s", "")
            found = (loose == re.sub(r"^[_#]+|\s", "", name.lower())).arg_true()
        return found.to_list()

    def add_field(self, name: str, texts: Sequence[str | None] | Texts) -> str:
        """Add a field, numbering its name if that is taken."""
        free, number = name, 1
        while free in self.fields:
            number += 1
            free = f"{name} ({number})"
        self.fields[free] = np.asarray(texts, dtype=object)
        return free


@dataclass(eq=False)
class Table:
    """`values` has NaN wherever there is no number; `cells` has the text of such places.

    A format that knows where its samples stand sets `samples`, and one that only has a custom sets
    `usual_samples`. `label` is the field that the file itself marks as the classes, and
    `subject` and `batch` likewise. `kind` is the kind of data that the format declares. `technical`
    has the file's word for each sample that it marks as a blank, a QC pool or a calibrator. A
    format writes -inf in `values` for a cell below its range, and inf for one above.
    `is_guessed` says that neither the format nor the user said which lines hold the values.
    """

    format: str
    values: Floats
    rows: Axis
    columns: Axis
    cells: pl.DataFrame = field(default_factory=no_text_cells)
    samples: Axis | None = None
    usual_samples: Axis | None = None
    label: str | None = None
    subject: str | None = None
    batch: str | None = None
    kind: str | None = None
    technical: dict[int, str] = field(default_factory=dict)
    is_guessed: bool = False
    sheet_fields: set[str] = field(default_factory=set)
    not_in_sheet: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def with_header(
        cls, format: str, header: list[str], values: Floats, cells: pl.DataFrame
    ) -> Table:
        return cls(
            format, values, Axis("row", len(values)), Axis("column", len(header), header), cells
        )

    @property
    def T(self) -> Table:
        """The same table on its side. What is set aside in one is set aside in both."""
        return replace(
            self,
            values=self.values.T,
            rows=self.columns,
            columns=self.rows,
            cells=self.cells.rename({"row": "column", "column": "row"}),
        )

    def texts(self, column: int) -> Texts:
        """A column's cells, in every row, as text or None."""
        return self.series(column).to_numpy(writable=True)

    def series(self, column: int) -> pl.Series:
        """As `texts`, with no Python object for each cell."""
        written = self.cells.filter(pl.col("column") == column)
        if len(written) == len(self.values):
            return (written if written["row"].is_sorted() else written.sort("row"))["text"]
        numbers = pl.Series(self.values[:, column], nan_to_null=True)
        texts = numbers.cast(pl.String).str.strip_suffix(".0")
        return texts.scatter(written["row"], written["text"]) if len(written) else texts

    def numbers(self, column: int) -> Floats:
        """A column's numbers, in the rows that are kept."""
        values = self.values[:, column][self.rows.kept]
        return values[np.isfinite(values)]

    def words(self) -> pl.DataFrame:
        """The words that stand in the matrix."""
        words = self.cells.filter("is_word")
        rows, columns = words["row"].to_numpy(), words["column"].to_numpy()
        return words.filter(self.rows.kept[rows] & self.columns.kept[columns])

    def leave_out(self, column: int, reason: str) -> None:
        self.columns.kept[column] = False
        self.columns.left_out[column] = reason

    def set_aside(self, column: int, reason: str) -> str:
        """Take a column out of the matrix, and return the field that it becomes."""
        self.leave_out(column, reason)
        return self.rows.add_field(self.columns.name(column), self.texts(column))

    def matrix(self) -> Floats:
        """What is kept, with NaN for censored cells: a view where that is possible."""
        values = self._kept_values()
        is_censored = np.isinf(values)
        return np.where(is_censored, np.nan, values) if is_censored.any() else values

    def censored(self) -> Integers | None:
        """Like `matrix`: -1 for a cell known to be low, 1 for high, else 0. None if all are 0."""
        values = self._kept_values()
        if not np.isinf(values).any():
            return None
        return np.subtract(values == np.inf, values == -np.inf, dtype=np.int8)

    def _kept_values(self) -> Floats:
        rows, columns = _as_slice(self.rows.kept), _as_slice(self.columns.kept)
        if isinstance(rows, slice) or isinstance(columns, slice):
            return self.values[rows, columns]
        return self.values[np.ix_(rows, columns)]


def _as_slice(kept: Mask) -> slice | Integers:
    entries = np.flatnonzero(kept)
    if entries.size and entries[-1] - entries[0] + 1 == entries.size:
        return slice(entries[0], entries[-1] + 1)
    return entries
