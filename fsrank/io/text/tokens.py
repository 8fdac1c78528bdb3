"""Delimited text, cut into cells.

Every separator becomes a line end, so that Polars parses a block as one long column. The cost of
a cell is then the same in a table of 10 columns and in one of a million.
"""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fsrank._runtime.arrays import Integers
from fsrank.io.limits import check_size
from fsrank.io.text.lines import BLOCK_SIZE, count_byte

Bytes = NDArray[np.uint8]
_NEWLINE, _SPACE = 10, 32


@dataclass(frozen=True)
class Dialect:
    """A space as the separator stands for any run of spaces."""

    separator: str
    quote: str = '"'


class Tokens:
    """The cells of a block of whole lines.

    `data` has a line end after each cell, `ends` their positions, and `widths` each row's cells.
    """

    def __init__(self, block: bytes, dialect: Dialect) -> None:
        if dialect.separator == " ":
            block = _single_spaced(block)
        if len(block) > 4 * BLOCK_SIZE:
            check_size(1, count_byte(block, dialect.separator) // count_byte(block, "\n"))
        self.quote = dialect.quote
        written = np.frombuffer(block, np.uint8)
        is_separator = (written == ord(dialect.separator)).view(np.uint8)
        self.data = written - is_separator * np.uint8((ord(dialect.separator) - _NEWLINE) % 256)
        self.ends = np.flatnonzero(self.data == _NEWLINE)
        row_ends = np.flatnonzero(written == _NEWLINE)
        if dialect.quote.encode() in block:
            self._keep_quoted_whole(written, _quotes(block, self.data, dialect))
            row_ends = row_ends[self.data[row_ends] == _NEWLINE]
        self.widths = np.diff(np.searchsorted(self.ends, row_ends), prepend=-1)

    def _keep_quoted_whole(self, written: Bytes, quotes: Integers) -> None:
        cell_of_quote = np.searchsorted(self.ends, quotes)
        first, count = cell_of_quote[::2], cell_of_quote[1::2] - cell_of_quote[::2]
        if count.any():
            inside = _ranges(first, count)
            at = self.ends[inside]
            self.data[at] = np.where(written[at] == _NEWLINE, _SPACE, written[at])
            self.ends = np.delete(self.ends, inside)

    def starts(self, cells: Integers) -> Integers:
        return np.where(cells > 0, self.ends[cells - 1] + 1, 0)

    def texts(self, cells: Integers | None = None) -> pl.Series:
        """Some of the cells, or all, less their quotes and padding."""
        data, quote = self.data, self.quote
        if cells is not None and 3 * len(cells) < len(self.ends):  # else cutting them all is faster
            starts = self.starts(cells)
            data, cells = data[_ranges(starts, self.ends[cells] + 1 - starts)], None
        joined = data.tobytes().decode()
        texts = pl.Series([joined]).str.split("\n").explode()[:-1]
        texts = texts if cells is None else texts.gather(cells)
        if not joined.isascii() or " " in joined or "\t" in joined:
            texts = texts.str.strip_chars()
        if quote not in joined:
            return texts
        inner = texts.str.strip_prefix(quote).str.strip_suffix(quote)
        is_quoted = inner.str.len_bytes() == texts.str.len_bytes() - 2
        inner = inner.str.replace_all(quote * 2, quote, literal=True).str.strip_chars()
        return inner.zip_with(is_quoted, texts)


def split_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    """The cells of each row. A quoted line end joins two lines into one row."""
    if not lines:
        return []
    tokens = Tokens("".join(lines).encode(), dialect)
    cells = tokens.texts().to_list()
    ends = np.cumsum(tokens.widths).tolist()
    return [cells[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _single_spaced(block: bytes) -> bytes:
    block = block.replace(b"\t", b" ")
    while b"  " in block:
        block = block.replace(b"  ", b" ")
    return block.replace(b" \n", b"\n").replace(b"\n ", b"\n").removeprefix(b" ")


def _quotes(block: bytes, data: Bytes, dialect: Dialect) -> Integers:
    """The positions of the quotes that open and close cells, in turn."""
    mark = ord(dialect.quote)
    quotes = np.flatnonzero(data == mark)
    beside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    if len(quotes) % 2 == 0 and np.all((beside == _NEWLINE) | (beside == mark)):
        return quotes
    # Some quote is padded, or is part of a name, as in 5" disc.
    edge, quote = re.escape(dialect.separator) + r"\n", dialect.quote
    cell = rf"(?<![^{edge}]) *({quote}(?:[^{quote}]|{quote}{quote})*+{quote}) *(?=[{edge}])"
    spans = [match.span(1) for match in re.finditer(cell.encode(), block)]
    return np.array([(start, end - 1) for start, end in spans], dtype=np.int64).ravel()


def _ranges(starts: Integers, lengths: Integers) -> Integers:
    """`start, start + 1, ...` for each start and length, joined."""
    offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
