"""Sample sheets that stand among the datasets of a folder, though no sidecar names them.

Only the start of each file is read, and roughly, since every sync looks at every file.
"""

import csv
import re
import zlib
from functools import lru_cache
from pathlib import Path

from fsrank.io.tables.vocabulary import FEATURE_ID, NUMBER, is_named
from fsrank.io.text.lines import start_of

_NAMED_AS_SHEET = re.compile(
    r"sample[ _.-]?(sheet|info|table|annot)|samples|meta[ _.-]?data|sheet|pheno|coldata|design"
    r"|label|targets|info\b|clinical|annotation",
    re.IGNORECASE,
)
_SHEET_WORKBOOK = re.compile(
    r"(samples|(.*[ _.-])?(sample[ _.-]?(sheet|info)|meta[ _.-]?data|coldata))\.xlsx?",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"-?\d*[.,]\d+")
_START_BYTES = 16_384
_LARGEST_SHEET = 5_000_000
_WIDEST_SHEET = 100
_MOST_SHEET_NUMBERS = 12


def stray_sheets(files: list[Path], described: set[Path]) -> set[Path]:
    """`described` files have a sidecar, and so are datasets."""
    workbooks = {path for path in files if len(files) > 1 and _SHEET_WORKBOOK.fullmatch(path.name)}
    return _text_sheets(files, described) | (workbooks - described)


def _text_sheets(files: list[Path], described: set[Path]) -> set[Path]:
    """Files with few numbers, whose ids start another file or whose name says what they are."""
    ids = {path: _sheet_ids(path, *_stamp(path)) for path in files if path not in described}
    matrices = [path for path in files if not ids.get(path)]
    if len(matrices) in (0, len(files)):
        return set()
    wanted = frozenset().union(*ids.values())
    found: set[str] = set()
    has_binary = False
    for path in matrices:
        start = _start(path)
        has_binary |= "\0" in start
        found |= wanted.intersection(re.split(r'[\t,;"\r\n]', start))
    return {
        path
        for path, its_ids in ids.items()
        if its_ids
        # The ids in a binary matrix cannot be seen without parsing it.
        and (len(its_ids & found) >= 2 or (has_binary and _NAMED_AS_SHEET.search(path.name)))
    }


def _stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError:  # moved away since the folder was listed
        return 0, 0
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=10_000)
def _sheet_ids(path: Path, size: int, modified: int) -> frozenset[str]:
    """The cells that could be sample ids, if the file starts as a sample sheet does.

    In doubt it is none: a sheet taken for a dataset fails in plain sight, and the reverse does not.
    """
    rows = _first_rows(path) if size <= _LARGEST_SHEET else []
    if len(rows) < 2 or is_named(rows[0][0], FEATURE_ID):
        return frozenset()
    says_so = bool(_NAMED_AS_SHEET.search(path.name))
    if len(rows) <= 3:
        is_on_its_side = all(2 * len(set(row[1:])) < len(row) for row in rows[1:])
        return frozenset(rows[0] if says_so and is_on_its_side and size < _START_BYTES else ())
    body = rows[1:]
    width = len(body[-1])
    if width > _WIDEST_SHEET or any(len(row) != width for row in body[1:]):
        return frozenset()
    n_numbers = max(sum(map(bool, map(NUMBER.fullmatch, row))) for row in body[-3:])
    n_fractions = max(sum(map(bool, map(_FRACTION.fullmatch, row))) for row in body[-3:])
    n_words = sum(map(bool, body[-1])) - n_numbers
    if says_so:
        has_few_numbers = n_numbers <= max(n_words, _MOST_SHEET_NUMBERS) and n_fractions <= n_words
    else:
        has_few_numbers = n_numbers <= max(n_words / 2, 1) and n_fractions <= n_words / 3
    columns = [set(column) for column in zip(*body[1:], strict=True)]
    has_groups = any(2 * len(cells) <= len(body) + 1 for cells in columns)
    distinct = [cells for cells in columns[:3] if len(cells) == len(body) - 1]
    return frozenset().union(*distinct) - {""} if has_few_numbers and has_groups else frozenset()


def _first_rows(path: Path) -> list[list[str]]:
    """The whole rows at the start of a plain table, cut roughly."""
    start = _start(path)
    if "\0" in start or re.match(r"\W{0,4}(!|@|#1\.)", start):
        return []
    lines = start.splitlines()[: -1 if len(start) > _START_BYTES // 3 else None][:30]  # may be cut
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    filled = [line for line in lines if separator in line and line.strip(" \t,;")]
    if any(line.count(separator) > 5 * _WIDEST_SHEET for line in filled):
        return []
    return [[cell.strip() for cell in row] for row in csv.reader(filled, delimiter=separator)]


def _start(path: Path) -> str:
    try:
        return start_of(path, _START_BYTES)
    except OSError, EOFError, zlib.error:
        return ""
