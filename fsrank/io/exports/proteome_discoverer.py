"""Proteome Discoverer's tables of proteins or peptide groups, as Excel or text.

Each quantity has a block of columns such as "Abundance: F1: 126, Sample, treated": the file, any
channel, the sample's type and its study factors. With "R-friendly headers", only spaces are left
between these. An Excel export may nest each protein's peptides below it, with their first cell
empty.
"""

import re

from fsrank.io.exports.declarations import Flag, Layer
from fsrank.io.exports.marking import grouping, mark_technical, sample_field
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

_SAMPLE = re.compile(
    r"(F\d+(?:[\s:.]+\w+)??|[^:]+(?=:))[\s:,.]+(Sample|Control|Standard|Blank|Reference)\b[\s,.]*(.*)",
    re.IGNORECASE,
)


def _describe_samples(table: Table, page: Page) -> None:
    columns = table.columns
    names = columns.names or []
    found = {at: _SAMPLE.fullmatch(names[at]) for at, kept in enumerate(columns.kept) if kept}
    parts = {
        at: [match[1], match[2], *filter(None, map(str.strip, match[3].split(",")))]
        for at, match in found.items()
        if match
    }
    if not parts or len({each[0] for each in parts.values()}) < len(found):
        return
    columns.add_field("description", names)
    columns.rename([parts[at][0] if at in parts else name for at, name in enumerate(names)])
    for place in range(1, max(map(len, parts.values()))):
        texts = ["".join(parts.get(at, [])[place : place + 1]) or None for at in range(len(names))]
        columns.add_field("sample type" if place == 1 else f"study factor {place - 1}", texts)
    mark_technical(table, sample_field(table, "sample type"), "blank|standard|reference")
    if not grouping(table, "sample type"):
        del columns.fields["sample type"]


TABLE = Wide(
    name="Proteome Discoverer",
    signs=(
        "accession|annotatedsequence|masterproteinaccessions",
        "abundancef.*|abundance.*(sample|control).*|abundances(normalized|scaled|grouped|count).*"
        "|areaf(sample|control).*",
    ),
    ids=(
        "Accession",
        "Annotated Sequence & Modifications",
        "Sequence & Modifications",
        "Annotated Sequence",
    ),
    layers=(
        Layer("Abundance", "Abundance {}"),
        Layer("Abundances (Normalized)", "Abundances Normali[sz]ed {}"),
        Layer("Abundances (Scaled)", "Abundances Scaled {}"),
        Layer("Area", "Area {}"),
        Layer("Abundances (Grouped)", "Abundances Grouped {}"),
    ),
    details="Abundances? (Ratio|Count|Origin|Grouped (CV|Count|Standard Error)).*|Found in .*",
    flags=(
        Flag("rows nested below a protein", ("Checked",), ""),
        Flag("contaminants", ("Contaminant",), r"true|x|\+"),
    ),
    finish=_describe_samples,
)
