"""Where the rows of a delimited text file start, and how they are written."""

from dataclasses import dataclass
from pathlib import Path

from fsrank.errors import InputError
from fsrank.io.limits import check_size
from fsrank.io.text import lines as text
from fsrank.io.text.header import aligned_header, find_header, find_separator
from fsrank.io.text.tokens import Dialect, split_rows


@dataclass(frozen=True)
class Body:
    """How the rows below a header are written. `start` is the first one's line, from 0.

    The text in the `skipped` columns is of no use, and is not kept.
    """

    header: list[str]
    start: int
    dialect: Dialect
    first_rows: list[list[str]]
    skipped: tuple[int, ...] = ()


def find_body(path: Path, start: int = 0) -> Body:
    """The table that begins at or soon after a line, below any titles and comments."""
    lines = text.head(path, start)
    dialect = Dialect(find_separator(lines))
    check_size(1, max((line.count(dialect.separator) for line in lines), default=0) // 2)
    rows = split_rows(lines, dialect)
    at = find_header(rows)
    n_lines = at + 1
    if len(rows) < len(lines):  # some cell holds a line end
        while split_rows(lines[:n_lines], dialect) != rows[: at + 1] and n_lines < len(lines):
            n_lines += 1
    below = rows[at + 1 :]
    return Body(aligned_header(rows[at], below), start + n_lines, dialect, below)


def ragged_line(number: int, cells: list[str], width: int) -> InputError:
    return InputError(
        f"Line {number} (starting {cells[0][:40]!r}) has {len(cells)} cells, but the table has "
        f"{width} columns. Mend it, or get the file again if it was cut short. A missing value "
        "needs its separator."
    )
