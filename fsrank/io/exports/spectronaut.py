"""Spectronaut's reports, long or pivoted.

A prefix gives each column's level: R for the run, PG for the protein group, PEP for the peptide,
EG and FG for the precursor. A long report has a line for each run and entry of its finest level.
A pivot report has columns such as "[1] <run>.PG.Quantity".
"""

from fsrank.data.kinds import Kind
from fsrank.io.exports.declarations import Flag, Layer
from fsrank.io.exports.long import Long
from fsrank.io.exports.marking import grouping
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

_PROTEINS = ("PG.ProteinGroups", "PG.ProteinAccessions", "PG.UniProtIds", "PG.Genes")
_PEPTIDES = ("PEP.GroupingKey", "PEP.StrippedSequence")
_PRECURSORS = (
    "EG.PrecursorId",
    "EG.ModifiedSequence & FG.Charge",
    "EG.ModifiedPeptide & FG.Charge",
)
_SITES = ("PTM.CollapseKey",)
_QUANTITIES = {
    "PG.Quantity": _PROTEINS,
    "PG.MS2Quantity": _PROTEINS,
    "PG.MS1Quantity": _PROTEINS,
    "PG.Log2Quantity": _PROTEINS,
    "PTM.Quantity": _SITES,
    "PEP.Quantity": _PEPTIDES,
    "PEP.MS2Quantity": _PEPTIDES,
    "EG.TotalQuantity (Settings)": _PRECURSORS,
    "FG.Quantity": _PRECURSORS,
}
_DECOYS = (Flag("decoys", ("EG.IsDecoy",), "true"),)


def _kind(quantity: str) -> Kind:
    return Kind.LOG if "Log2" in quantity else Kind.INTENSITIES


def _mark_condition(table: Table) -> None:
    table.label = grouping(table, "R.Condition")


def _heading(quantity: str) -> str:
    words = quantity.replace(".", " ").replace(" (Settings)", "(?: Settings )?")
    return rf"(?:\[\d+\]\s*|X\.\d+\.\.)?{{}} {words}"


REPORT = Long(
    name="Spectronaut report",
    signs=("r(raw)?filename|rlabel", "(pg|pep|eg|fg|ptm).+"),
    samples=("R.FileName", "R.Raw File Name", "R.Label"),
    layers=tuple(Layer(name, kind=_kind(name), features=ids) for name, ids in _QUANTITIES.items()),
    fields="R (Condition|Label|Replicate|Fraction)|PG (Genes|Protein (Groups|Accessions|Names))",
    flags=_DECOYS,
    finish=_mark_condition,
)

# A row is an entry of the finest level, so the finest quantity is the one that does not repeat.
PIVOT = Wide(
    name="Spectronaut pivot report",
    signs=("(pg|pep|eg|ptm).+", ".*(pg|pep|eg|fg|ptm)(ms|log|total)?quantity(settings)?"),
    ids=(*_SITES, *_PRECURSORS, *_PEPTIDES, *_PROTEINS),
    layers=tuple(
        Layer(name, _heading(name), _kind(name))
        for level in (_PRECURSORS, _PEPTIDES, _SITES, _PROTEINS)
        for name, ids in _QUANTITIES.items()
        if ids == level
    ),
    details=r".+\.(PG|PEP|EG|FG|PTM)\.(?!(MS\d|Log2|Total)?Quantity).+",
    flags=_DECOYS,
)
