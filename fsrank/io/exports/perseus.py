"""A matrix saved by Perseus.

Lines that start with #!{ follow the header. #!{Type} gives each column's type, E for the values,
and #!{C:name} or #!{N:name} describes the samples. The first column's own cell follows the brace.
A generic export has no such lines, and marks the other columns by a prefix such as "T: ".
"""

import re
from dataclasses import replace
from itertools import islice

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking, maxquant
from fsrank.io.exports.declarations import Custom, Layer
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Table

_MARK = re.compile(r"#!\{(?:([CN]):)?([^}]*)\}(.*)", re.IGNORECASE)
_IDS = (*maxquant.IDS, "Precursor.Id", "Protein.Group", "PG.ProteinGroups", "Accession")
_MOST_LINES = 1000


def _read(page: Page, options: InputOptions) -> Table | None:
    if not any(map(_MARK.fullmatch, page.header)):
        return None
    if not _MARK.fullmatch(page.header[0]):
        raise InputError(
            "In a Perseus matrix, #!{Type} stands in the first column. Move that back."
        )
    rows = list(islice(page.rows(), page.at))
    plain = [at for at, row in enumerate(rows) if any(row) and not _MARK.fullmatch(row[0])]
    if not plain:
        raise InputError("This Perseus matrix has lost its header, the line above #!{Type}.")
    types, page = _cells(page.header), page.headed_by(plain[-1])
    width = len(page.header)
    marked, last = [], page.at
    for at, row in enumerate(islice(page.rows(page.at + 1), _MOST_LINES), page.at + 1):
        if mark := _MARK.fullmatch(row[0]):
            marked.append((mark[1], mark[2], (_cells(row) + [""] * width)[:width]))
            last = at
        elif any(row):
            break
    table = page.headed_by(last, page.header).table("Perseus")
    for column, type in enumerate((types + [""] * width)[:width]):
        if table.columns.kept[column] and type.lower() not in ("e", "main", "expression"):
            table.set_aside(column, "annotation")
    for kind, name, cells in marked:
        if kind:
            table.columns.add_field(name, [cell or None for cell in cells])
    # Perseus can transpose a matrix, so a sheet or a label may show the samples to be rows.
    table.usual_samples = table.columns
    if ids := marking.id_columns(page, _IDS):
        marking.name_by(table, [page.header[column] for column in ids])
    elif field := best_names(table.rows, _texts(page.header, types)):
        name_rows(table, field)
    marking.drop_flagged(table, page, maxquant.FLAGS)
    marking.note_dropped(table, table.rows, (flag.reason for flag in maxquant.FLAGS))
    return table


def _cells(row: list[str]) -> list[str]:
    return [row[0].partition("}")[2], *row[1:]]


def _texts(header: list[str], types: list[str]) -> list[str]:
    return [name for name, type in zip(header, types, strict=False) if type[:1].lower() == "t"]


MATRIX = Custom(("type([ecntm]|main|expression|text|categorical|(multi)?numerical)",), _read)
GENERIC = Wide(
    name="Perseus",
    signs=("t((majority)?proteinids|genenames|(pg)?proteingroups?|accession)",),
    ids=tuple(f"T: {heading}" for heading in (*_IDS, "Gene names") if "&" not in heading),
    layers=(Layer("values", kind=None),),
    annotation=r"[CNTM](:\s|\.\.).+",
    flags=tuple(replace(flag, columns=(f"C: {flag.columns[0]}",)) for flag in maxquant.FLAGS),
)
