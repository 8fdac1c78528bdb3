"""Sample sheets, joined to a table by sample id."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fsrank._runtime.arrays import Integers, Texts
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.limits import MOST_SAMPLES
from fsrank.io.sheets.sheet_files import Rows, sheet_tables
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.naming import is_row_numbers
from fsrank.io.tables.table import Axis, Table
from fsrank.io.tables.vocabulary import is_named

_FILE_ENDINGS = re.compile(r"(\.(sorted|bam|sam|cel|raw|mzml|mzxml|wiff|dia|d|fastq|fq|gz))+$")


def attach_sheet(table: Table, path: Path, options: InputOptions) -> None:
    """Add a sheet's columns to the side of the table whose names it has: the samples."""
    axes = [table.samples] if table.samples else [table.columns, table.rows]
    samples, lines, id_line, places = _best_match(sheet_tables(path), axes)
    fields = _fields(lines, id_line, places)
    if own := [name for name in fields if name in samples.fields and name != samples.title]:
        table.notes.append(f"The matrix has {listing(own)} too; the sheet's is used.")
    samples.fields = fields | {
        name: samples.fields[name] for name in samples.fields if name not in fields
    }
    table.samples = samples
    table.sheet_fields = set(fields)
    table.not_in_sheet = np.flatnonzero(places < 0).tolist()


def _best_match(tables: list[Rows], axes: list[Axis]) -> tuple[Axis, Rows, int, Integers]:
    """Find the sheet's ids among the names of an axis, whichever way round the sheet stands.

    Returns the axis, the sheet's lines, the line of ids, and each entry's place in it or -1.
    """
    lookups = [(axis, _Ids(ids)) for axis in axes for ids in _ids_of(axis)]
    best, best_fit = None, (0.0, False, False, 0)
    for lines in _ways_round(tables):
        for at, line in enumerate(lines[:200]):
            if _is_numbering(line):
                continue
            for axis, ids in lookups:
                places = np.where(axis.kept, ids.places(line), -1)
                found = [line[place] for place in places[places >= 0]]
                is_numeric = all(map(str.isdecimal, found))
                # Ages or scores may equal a few numeric ids by chance.
                if is_numeric and at > 0 and not (line[0] and names.names_an_id(line[0])):
                    continue
                share = len(found) / max(axis.kept.sum(), 1)
                fit = (share, not is_numeric, is_named(line[0], names.SAMPLE_ID), -len(lines))
                if (share >= 0.5 or 2 * len(found) >= len(line)) and fit > best_fit:
                    best, best_fit = (axis, lines, at, places), fit
    if best is None:
        raise _no_match(tables, axes)
    return best


def _is_numbering(line: list[str]) -> bool:
    """Whether a line is the row numbers that R and pandas add, which identify nothing."""
    return is_named(line[0], names.ROW_NUMBER) and is_row_numbers(line[1:])


def _ways_round(tables: list[Rows]) -> Iterator[Rows]:
    for rows in tables:
        yield [list(column) for column in zip_longest(*rows, fillvalue="")]
        yield rows


def _ids_of(axis: Axis) -> list[list[str]]:
    """The names of an axis, and any other field that could identify its entries."""
    if axis.kept.sum() > 5 * MOST_SAMPLES:
        return []
    others = [
        [text or "" for text in texts.tolist()]
        for field, texts in axis.fields.items()
        if field != axis.title
        and len(set(texts[axis.kept].tolist())) == axis.kept.sum()
        and not (is_row_numbers(texts[axis.kept]) and not is_named(field, names.SAMPLE_ID))
    ]
    return [*([axis.names] if axis.names else []), *others[:5]]


class _Ids:
    def __init__(self, ids: list[str]) -> None:
        self.ids = ids
        self.exact = set(ids)
        keys = list(map(_id_key, ids))
        n_spellings = Counter(dict(zip(ids, keys, strict=True)).values())
        self.keys = [key if n_spellings[key] == 1 else None for key in keys]
        self.loose = set(self.keys) - {None, ""}

    def places(self, line: list[str]) -> Integers:
        """Where each id stands in a line, or -1: exactly, or else in one other spelling."""
        exact = {cell: at for at, cell in reversed(list(enumerate(line))) if cell}
        loose: dict[str | None, int] = {}
        for cell, at in exact.items():
            if cell not in self.exact and (key := _id_key(cell)) in self.loose:
                loose[key] = -1 if key in loose else at
        if not loose and self.exact.isdisjoint(exact):
            return np.full(len(self.ids), -1)
        pairs = zip(self.ids, self.keys, strict=True)
        return np.array([exact.get(name, loose.get(key, -1)) for name, key in pairs])


def _id_key(name: str) -> str:
    """An id less what R, Excel and aligners do to it: X1.a, 01-A and dir/1_a.bam agree."""
    key = name.casefold()
    if (ending := _FILE_ENDINGS.search(key)) is not None:
        key = re.split(r"[/\\]", key[: ending.start()])[-1]
    return re.sub(r"[^\w+]|_", ".", re.sub(r"^x(?=\d)|^0+(?=\d)|(?<=^\d)\.0$", "", key))


def _fields(lines: Rows, id_line: int, places: Integers) -> dict[str, Texts]:
    used = set(places.tolist()) - {-1}
    # A title as wide as the table is known by the heading of the ids below it.
    above = lines[id_line][: min(used)]
    at = next((at for at, cell in enumerate(above) if cell and names.names_an_id(cell)), 0)
    headings = [(line[at] if above else "") for line in lines]
    headings = distinct_names([name or f"column {at + 1}" for at, name in enumerate(headings)])
    first_place = {lines[id_line][place]: place for place in used}
    described = [line for line in lines if any(line) and not _is_numbering(line)]
    for place, name in enumerate(lines[id_line]):
        first = first_place.get(name, place)
        if first != place and any(line[place] != line[first] for line in described):
            raise InputError(f"Sample {name} has two rows that differ. Keep one.")
    return {
        heading: np.array([*(cell or None for cell in line), None], dtype=object)[places]
        for at, (heading, line) in enumerate(zip(headings, lines, strict=True))
        if any(line)
        and not _is_numbering(line)
        and (at != id_line or is_named(heading, names.SUBJECT))
    }


def _no_match(tables: list[Rows], axes: list[Axis]) -> InputError:
    if not any(len(rows) > 1 for rows in tables):
        return InputError("The sheet has no rows. Give it a header, and a row for each sample.")
    found = [
        f"its {axis.word}s are {listing(axis.kept_names(''), 3)}" for axis in axes if axis.names
    ]
    return InputError(
        "Few or none of the sheet's ids are the names of samples, and a sheet is never joined by "
        f"position. The sheet has {listing((row[0] for row in tables[0][1:]), 3)}; in the matrix, "
        f"{', and '.join(found) or 'the samples have no names'}. Give both the same ids."
    )
