"""QIIME's tables as text. For its .qza and .biom files, see `formats.biom`.

A converted feature table is headed #OTU ID, with a column for each sample. The CSV of a bar plot
is headed index, with a column for each taxon and then the samples' metadata, numbers included.
"""

import re

import numpy as np

from fsrank.data.options import InputOptions
from fsrank.io.exports.marking import recognise
from fsrank.io.tables.table import Table

_TAXON = re.compile(r"[kd]__|D_0__|Unassigned|Unclassified", re.IGNORECASE)


def refine(table: Table, options: InputOptions) -> None:
    corner = table.rows.title.lower()
    if re.fullmatch(r"#(otu|feature) ?id", corner):
        recognise(table, "QIIME table", table.columns)
    elif corner == "index" and _TAXON.match(table.columns.name(int(table.columns.kept.argmax()))):
        recognise(table, "QIIME table", table.rows)
        for column in np.flatnonzero(table.columns.kept).tolist():
            if not _TAXON.match(table.columns.name(column)):
                table.set_aside(column, "describes the samples")
