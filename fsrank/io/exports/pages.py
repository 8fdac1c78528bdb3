"""A file's cells around a line that is taken as its header, whatever the file was saved as."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from fsrank.errors import InputError
from fsrank.io.limits import check_size
from fsrank.io.tables.layout import drop_empty
from fsrank.io.tables.naming import is_row_numbers
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import NUMBER, name_key
from fsrank.io.text import lines as text
from fsrank.io.text.body import Body, ragged_line
from fsrank.io.text.delimited import read_body
from fsrank.io.text.header import n_filled
from fsrank.io.text.tokens import Dialect, Tokens, split_rows

Row = list[str]
_TAIL_BYTES = 1 << 16
_SETTING = re.compile(r"[*#]?[A-Za-z ]+ [A-Za-z/ ]+")


@dataclass(frozen=True, kw_only=True)
class Page(ABC):
    """`at` is the header's line, from 0. `headings` stand in for what that line says."""

    at: int = 0
    headings: Row | None = None

    @abstractmethod
    def lines(self) -> Iterator[str]:
        """Every line as text, from the first."""

    @abstractmethod
    def rows(self, start: int = 0) -> Iterator[Row]:
        """The cells of each line, for the few lines that describe a table."""

    @abstractmethod
    def columns(self, wanted: list[int]) -> Iterator[list[pl.Series]]:
        """Some columns below the header as text, a block of rows at a time."""

    @abstractmethod
    def _table(self, pad: bool, skipped: tuple[int, ...]) -> Table: ...

    @property
    def separator(self) -> str | None:
        return None

    @cached_property
    def header(self) -> Row:
        return self.headings or self._written_header()

    def _written_header(self) -> Row:
        return next(self.rows(self.at), [])

    @cached_property
    def above(self) -> list[Row]:
        return [row for row in islice(self.rows(), self.at) if any(row)]

    def check_end(self, table: Table) -> None:  # noqa: B027
        """Refuse or point out a file that seems cut short, where nothing else would."""

    def headed_by(self, line: int, headings: Row | None = None) -> Self:
        return replace(self, at=line, headings=headings)

    def find(self, *headings: str) -> int | None:
        """The column of the first of these headings that is there, in any spelling."""
        keys = (key for key in map(name_key, headings) if key in self._columns)
        return next((self._columns[key] for key in keys), None)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name_key(name): at for at, name in reversed(list(enumerate(self.header)))}

    def table(self, format: str, *, pad: bool = False, skipped: Iterable[int] = ()) -> Table:
        """All that is below the header, though perhaps not the text in the `skipped` columns.

        With `pad`, short lines end in missing values.
        """
        table = self._table(pad, tuple(skipped))
        table.format = format
        if len(table.values):
            drop_empty(table)
        if not table.rows.kept.any():
            raise no_rows(format)
        return table


def no_rows(format: str) -> InputError:
    return InputError(f"This {format} file has a header but no rows: it may be cut short.")


