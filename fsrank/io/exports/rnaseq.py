"""Merged counts from RSEM, salmon and HTSeq, which are plain tables with a few habits.

RSEM and salmon estimate counts, so some are fractions. Their merged tables start with gene_id and
transcript_id(s) or gene_name. HTSeq ends with five counters of reads that belong to no gene, which
had no underscores in front before version 0.5.4.
"""

import re

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Layer, Refused
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import name_key

_FIRST_COLUMNS = {
    ("transcriptid", "geneid"): "RSEM",
    ("geneid", "genename"): "salmon or a like gene table",
    ("tx", "geneid"): "salmon",
}
_COUNTERS = re.compile("nofeature|ambiguous|toolowaqual|notaligned|alignmentnotunique")

ONE_SAMPLE = Refused(
    signs=("eff(ective)?length", "tpm", "numreads|expectedcount|estcounts"),
    advice="This is what RSEM, salmon or kallisto writes for one sample. Merge the samples' counts "
    "into one table, as rsem-generate-data-matrix, salmon quantmerge or tximport does.",
)

RSEM_GENES = Wide(
    name="RSEM",
    signs=("geneid", "transcriptids"),
    ids=("gene_id",),
    layers=(Layer("counts", kind=Kind.COUNTS),),
    annotation="transcript id s ",
)


def refine(table: Table, options: InputOptions) -> None:
    headings = tuple(map(name_key, (table.columns.names or [])[:2]))
    if headings in _FIRST_COLUMNS and table.samples in (None, table.columns):
        table.samples = table.columns
        marking.declare_kind(table, Kind.COUNTS)
        if table.kind == Kind.COUNTS:
            table.format = _FIRST_COLUMNS[headings[0], headings[1]]
    for genes, samples in ((table.rows, table.columns), (table.columns, table.rows)):
        if len(counters := genes.named(_COUNTERS)) > 2:
            marking.leave_out(genes, counters, "reads that belong to no feature")
            marking.recognise(table, "HTSeq", samples)
