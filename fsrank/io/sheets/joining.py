"""Sample sheets, joined to a table by sample id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fsrank._runtime.arrays import Integers, Texts
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, counted, listing
from fsrank.io.limits import MOST_SAMPLES
from fsrank.io.sheets.readings import Reading, completed, is_numbering, sole_reading
from fsrank.io.sheets.sheet_files import Rows, sheet_tables
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.labels import find_field, label_candidates, tidied
from fsrank.io.tables.naming import is_row_numbers
from fsrank.io.tables.table import Axis, Table
from fsrank.io.tables.vocabulary import TCGA_BARCODE, is_named

_FILE_ENDINGS = re.compile(r"(\.(sorted|bam|sam|cel|raw|mzml|mzxml|wiff|dia|d|fastq|fq|gz))+$")


def attach_sheet(table: Table, path: Path, options: InputOptions) -> None:
    """Add a sheet's columns to the side of the table whose names it has: the samples."""
    axes = [table.samples] if table.samples else [table.columns, table.rows]
    tables = sheet_tables(path)
    ways = list(_ways_round(tables))
    whole = _by_whole_ids(ways, axes)
    small = [axis for axis in axes if axis.kept.sum() <= MOST_SAMPLES]
    reading = sole_reading(ways, small) if whole is None else completed(whole)
    if reading is None:
        raise _no_match(tables, axes)
    samples = reading.axis
    if not (options.label and find_field(samples.fields, options.label)):
        _check_tissues(reading, options)
    fields = _fields(reading, options, table.notes)
    if reading is not whole:
        first = next(
            at for at, own in enumerate(reading.places) if own and not (whole and whole.places[at])
        )
        table.notes.append(f"Joined the sheet by part of an id: {reading.example(first)}.")
        if whole is None and reading.n_distinct < reading.n_joined:
            ids = [
                reading.id_of(at) if places else None for at, places in enumerate(reading.places)
            ]
            fields.setdefault("subject", np.array(ids, dtype=object))
    if own := [name for name in fields if name in samples.fields and name != samples.title]:
        table.notes.append(f"The matrix has {listing(own)} too; the sheet's is used.")
    samples.fields = fields | {
        name: samples.fields[name] for name in samples.fields if name not in fields
    }
    table.samples = samples
    table.sheet_fields = set(fields)
    table.not_in_sheet = [entry for entry, places in enumerate(reading.places) if not places]


def _by_whole_ids(ways: list[Rows], axes: list[Axis]) -> Reading | None:
    """Find the sheet's ids among the names of an axis, whichever way round the sheet stands."""
    lookups = [(axis, _Ids(ids)) for axis in axes for ids in _ids_of(axis)]
    fitting = []
    for lines in ways:
        for at, line in enumerate(lines[:200]):
            if is_numbering(line):
                continue
            is_id = bool(line[0]) and names.names_an_id(line[0])
            for axis, ids in lookups:
                places = np.where(axis.kept, ids.places(line), -1)
                found = [line[place] for place in places[places >= 0]]
                is_numeric = all(map(str.isdecimal, found))
                share = len(found) / max(int(axis.kept.sum()), 1)
                # Ages or scores may equal a few numeric ids by chance.
                if (share >= 0.5 or 2 * len(found) >= len(line)) and (
                    not is_numeric or at == 0 or is_id
                ):
                    fit = (
                        share,
                        not is_numeric,
                        is_named(line[0], names.SAMPLE_ID),
                        is_id or not line[0],
                        -len(lines),
                    )
                    fitting.append((fit, Reading(axis, lines, (at,), _repeats(line, places))))
    if not fitting:
        return None
    best_fit, best = max(fitting, key=lambda each: each[0])
    for fit, other in fitting:
        if fit == best_fit and other.id_lines != best.id_lines:
            best.check_against(other)
    return best


def _repeats(line: list[str], firsts: Integers) -> list[tuple[int, ...]]:
    places = defaultdict(list)
    for at, cell in enumerate(line):
        places[cell].append(at)
    return [() if first < 0 else tuple(places[line[first]]) for first in firsts.tolist()]


