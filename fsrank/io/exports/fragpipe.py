"""FragPipe's combined_protein.tsv and its kin, and the tables of TMT-Integrator.

Each quantity has a block of columns such as "<sample> MaxLFQ Intensity". Early versions call the
plain intensity "Razor Intensity". Zero means that nothing was quantified. TMT-Integrator writes a
column of log2 values for each sample, after the annotation and the reference channels.
"""

from fsrank.data.kinds import Kind
from fsrank.io.exports.declarations import Flag, Layer
from fsrank.io.exports.wide import Wide

_FLAGS = (
    Flag("decoys", ("Protein",), "rev_.*"),
    Flag("contaminants", ("Protein",), "contam_.*"),
)
_INTENSITIES = ("MaxLFQ", "Razor", "", "MaxLFQ Unique", "MaxLFQ Total", "Unique", "Total")
_COUNTS = ("", "Razor", "Unique", "Total")


def _layer(kind: Kind, *words: str) -> Layer:
    name = " ".join(filter(None, words))
    return Layer(name, f"{{}} {name}", kind)


COMBINED = Wide(
    name="FragPipe",
    signs=(
        "protein(id)?",
        "entryname|proteinprobability|mappedproteins|indistinguishableproteins|bestlocalization.*"
        "|.*maxlfqintensity",
        ".*intensity|.*spectralcount",
    ),
    ids=(
        "Index",
        "Modified Sequence & Charge",
        "Modified Sequence",
        "Peptide Sequence",
        "Sequence",
        "Protein ID",
        "Protein",
    ),
    layers=(
        *(_layer(Kind.INTENSITIES, how, "Intensity") for how in _INTENSITIES),
        *(_layer(Kind.COUNTS, how, "Spectral Count") for how in _COUNTS),
    ),
    annotation="(Combined|Summarized)? (Total|Unique|Razor)? (Intensity|Spectral Count)",
    details=".+ (Match Type|Apex Retention Time|Apex Scan Number|Localization( Probability)?)",
    flags=_FLAGS,
    zero_is_missing=True,
)

TMT = Wide(
    name="FragPipe TMT-Integrator",
    signs=("index", "referenceintensity"),
    ids=("Index",),
    layers=(Layer("abundance", kind=None),),
    annotation="Number PSM|Spectrum Number|Max Pep Prob|Reference Intensity|Start|End|Genes?"
    "|Proteins?( ID| Description)?|Indistinguishable Proteins|Peptide|Sequence Window|Charge",
    details="Ref D?Int.*",
    flags=_FLAGS,
)
