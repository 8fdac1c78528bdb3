"""Orange's .tab: below the names, a row of types and a row of flags."""

import re
from dataclasses import replace
from pathlib import Path

from fsrank.data.options import InputOptions
from fsrank.io.tables.layout import drop_empty
from fsrank.io.tables.long_tables import pivoted
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import NUMBER
from fsrank.io.text.body import Body
from fsrank.io.text.delimited import read_body
from fsrank.io.text.header import sampled

_NUMERIC = {"continuous", "c", "numeric"}
_DISCRETE = {"discrete", "d", "categorical"}
_TYPES = _NUMERIC | _DISCRETE | {"string", "s", "text", "time", "t"}
_FLAGS = {
    "class": "classes or groups",
    "meta": "marked as meta",
    "ignore": "marked to ignore",
    "weight": "marked as a weight",
}
_PREFIXED = re.compile(r"(?P<prefix>[cmi][CDST]?|[CDST][cmi]?)#(?P<name>.+)")
_SHORT_FLAGS = {flag[0]: flag for flag in _FLAGS}


def has_types(body: Body) -> bool:
    rows = _type_and_flag_rows(body)
    if len(rows) < 2:
        return False
    types = [cell.lower() for cell in sampled(body.first_rows[rows[0]]) if cell]
    # A discrete column may list its values in place of its type. A row of labels, which may well
    # be C and T, starts with its own name.
    is_typed = 2 * sum(cell in _TYPES for cell in types) > len(types)
    starts_with_type = body.first_rows[rows[0]][0].lower() in _TYPES
    flags = body.first_rows[rows[1]]
    return (
        is_typed
        and not _NUMERIC.isdisjoint(types)
        and _are_flags(flags)
        and (starts_with_type or not {cell.lower() for cell in flags}.isdisjoint(_FLAGS))
    )


def _are_flags(row: list[str]) -> bool:
    return not any(NUMBER.fullmatch(cell) for cell in sampled(row))


def _type_and_flag_rows(body: Body) -> list[int]:
    """The row of flags may be empty, or follow empty rows."""
    filled = [at for at, row in enumerate(body.first_rows[:10]) if any(row)]
    if len(filled) < 2:
        return []
    return [filled[0], filled[1] if _are_flags(body.first_rows[filled[1]]) else filled[0] + 1]


def has_prefixes(body: Body) -> bool:
    """Whether the names carry the types and flags, as in cD#tissue."""
    found = filter(None, map(_PREFIXED.fullmatch, sampled(body.header)))
    # Samples are called S#1 and C#2 too.
    return any(not parts["prefix"].isupper() and not parts["name"].isdecimal() for parts in found)


def read_typed(path: Path, body: Body, options: InputOptions) -> Table:
    rows = _type_and_flag_rows(body)
    types, flags = ([*body.first_rows[at], *[""] * len(body.header)] for at in rows)
    below = rows[1] + 1
    data = replace(body, start=body.start + below, first_rows=body.first_rows[below:])
    return _read(path, data, types, flags, options)


def read_prefixed(path: Path, body: Body, options: InputOptions) -> Table:
    found = [_PREFIXED.fullmatch(name) for name in body.header]
    header = [
        parts["name"] if parts else name for parts, name in zip(found, body.header, strict=True)
    ]
    prefixes = [parts["prefix"] if parts else "" for parts in found]
    types = ["".join(filter(str.isupper, prefix)) for prefix in prefixes]
    flags = [" ".join(filter(str.islower, prefix)) for prefix in prefixes]
    return _read(path, replace(body, header=header), types, flags, options)


def _read(
    path: Path, body: Body, types: list[str], flags: list[str], options: InputOptions
) -> Table:
    table = read_body(path, body, "Orange")
    drop_empty(table)
    if (wide := pivoted(table, options)) is not None:
        return wide
    table.samples = table.rows
    classes = []
    for column in table.columns.kept.nonzero()[0].tolist():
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