def _check_tissues(reading: Reading, options: InputOptions) -> None:
    """A patient's row says nothing of which of the patient's TCGA samples is the tumour."""
    dropped = {entry for name in options.drop for entry in reading.axis.called(name)}
    tumours: list[str] = []
    normals: list[str] = []
    for entry in np.flatnonzero(list(map(bool, reading.places))).tolist():
        sample, row = (
            TCGA_BARCODE.search(each) for each in (reading.axis.name(entry), reading.id_of(entry))
        )
        if sample and row and sample["type"] and not row["type"] and entry not in dropped:
            (tumours if sample["type"] < "10" else normals).append(reading.axis.name(entry))
    if tumours and normals:
        raise InputError(
            "The sheet has a row for each patient, but the matrix has "
            f"{counted(len(tumours), 'tumour')} and {counted(len(normals), 'normal sample')} "
            f"({listing(normals, 3)}), which would get their "
            "patient's label alike. Give a sheet with a row for each sample, or leave out the "
            "normal samples with --drop."
        )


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


def _fields(reading: Reading, options: InputOptions, notes: list[str]) -> dict[str, Texts]:
    lines, id_line = reading.lines, reading.id_lines[0]
    # A title as wide as the table is known by the heading of the ids below it.
    above = lines[id_line][: min(min(places) for places in reading.places if places)]
    at = next((at for at, cell in enumerate(above) if cell and names.names_an_id(cell)), 0)
    headings = [(line[at] if above else "") for line in lines]
    headings = distinct_names([name or f"column {at + 1}" for at, name in enumerate(headings)])
    firsts = np.array([places[0] if places else -1 for places in reading.places])
    repeated = {entry: places for entry, places in enumerate(reading.places) if len(places) > 1}
    fields, varying = {}, {}
    for at, (heading, line) in enumerate(zip(headings, lines, strict=True)):
        is_just_ids = reading.id_lines == (at,) and not is_named(heading, names.SUBJECT)
        is_named_in_options = any(find_field([heading], name) for name in options.field_names)
        if not any(line) or is_numbering(line) or (is_just_ids and not is_named_in_options):
            continue
        cells = np.array([*(cell or None for cell in line), None], dtype=object)
        fields[heading] = cells[firsts]
        spellings = tidied(cells, options.classes)[0] if repeated else cells
        for entry, places in repeated.items():
            said = {spellings[place]: cells[place] for place in places if spellings[place]}
            fields[heading][entry] = next(iter(said.values()), None)
            if len(said) > 1:
                varying[heading] = (reading.axis.name(entry), list(said.values()))
    steady = {heading: fields[heading] for heading in fields if heading not in varying}
    for heading, (sample, values) in varying.items():
        if _may_matter(heading, steady, options):
            raise InputError(
                f"Sample {sample} has two rows that differ in {heading!r}: {listing(values, 3)}. "
                "Keep one row for each sample"
                + ("." if options.names_an_outcome else ", or name another column with --label.")
            )
    if repeated:
        notes.append(
            f"Merged the several rows that the sheet has for {counted(len(repeated), 'sample')}."
            + (f" Dropped what differs within a sample: {listing(varying)}." if varying else "")
        )
    return steady


def _may_matter(heading: str, steady: dict[str, Texts], options: InputOptions) -> bool:
    """Whether a column that differs between a sample's rows has a role, or may be the label."""
    if is_named(heading, names.SUBJECT) and not options.subject:
        return True
    if any(find_field([heading], name) for name in (*options.field_names, *options.keep)):
        return True
    technical = (names.BATCH_FIELD, names.MAYBE_BATCH, names.DEMOGRAPHIC)
    if options.names_an_outcome or is_named(heading, *technical) or names.names_an_id(heading):
        return False
    has_a_label = any(is_named(name, names.LABEL) for name in label_candidates(steady))
    return is_named(heading, names.LABEL) or not has_a_label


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
