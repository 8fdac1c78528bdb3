"""The table in a delimited text file, parsed block by block into one matrix."""

import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.threads import parallel_map, thread_count
from fsrank.errors import InputError
from fsrank.io.limits import MOST_LONG_COLUMNS, check_text_cells
from fsrank.io.tables.table import Axis, Table, no_text_cells, text_cells
from fsrank.io.tables.vocabulary import ANY_ID, BATCH, FEATURE_ID, LABEL, NUMBER, SAMPLE_ID, SUBJECT
from fsrank.io.text import lines as text
from fsrank.io.text.body import Body, ragged_line
from fsrank.io.text.header import n_filled, sampled
from fsrank.io.text.numbers import NumberStyle, number_style
from fsrank.io.text.tokens import Tokens

_CELLS_FOR_STYLE = 3000
_CELLS_A_THREAD = 500_000
_TEXTS_AT_ONCE = 200_000  # Polars compiles a pattern anew at each call
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


def read_body(path: Path, body: Body, format: str, blocks: Iterator[bytes] | None = None) -> Table:
    """Parse the rows: those of the file, or `blocks` that stand in for them line by line."""
    n_lines = text.count_lines(path, len(body.header), _may_be_long(body.first_rows))
    values = np.empty((max(n_lines - body.start, 0), len(body.header)))
    columns = Axis("column", len(body.header), body.header)
    parser = _Parser(body, columns, values)
    queue = blocks or text.blocks(path, body.start, body.dialect.quote)
    n_workers = min(thread_count(), 1 + values.size // _CELLS_A_THREAD)
    if n_workers > 1:
        parallel_map(parser.parse_all, [queue] * n_workers)
    else:
        parser.parse_all(queue)
    values = values[: parser.n_rows]
    cells = pl.concat([no_text_cells(), *parser.cells], rechunk=False)
    return Table(format, values, Axis("row", len(values)), columns, cells)


def _may_be_long(rows: list[list[str]]) -> bool:
    """Whether the first rows differ, but repeat a name, as those of a long table do."""
    columns = list(islice(zip(*filter(any, rows), strict=False), MOST_LONG_COLUMNS))
    names = [len(set(column)) for column in columns if not NUMBER.fullmatch(column[0])]
    return len(names) > 1 and max(names) > 1 and 1.2 * min(names) < len(rows)


class _Parser:
    def __init__(self, body: Body, columns: Axis, values: Floats) -> None:
        self.body = body
        self.values = values
        self.width = len(body.header)
        rows = [row for row in body.first_rows if n_filled(row) > 1]
        sample = (cell for row in reversed(rows) for cell in sampled(row)[1:])
        self.style = number_style(islice(sample, _CELLS_FOR_STYLE), body.dialect.separator)
        self.verbatim = _verbatim_columns(columns, rows[-1:])
        self.cells: list[pl.DataFrame] = []
        self.n_rows = self.n_text_cells = 0
        self.failed = False
        self.lock = threading.Lock()

    def parse_all(self, queue: Iterator[bytes]) -> None:
        """Take blocks in turn with the other threads, so that the file is never held whole."""
        unread: list[pl.DataFrame] = []
        try:
            while not self.failed and (claimed := self._claim(queue)):
                unread.append(self._parse(*claimed))
                if sum(map(len, unread)) >= _TEXTS_AT_ONCE:
                    self._keep(unread)
                    unread = []
            self._keep(unread)
        except BaseException:
            self.failed = True
            raise

    def _claim(self, queue: Iterator[bytes]) -> tuple[bytes, int, Floats] | None:
        """The next block, the number of its first row, and its rows of the matrix."""
        with self.lock:
            if (block := next(queue, None)) is None:
                return None
            first = self.n_rows
            self.n_rows += text.count_byte(block, "\n")
            if self.n_rows > len(self.values):
                raise InputError("The file grew while it was read. Try again.")
            return block, first, self.values[first : self.n_rows]

    def _parse(self, block: bytes, first: int, out: Floats) -> pl.DataFrame:
        """Fill in the plain numbers, and return the cells that need a second look."""
        tokens = Tokens(block, self.body.dialect)
        numbers = _plain_numbers(tokens, self.style)
        n_rows = len(tokens.widths)
        out[n_rows:] = np.nan
        out = out[:n_rows]
        if np.all(tokens.widths == self.width):
            places = None
            out[:] = numbers.reshape(out.shape)
        else:
            places = self._ragged_places(tokens, first)
            out[:] = np.where(places < 0, np.nan, numbers[places])
        unread = ~np.isfinite(out)
        unread[:, self.verbatim] = True
        unread[:, list(self.body.skipped)] = False
        at: Integers = np.flatnonzero(unread if places is None else unread & (places >= 0))
        rows, columns = np.divmod(at, self.width)
        cells = at if places is None else places.ravel()[at]
        # Missing values can be half of a table, and their spelling matters only among labels.
        wanted = self.verbatim[columns] | np.all(unread, axis=1)[rows]
        wanted[~wanted] = ~_is_plainly_missing(tokens, cells[~wanted])
        texts = tokens.texts(cells[wanted])
        return pl.DataFrame({"row": first + rows[wanted], "column": columns[wanted], "text": texts})

    def _keep(self, unread: list[pl.DataFrame]) -> None:
        """Read what numbers there are among these cells, and keep the names and the words."""
        if not unread:
            return
        cells = pl.concat(unread, rechunk=True)
        rows, columns, texts = cells["row"].to_numpy(), cells["column"].to_numpy(), cells["text"]
        self.values[rows, columns] = found = self.style.parse(texts)
        kept = self.verbatim[columns] | ~np.isfinite(found)
        cells = text_cells(rows[kept], columns[kept], texts.filter(kept), found[kept])
        with self.lock:
            self.cells.append(cells)
            self.n_text_cells += len(cells)
        check_text_cells(self.n_text_cells)

    def _ragged_places(self, tokens: Tokens, first: int) -> Integers:
        """The cell for each place in the rows, or -1. Only blanks and remarks may be ragged."""
        starts = np.cumsum(tokens.widths) - tokens.widths
        places = starts[:, None] + np.arange(self.width)
        places[np.arange(self.width) >= tokens.widths[:, None]] = -1
        is_filled = np.diff(tokens.ends, prepend=-1) > 1
        extent = np.arange(len(is_filled)) - np.repeat(starts, tokens.widths) + 1
        used = np.maximum.reduceat(extent * is_filled, starts)
        too_short = (tokens.widths < self.width) & (used > 1)
        for row in np.flatnonzero(too_short | (used > self.width)):
            cells = tokens.texts(starts[row] + np.arange(tokens.widths[row])).to_list()
            if cells[0].startswith(("#", "!", "%")) or _is_prose(cells, self.width):
                places[row] = -1
            elif any(cells[self.width :]) or any(self.body.header[len(cells) :]):
                raise ragged_line(self.body.start + first + int(row) + 1, cells, self.width)
        return places


def _is_prose(cells: list[str], width: int) -> bool:
    """Whether a line is a footnote that happens to hold the separator."""
    is_wordy = " " in cells[0] and not any(map(NUMBER.fullmatch, cells))
    return 2 * len(cells) <= width and (is_wordy or ": " in cells[0])


def _verbatim_columns(columns: Axis, rows: Iterable[list[str]]) -> Mask:
    """The columns that may hold names, where 007 and 1E5 must stay as they are written."""
    verbatim = np.zeros(len(columns.kept), dtype=bool)
    verbatim[[0, *columns.named(ANY_ID, SAMPLE_ID, FEATURE_ID, SUBJECT, BATCH, LABEL)]] = True
    for row in rows:
        for column, cell in enumerate(row[: min(len(verbatim), 30)]):
            padded_with_zeros = len(cell) > 1 and cell.isdecimal() and cell.startswith("0")
            verbatim[column] |= padded_with_zeros or (len(cell) > 3 and not NUMBER.fullmatch(cell))
    return verbatim


def _plain_numbers(tokens: Tokens, style: NumberStyle) -> Floats:
    """Each cell's number where it is plainly written, and else NaN."""
    # The header line keeps Polars from taking the first cell for a sign of compression.
    column = b"".join([b"value\n", tokens.data.data])
    if style.decimal == ",":
        column = column.translate(_SWAP_MARKS)
    if (quote := tokens.quote.encode()) in column:
        column = column.translate(None, quote)
    frame = pl.read_csv(
        column, schema={"value": pl.Float64}, separator="\0", quote_char=None, ignore_errors=True
    )
    return frame.to_series().to_numpy()


def _is_plainly_missing(tokens: Tokens, cells: Integers) -> Mask:
    """Whether each cell is empty, NA or NaN."""
    starts = tokens.starts(cells)
    lengths = tokens.ends[cells] - starts
    n, a, last = (tokens.data.take(starts + at, mode="clip") | 32 for at in range(3))
    spelled = (n == ord("n")) & (a == ord("a"))
    return (lengths == 0) | (spelled & ((lengths == 2) | ((lengths == 3) & (last == ord("n")))))
