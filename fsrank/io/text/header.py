"""The separator of a table, and which of its first rows is the header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from fsrank.errors import InputError
from fsrank.io.tables.vocabulary import NUMBER, is_named

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_CELLS_SAMPLED = 100
_CORNER = re.compile(r"(gene|sample|probe|feature)(id|name)?|id|idref|name")


def find_separator(lines: Sequence[str]) -> str:
    """The separator that cuts most lines alike, and into numbers."""
    filled = [line for line in lines if line.strip(" \t\n,;")]
    body = [line for line in filled if not line.startswith("#")] or filled
    if any(len(line) > 20_000 for line in body[-3:]):
        # Lines cut short no longer agree in width, but the numbers in them are plain enough.
        body = [line[:20_000] for line in body[-3:]]
        if "\t" in body[-1]:
            return "\t"
        return max(SEPARATORS, key=lambda separator: _share_of_numbers(body, separator))
    unquoted = [re.sub(r'"[^"]*"', "0", line) for line in body]

    def fit(separator: str) -> tuple[bool, bool, int]:
        widths = Counter(len(_cut(line, separator)) for line in unquoted)
        n_alike = max((count for width, count in widths.items() if width > 1), default=0)
        numeric = _share_of_numbers(unquoted[-5:], separator) > 0.5
        return 2 * n_alike >= len(body), n_alike > 0 and (numeric or separator == "\t"), n_alike

    # Runs of spaces take in tabs, so a title of as many words as there are columns would tip it.
    has_tabs = fit("\t")[0] and all(
        len(_cut(line, " ")) <= len(_cut(line, "\t")) for line in unquoted[-2:]
    )
    return max((each for each in SEPARATORS if not (has_tabs and each == " ")), key=fit)


def _cut(line: str, separator: str) -> list[str]:
    return line.split(None if separator == " " else separator)


def _share_of_numbers(lines: Sequence[str], separator: str) -> float:
    cells = [cell.strip(' \n"') for line in lines for cell in sampled(_cut(line, separator))]
    return sum(not cell or bool(NUMBER.fullmatch(cell)) for cell in cells) / max(len(cells), 1)


def sampled(cells: list[str]) -> list[str]:
    """Both ends of a row, where whatever is not a value stands."""
    if len(cells) <= 2 * _CELLS_SAMPLED:
        return cells
    return cells[:_CELLS_SAMPLED] + cells[-_CELLS_SAMPLED:]


def find_header(rows: list[list[str]]) -> int:
    """The first row that is neither empty, a title nor a comment."""
    filled = [n_filled(row) for row in rows]
    if not any(filled):
        raise InputError("The file is empty.")
    widest = sorted(filled)[-2] if sum(map(bool, filled)) > 3 else max(filled)
    # A header's first cell may be blank.
    sizes = [count + (not row[0]) if count else 0 for count, row in zip(filled, rows, strict=True)]
    candidates = [at for at, size in enumerate(sizes) if 2 * size > widest]
    for at, following in pairwise(candidates):
        if not _is_title(rows, at, following):
            return at
    return candidates[-1]


def _is_title(rows: list[list[str]], at: int, following: int) -> bool:
    """Whether a row with enough cells for a header has a better one after it."""
    names = [cell for cell in sampled(rows[following]) if cell]
    short_by = n_filled(rows[following]) - n_filled(rows[at])
    is_comment = rows[at][0].startswith(("# ", "##"))
    if any(map(NUMBER.fullmatch, names)) or len(set(names)) < len(names):
        return is_comment and short_by != 0
    is_wider = (
        len(rows[at]) > len(rows[following]) + 1
        and len(rows[following]) == len(rows[-1])
        and " " in rows[at][0]
    )
    stands_apart = following > at + 1 and any(map(n_filled, rows[following + 1 : following + 2]))
    return is_comment or short_by > 1 or is_wider or (stands_apart and " " in rows[at][0])


def n_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def aligned_header(header: list[str], rows: list[list[str]]) -> list[str]:
    """A name for each cell of the rows. R leaves out the name of the first."""
    rows = [row for row in rows if n_filled(row) > 1 and not row[0].startswith("#")]
    if not rows:
        return header
    widths = Counter(map(len, rows))
    if 2 * widths[len(header)] >= len(rows):
        return header
    width = widths.most_common(1)[0][0]
    used = max(_used_width(row) for row in rows if len(row) == width)
    named = _used_width(header)
    if named == used - 1 and len(header) < width and not _lacks_a_name(header, rows[0]):
        return ["", *header[:named]]
    if named >= used and (named <= width or widths[len(header)]):
        return header[:named]
    raise InputError(
        f"The header has {named} names, but the rows below it have {used} cells. Give each "
        "column a name, and put quotes around any cell that holds the separator."
    )


def _lacks_a_name(header: list[str], row: list[str]) -> bool:
    """Whether a short header starts with the name of the ids, so that another name is missing."""
    over_numbers = NUMBER.fullmatch(row[1]) and not NUMBER.fullmatch(row[0])
    return bool(over_numbers) and is_named(header[0], _CORNER)


def _used_width(row: list[str]) -> int:
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width
