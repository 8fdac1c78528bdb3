"""CSV, TSV and other delimited tables, with Orange's and the corpus's variants."""

from pathlib import Path

import numpy as np

from fsrank._runtime.numerics import is_whole
from fsrank.data.options import InputOptions
from fsrank.io.formats import orange
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.table import Table
from fsrank.io.tables.unknown_layout import interpret
from fsrank.io.text.body import Body, find_body
from fsrank.io.text.delimited import read_body
from fsrank.io.text.header import SEPARATORS


def read_table(path: Path, options: InputOptions) -> Table:
    body = find_body(path)
    if orange.has_types(body):
        return orange.read_typed(path, body, options)
    if orange.has_prefixes(body):
        return orange.read_prefixed(path, body, options)
    table = read_body(path, body, f"text with {SEPARATORS[body.dialect.separator]}")
    table = interpret(table, options)
    if _is_corpus(table, body, options):
        table.format, table.is_guessed = "corpus", False
        table.samples = table.columns
        table.label = table.T.set_aside(int(table.rows.kept.argmax()), "classes or groups")
    return table


def _is_corpus(table: Table, body: Body, options: InputOptions) -> bool:
    """Sample names, then class codes, then a line for each unnamed gene: nothing but numbers."""
    rows = np.flatnonzero(table.rows.kept)
    if table.rows.fields or table.columns.fields or len(rows) < 2:
        return False
    if table.columns.named(names.LABEL) or (options.label and table.columns.called(options.label)):
        return False
    codes = table.T.numbers(rows[0])
    n_codes = len(np.unique(codes))
    if not (codes.size and is_whole(codes) and 2 * n_codes <= max(len(codes), 4)):
        return False
    genes = table.values[rows[1:20]]
    stands_out = n_codes > 1 and not is_whole(genes[~np.isnan(genes)])
    are_serial = codes.min() in (0, 1) and np.ptp(codes) == n_codes - 1
    # A first sample of counts can look like codes too, so the corpus's own separator needs one
    # sign that it is not, and any other both.
    if body.dialect.separator == " ":
        return bool(stands_out or (are_serial and (n_codes > 1 or body.header[0] == "V1")))
    return bool(stands_out and are_serial)
