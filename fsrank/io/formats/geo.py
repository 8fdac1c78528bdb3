"""A GEO series matrix: lines that describe the samples, then a table of probes by samples."""

import re
from collections import Counter
from pathlib import Path

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.layout import drop_empty
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table
from fsrank.io.text import lines as text
from fsrank.io.text.body import find_body
from fsrank.io.text.delimited import read_body
from fsrank.io.text.header import find_separator
from fsrank.io.text.tokens import Dialect, split_rows

# These are fields unasked. Any other !Sample_ line is one if an option names it.
_USEFUL = re.compile(r"title|source_name_ch1|characteristics_ch\d")
_NO_TABLE = (
    "This GEO series matrix describes its samples, but its data table is empty, as is usual for "
    "sequencing studies. Download the counts from the series' supplementary files, and give this "
    "file as their --sheet."
)


def read_table(path: Path, options: InputOptions) -> Table:
    descriptions, start = _sample_lines(path)
    below = [line for line in text.head(path, start) if line.strip(' \t\n,;"')]
    if len(below) < 2 or any("!series_matrix_table_end" in line.lower() for line in below[:2]):
        raise InputError(_NO_TABLE)
    body = find_body(path, start)
    table = read_body(path, body, "GEO series matrix")
    drop_empty(table)
    name_rows(table, table.set_aside(int(table.columns.kept.argmax()), "ids"))
    if not any(name.lower().startswith("!series_matrix") for name in table.rows.names or ()):
        raise InputError(
            "The table has no !series_matrix_table_end: it is cut short. Get it again."
        )
    table.samples = table.columns
    rows = [row for line in descriptions for row in split_rows([line], body.dialect)]
    for name, texts in _fields(rows, body.header, options.field_names).items():
        table.columns.add_field(name, texts)
    return table


def sheet_rows(path: Path) -> list[list[str]]:
    """The samples' descriptions, as a sheet for counts that GEO keeps in another file."""
    lines = _sample_lines(path)[0]
    rows = split_rows(lines, Dialect(find_separator(lines)))
    accessions = next((row for row in rows if row[0].lower() == "!sample_geo_accession"), [""])
    fields = _fields(rows, accessions, ["geo_accession", "description"])
    samples = zip(*fields.values(), strict=True)
    return [list(fields), *([cell or "" for cell in sample] for sample in samples)]


def _sample_lines(path: Path) -> tuple[list[str], int]:
    """The lines that describe samples, and the line at which the table starts."""
    found: list[str] = []
    for number, line in enumerate(text.lines(path), 1):
        start = line[:60].lstrip(' \t"').lower()
        if start.startswith("!series_matrix_table_begin"):
            return found, number
        if start.startswith("!sample_"):
            found.append(line)
    raise InputError(
        "This GEO file has no !series_matrix_table_begin line, and so no data table. "
        "It may be cut short: get the series matrix again."
    )


def _fields(
    rows: list[list[str]], header: list[str], asked_for: list[str]
) -> dict[str, list[str | None]]:
    lines = [(row[0][len("!Sample_") :].lower(), row) for row in rows]
    places = _places(dict(lines).get("geo_accession"), header)
    wanted = [name.removeprefix("!Sample_") for name in asked_for]
    fields: dict[str, list[str | None]] = {}
    spelling: dict[str, str] = {}
    for name, row in lines:
        if not (_USEFUL.fullmatch(name) or find_field(wanted, name)):
            continue
        if any(row[len(header) :]):
            raise InputError(f"The line {row[0]} has more cells than the table has samples.")
        for column, place in enumerate(places):
            for key, value in _pairs(name, row[place] if 0 < place < len(row) else ""):
                key = spelling.setdefault(key.casefold(), key)
                texts = fields.setdefault(key, [None] * len(header))
                known = texts[column]
                texts[column] = value if known in (None, value) else f"{known}; {value}"
    if not find_field(wanted, "source_name_ch1") and not _is_only_grouping(
        "source_name_ch1", fields
    ):
        fields.pop("source_name_ch1", None)
    return fields


def _is_only_grouping(name: str, fields: dict[str, list[str | None]]) -> bool:
    """The source is free text, which counts only if it alone puts the samples in clean groups."""
    sizes = {key: Counter(filter(None, texts)).values() for key, texts in fields.items()}
    groupings = [key for key in sizes if 1 < len(sizes[key]) <= sum(sizes[key]) / 2]
    return groupings == [name] and min(sizes[name]) > 1


def _places(accessions: list[str] | None, header: list[str]) -> list[int]:
    """Where each of the table's columns stands in the lines above it."""
    if accessions is None:
        return list(range(len(header)))
    place = {name.casefold(): at for at, name in enumerate(accessions) if name}
    places = [place.get(name.casefold(), 0) for name in header]
    return places if any(places) else list(range(len(header)))


def _pairs(line_name: str, cell: str) -> list[tuple[str, str]]:
    """A characteristic is `key: value`, and its key may stand in any line for another sample."""
    if not cell:
        return []
    if not line_name.startswith("characteristics") or ":" not in cell:
        return [(line_name, cell)]
    parts = [part for part in cell.split(";") if part.strip()]
    channel = "" if line_name.endswith("ch1") else f" ({line_name[-3:]})"
    pairs = [part.partition(":") for part in (parts if all(":" in p for p in parts) else [cell])]
    return [(key.strip() + channel, value.strip()) for key, _, value in pairs if value.strip()]
