"""DIA-NN's matrices (report.pg_matrix.tsv and its kin) and its main report, as TSV or Parquet.

A matrix has a column for each run after the annotation, and is filtered already. The report has a
line for each run and precursor, in which the protein group's quantity repeats. It is filtered by
q-values as DIA-NN's author advises, and zero in it means that nothing was quantified.
"""

from fsrank.io.exports.declarations import Flag, Layer
from fsrank.io.exports.long import Long
from fsrank.io.exports.wide import Wide

REPORT = Long(
    name="DIA-NN report",
    signs=("run|filename", "proteingroup|genes", "pgmaxlfq|pgquantity|precursor(quantity|norm.*)"),
    samples=("Run & Channel", "Run", "File.Name"),
    layers=(
        *(
            Layer(f"PG.{quantity}", features=("Protein.Group",))
            for quantity in ("MaxLFQ", "Normalised", "Quantity")
        ),
        *(
            Layer(f"Genes.{quantity}", features=("Genes",))
            for quantity in ("MaxLFQ", "MaxLFQ.Unique")
        ),
        *(
            Layer(f"Precursor.{quantity}", features=("Precursor.Id",))
            for quantity in ("Normalised", "Quantity")
        ),
    ),
    fields="Genes|Protein Names|Protein Group",
    flags=(Flag("decoys", ("Decoy",), "1|true"),),
    cutoffs=(
        ("Q.Value", 0.01),
        ("PG.Q.Value", 0.05),
        ("Global.PG.Q.Value", 0.01),
        ("Lib.PG.Q.Value", 0.01),
    ),
    zero_is_missing=True,
)

MATRIX = Wide(
    name="DIA-NN matrix",
    signs=(
        "proteingroup|genes|protein",
        "firstproteindescription|proteinnames|proteinids|n(proteotypic)?sequences",
        "firstproteindescription|proteingroup|nsequences",
    ),
    ids=("Precursor.Id", "Protein.Group", "Genes"),
    layers=(Layer("quantity"),),
    annotation="Protein( Group| Ids| Names)?|Genes|First Protein Description|Proteotypic"
    "|N (Proteotypic )?Sequences|(Stripped|Modified) Sequence|Precursor (Charge|Id)",
    short_lines=True,
)
