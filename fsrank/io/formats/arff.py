"""Weka's ARFF, dense or sparse.

SciPy's reader takes neither string attributes nor sparse rows, and parses cell by cell in Python.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.layout import drop_empty
from fsrank.io.tables.long_tables import pivoted
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import NUMBER
from fsrank.io.text import lines as text
from fsrank.io.text.body import Body
from fsrank.io.text.delimited import read_body
from fsrank.io.text.tokens import Dialect, split_rows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_LEVEL = re.compile(rf"{_QUOTED}|[^,{{}}\s][^,{{}}]*")
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")


def read_table(path: Path, options: InputOptions) -> Table:
    header, types, start = _attributes(path)
    lines = [line for line in text.head(path, start) if line.strip()[:1] not in ("", "%")]
    if not lines:
        raise InputError("There are no rows below @data.")
    quote = '"' if lines[0].count('"') > lines[0].count("'") else "'"
    is_sparse = lines[0].lstrip().startswith("{")
    dialect = Dialect("," if is_sparse or "," in lines[0] else " ", quote)
    body = Body(header, start, dialect, [] if is_sparse else split_rows(lines[:3], dialect))
    table = read_body(path, body, "ARFF", _cleaned(path, body, types, is_sparse))
    drop_empty(table)
    if (wide := pivoted(table, options)) is not None:
        return wide
    table.samples = table.rows
    _set_aside_categories(table, types)
    return table


def _attributes(path: Path) -> tuple[list[str], list[str], int]:
    header: list[str] = []
    types: list[str] = []
    for number, line in enumerate(text.lines(path), 1):
        line = line.strip()
        if line.lower().startswith("@data") and header:
            return header, types, number
        if line.lower().startswith("@attribute"):
            found = _ATTRIBUTE.match(line)
            if not found or found[2].lower().startswith("relational"):
                raise InputError(f"Line {number} is not a plain '@attribute name type'. Mend it.")
            header.append(_unquoted(found[1]))
            types.append(found[2])
    raise InputError("An ARFF file needs @attribute lines, and then a @data line.")


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell


def _cleaned(path: Path, body: Body, types: list[str], is_sparse: bool) -> Iterator[bytes]:
    """The rows as plain delimited text, with an empty line for each comment."""
    quote = body.dialect.quote
    # A sparse row leaves out zeros, and the first level of a nominal attribute.
    zeros = [
        _LEVEL.findall(kind)[0] if _LEVEL.match(kind, 1) and kind[0] == "{" else "0"
        for kind in types
    ]
    for block in text.blocks(path, body.start, quote):
        if b"%" in block:
            block = re.sub(rb"(?m)^[ \t]*%.*", b"", block)
        block = block.replace(f"\\{quote}".encode(), 2 * quote.encode())
        if not is_sparse:
            yield block
            continue
        for line in block.decode().split("\n")[:-1]:
            cells = zeros.copy() if line.strip() else []
            for index, cell in _SPARSE_CELL.findall(line):
                if int(index) >= len(cells):
                    raise InputError(f"A row has attribute {index}, but there are {len(cells)}.")
                cells[int(index)] = cell
            yield (",".join(cells) + "\n").encode()


def _set_aside_categories(table: Table, types: list[str]) -> None:
    others = [
        column
        for column, kind in enumerate(types)
        if not kind.lower().startswith(("numeric", "real", "integer"))
    ]
    # Discretised values and genotypes are nominal too, but then most of the attributes are.
    are_values = 2 * len(others) > len(types) > 10
    last = len(types) - 1
    for column in others:
        levels = [_unquoted(level) for level in _LEVEL.findall(types[column])]
        if are_values and column != last and all(map(NUMBER.fullmatch, levels)):
            continue
        field = table.set_aside(column, "not numeric")
        if (
            column == last
            and types[column].startswith("{")
            and not table.columns.named(names.CLASS)
        ):
            table.label = field
    if ids := best_names(table.rows):
        name_rows(table, ids)