@dataclass(frozen=True)
class TextPage(Page):
    path: Path

    def lines(self) -> Iterator[str]:
        return text.lines(self.path)

    def rows(self, start: int = 0) -> Iterator[Row]:
        dialect = Dialect(self.separator)
        return (split_rows([line], dialect)[0] for line in islice(self.lines(), start, None))

    @cached_property
    def separator(self) -> str:
        """The header shows it best: the rows of an export are full of lists such as P1;P2."""
        line = re.sub(r'"[^"]*"', "", next(islice(self.lines(), self.at, None), ""))
        return "\t" if "\t" in line else max(" ;,|", key=lambda mark: _count(line, mark))

    def _written_header(self) -> Row:
        header = super()._written_header()
        check_size(1, len(header))
        rows = [row for row in self._below if n_filled(row) > 1]
        if not rows or any(len(row) != len(header) + 1 for row in rows):
            return header
        # R writes no heading above its row names. A separator at each row's end looks the same.
        counts = is_row_numbers([row[0] for row in rows]) and not NUMBER.fullmatch(rows[0][1])
        return ["", *header] if counts or any(row[-1] for row in rows) else header

    @cached_property
    def _below(self) -> list[Row]:
        return split_rows(text.head(self.path, self.at + 1), Dialect(self.separator))

    @property
    def has_short_lines(self) -> bool:
        """Whether lines have lost the separators at their ends, and the file is not merely cut."""
        n_short = sum(n_filled(row) > 1 and len(row) < len(self.header) for row in self._below)
        return n_short > 1 and not self._unfinished_line

    @cached_property
    def _unfinished_line(self) -> bytes:
        """The end of a last line that has no line end. Gzip itself tells when a file is cut."""
        if text.is_gzipped(self.path):
            return b""
        with self.path.open("rb") as file:
            file.seek(max(self.path.stat().st_size - _TAIL_BYTES, 0))
            return re.split(rb"[\r\n]", file.read().replace(b"\0", b""))[-1]

    def check_end(self, table: Table) -> None:
        line = self._unfinished_line.decode(errors="replace").strip("\x1a")
        # Cut in its first cell, a line would pass for a row with no values.
        marks = ";" if self.separator == " " else self.separator
        if re.fullmatch(rf"[^\s,#!{marks}]+", line):
            raise InputError("The last line ends in its first cell: the file is cut short.")
        if line.strip() and not line.startswith(("#", "!")):
            table.notes.append(
                "The last line has no line end, so the file may be cut short. Check that it has "
                "all the samples and features."
            )

    def _table(self, pad: bool, skipped: tuple[int, ...]) -> Table:
        body = Body(self.header, self.at + 1, Dialect(self.separator), self._below, skipped)
        return read_body(self.path, body, "", self._padded(len(self.header)) if pad else None)

    def _padded(self, width: int) -> Iterator[bytes]:
        mark = self.separator.encode()
        for block in text.blocks(self.path, self.at + 1, '"'):
            lines = block[:-1].split(b"\n")
            counts = (re.sub(rb'"[^"]*"', b"", line).count(mark) for line in lines)
            pairs = zip(lines, counts, strict=True)
            yield b"".join(line + mark * (width - 1 - count) + b"\n" for line, count in pairs)

    def columns(self, wanted: list[int]) -> Iterator[list[pl.Series]]:
        width, n_lines = len(self.header), self.at + 1
        text.count_lines(self.path, width, may_be_long=True)
        needed = max(at for at, name in enumerate(self.header) if name) + 1
        for block in text.blocks(self.path, self.at + 1, '"'):
            tokens = Tokens(block, Dialect(self.separator))
            starts = np.cumsum(tokens.widths) - tokens.widths
            for row in np.flatnonzero((tokens.widths != width) & (tokens.widths > 1)):
                cells = tokens.texts(starts[row] + np.arange(tokens.widths[row])).to_list()
                is_remark = n_filled(cells) < 2 or (
                    len(cells) == 2 and _SETTING.fullmatch(cells[0])
                )
                if any(cells[width:]) or (len(cells) < needed and not is_remark):
                    raise ragged_line(n_lines + int(row) + 1, cells, width)
            n_lines += len(starts)
            if len(starts := starts[tokens.widths >= needed]):
                texts = tokens.texts(np.add.outer(wanted, starts).ravel())
                yield [texts.slice(at * len(starts), len(starts)) for at in range(len(wanted))]


def _count(line: str, mark: str) -> float:
    """Headings hold spaces, so those count only if there is nothing else."""
    return 0.5 if mark == " " else line.count(mark)


@dataclass(frozen=True)
class WorksheetPage(Page):
    """`as_table` makes a table of a header and the rows from a line on."""

    texts: pl.DataFrame
    as_table: Callable[[Row, int], Table]

    def lines(self) -> Iterator[str]:
        return map("\t".join, self.rows())

    def rows(self, start: int = 0) -> Iterator[Row]:
        return map(list, self.texts[start:].iter_rows(buffer_size=20))

    def columns(self, wanted: list[int]) -> Iterator[list[pl.Series]]:
        yield [self.texts.to_series(column)[self.at + 1 :] for column in wanted]

    def _table(self, pad: bool, skipped: tuple[int, ...]) -> Table:
        return self.as_table(self.header, self.at + 1)


@dataclass(frozen=True)
class ParquetPage(Page):
    """Its one line is its header. `as_table` reads it whole, and `texts` some of its columns."""

    names: Row
    as_table: Callable[[], Table]
    texts: Callable[[list[int]], list[pl.Series]]

    def lines(self) -> Iterator[str]:
        return iter(["\t".join(self.names)])

    def rows(self, start: int = 0) -> Iterator[Row]:
        return iter([self.names][start:])

    def columns(self, wanted: list[int]) -> Iterator[list[pl.Series]]:
        yield self.texts(wanted)

    def _table(self, pad: bool, skipped: tuple[int, ...]) -> Table:
        return self.as_table()
