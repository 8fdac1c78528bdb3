"""Orange's .tab: below the names, a row of types and a row of flags."""

from dataclasses import replace
from pathlib import Path

from fsrank.readers.delimited import Body, read_body
from fsrank.readers.header import n_filled
from fsrank.readers.layout import best_names, drop_empty, name_rows
from fsrank.readers.table import Table

_NUMERIC = {"continuous", "c", "numeric", "n"}
_DISCRETE = {"discrete", "d", "categorical"}
_TYPES = _NUMERIC | _DISCRETE | {"string", "s", "text", "time", "t"}
_FLAGS = {
    "class": "classes or groups",
    "meta": "marked as meta",
    "ignore": "marked to ignore",
    "weight": "marked as a weight",
}
_SHORT_FLAGS = {flag[0]: flag for flag in _FLAGS}


def has_types(body: Body) -> bool:
    rows = _type_and_flag_rows(body)
    if len(rows) < 2:
        return False
    types = [cell.lower() for cell in body.first_rows[rows[0]] if cell]
    # A discrete column may list its values in place of its type.
    return (
        all(cell in _TYPES or " " in cell for cell in types)
        and not _NUMERIC.isdisjoint(types)
        and _are_flags(body.first_rows[rows[1]])
    )


def _are_flags(row: list[str]) -> bool:
    words = [word for cell in row if "=" not in cell for word in cell.lower().split()]
    return all(word in _FLAGS or word in _SHORT_FLAGS for word in words)


def _type_and_flag_rows(body: Body) -> list[int]:
    """The row of flags may be empty, or follow empty rows."""
    filled = [at for at, row in enumerate(body.first_rows[:10]) if n_filled(row)]
    if len(filled) < 2:
        return []
    return [filled[0], filled[1] if _are_flags(body.first_rows[filled[1]]) else filled[0] + 1]


def read_typed(path: Path, body: Body) -> Table:
    rows = _type_and_flag_rows(body)
    types, flags = ([*body.first_rows[at], *[""] * len(body.header)] for at in rows)
    below = rows[1] + 1
    data = replace(body, start=body.start + below, first_rows=body.first_rows[below:])
    table = read_body(path, data, "Orange")
    drop_empty(table)
    table.samples = table.rows
    classes = []
    for column in table.columns.kept.nonzero()[0]:
        words = {_SHORT_FLAGS.get(word, word) for word in flags[column].lower().split()}
        if flag := next((flag for flag in _FLAGS if flag in words), None):
            field = table.set_aside(column, _FLAGS[flag])
            classes += [field] if flag == "class" else []
        elif types[column].lower() not in {*_NUMERIC, ""}:
            table.set_aside(column, "not continuous")
    table.label = classes[0] if len(classes) == 1 else None
    if ids := best_names(table.rows):
        name_rows(table, ids)
    return table
