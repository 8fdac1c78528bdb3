"""NanoString nCounter tables, from nSolver, the RCC Collector or an R package.

A row is a probe, with its class, name and accession. Positive and negative controls and the like
are no features; housekeeping genes are. The RCC Collector names the samples in lines above the
header, and an RCC file holds one sample.
"""

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, Flag, Layer, matches
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

_CLASSES = ("Code Class", "Class Name", "Probe Class")
_CONTROLS = "(positive|negative|spike.?in|ligation|binding|purification|restriction|protein_neg).*"

_TABLE = Wide(
    name="NanoString",
    signs=("codeclass|classname|probeclass", "(gene|probe)?name", "accession.*|codeclass"),
    ids=("Name", "Probe Name", "Gene Name"),
    layers=(Layer("counts", kind=Kind.COUNTS),),
    annotation="(Code|Probe) Class|Class Name|Accession.*|Annotation|Analyte Type|Species.*"
    "|NS Probe ID|Target Sequence|(Avg|Average|Min|Max|Median|Mean) Count|X? CV|St(d|andard) Dev.*"
    "|X? Samples (above|below).*|(Positive|Negative|Content|Normalization) Flag|Comments?",
    flags=(Flag("control probes", _CLASSES, _CONTROLS),),
)


def _read(page: Page, options: InputOptions) -> Table | None:
    if any(row[0].lower() == "<code_summary>" for row in page.above):
        raise InputError(
            "This is NanoString's RCC file of one sample. Export all the samples as one table, "
            "from nSolver or with an R package."
        )
    named = [row for row in page.above if matches("File name|Sample ID", row[0])]
    n_headings = max(at for at, name in enumerate(page.header) if name) + 1
    if not named or not any(named[0][n_headings:]):
        return _TABLE.read(page, options)
    header = page.header[:n_headings] + named[0][n_headings:]
    if table := _TABLE.read(page.headed_by(page.at, header), options):
        marking.describe_columns(table, (row for row in page.above if row is not named[0]), 0)
    return table


TABLE = Custom(_TABLE.signs, _read)
