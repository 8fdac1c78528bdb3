"""MetaPhlAn's merged tables, in versions 2 to 4.

A clade is named by its lineage, such as k__Bacteria|p__Firmicutes, and counts again in each of its
ancestors. So one rank is kept. The table itself is plain, and is read as any other.
"""

import re

import numpy as np

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Refused, chosen_layer
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table

RANKS = {
    "s": "species",
    "g": "genus",
    "f": "family",
    "o": "order",
    "c": "class",
    "p": "phylum",
    "k": "kingdom",
    "d": "domain",
    "t": "strain",
}
_LINEAGE = re.compile(r"[kd]__|unknown$|unclassified$", re.IGNORECASE)
_UNKNOWN = re.compile("unknown|unclassified")
# R writes a point for each bar in a heading.
_LAST_PART = re.compile(rf"(?:(.*)([|;.]))?([{''.join(RANKS)}])__", re.IGNORECASE)

PROFILE = Refused(
    signs=("cladename", "relativeabundance", "ncbitaxid|cladetaxid"),
    advice="This is MetaPhlAn's profile of one sample. Join the samples' profiles with its "
    "merge_metaphlan_tables.py, and give that table.",
)


def refine(table: Table, options: InputOptions) -> None:
    if field := find_field(table.rows.fields, "clade_name"):
        name_rows(table, field)
    for side in (table, table.T):
        if side.rows.mostly_match(_LINEAGE) and (ranks := _nested_ranks(side)):
            found = [rank for rank in RANKS.values() if rank in ranks.values()]
            chosen = chosen_layer(found, options, table.notes)
            others = [row for row, rank in ranks.items() if rank != chosen]
            marking.leave_out(side.rows, others, "other ranks")
            marking.leave_out(side.rows, side.rows.named(_UNKNOWN), "unclassified reads")
            marking.note_dropped(table, side.rows, ["other ranks", "unclassified reads"])
            marking.recognise(table, "MetaPhlAn", side.columns)
            if marking.some_values(table).max(initial=0) <= 100.01:
                marking.declare_kind(table, Kind.COMPOSITIONS)
            return


def _nested_ranks(table: Table) -> dict[int, str]:
    """The rank of each row that has one, unless no row needs to be left out."""
    rows = {table.rows.name(row): row for row in np.flatnonzero(table.rows.kept).tolist()}
    parts = {row: part for name, row in rows.items() if (part := _LAST_PART.match(name[:2000]))}
    parents = {row: rows[part[1]] for row, part in parts.items() if part[1] in rows}
    if any(part[2] == "|" for part in parts.values()):
        if not parents and not table.rows.named(_UNKNOWN):
            return {}
    elif 2 * len(parents) < len(parts):
        return {}
    else:
        # Elsewhere, a short lineage may hold only the reads that could not be placed any deeper.
        values = table.values[:, table.columns.kept]
        if np.any(values[list(parents)] > 1.001 * values[list(parents.values())] + 1e-4):
            return {}
    return {row: RANKS[part[3].lower()] for row, part in parts.items()}
