"""Ct values from TaqMan OpenArray plates, with a line for each through-hole.

The OpenArray software marks each assay as a target (TARG) or a control (ENDO), and writes 40 for
no amplification. QuantStudio and other qPCR software write a plainer table, with a well, a sample,
a target and a Ct, Crt or Cq, in which no amplification is Undetermined.
"""

import numpy as np

from fsrank.data.kinds import Kind
from fsrank.io.exports.declarations import Flag, Layer
from fsrank.io.exports.long import Long
from fsrank.io.exports.marking import mark_technical
from fsrank.io.tables.table import Table


def _finish(table: Table) -> None:
    # Among threshold cycles, whatever is out of range is high.
    table.values[table.values == -np.inf] = np.inf
    mark_technical(table, table.rows.names, r"(ntc|no template control|water|h2o|blank)[\W_\d]*")


THROUGH_HOLES = Long(
    name="OpenArray",
    signs=("sampleinfosampleid", "throughholecr?t"),
    samples=("SampleInfo.SampleID",),
    layers=tuple(
        Layer(name, kind=Kind.LOG, features=("Assay.Assay ID", "Assay.Assay Name"))
        for name in ("ThroughHole.Ct", "ThroughHole.Crt")
    ),
    fields="Sample Info.*|Assay Assay (Name|Pool)|Open Array Plate Serial Number",
    flags=(
        Flag("control assays", ("Assay.Assay Type",), "(endo|neg|pos|ctrl|control|ipc|ntc).*"),
        Flag("outliers", ("ThroughHole.Outlier",), "true"),
    ),
    repeats="replicates",
    finish=_finish,
)

WELLS = Long(
    name="qPCR results",
    signs=("well(position)?", "sample(name)?", "target(name)?", "cr?t|cq"),
    samples=("Sample Name", "Sample"),
    layers=tuple(
        Layer(name, kind=Kind.LOG, features=("Target Name", "Target"))
        for name in ("Crt", "Ct", "Cq")
    ),
    fields="Biological (Group|Set)( Name)?|Bio Group|Barcode",
    flags=(
        Flag("omitted wells", ("Omit", "Omitted"), "true"),
        Flag("controls and standards", ("Task",), "ntc|standard|blocked.*|ipc"),
    ),
    repeats="replicates",
    finish=_finish,
)
