"""Olink's NPX exports: wide from Target panels, and long from Explore, as text or Parquet.

The wide form heads each assay with its panel, name, UniProt id and OlinkID. A line for each sample
follows, and then lines such as LOD. Plate ids and QC flags stand in columns that have no OlinkID.
NPX is on a log2 scale.
"""

import re
from collections import Counter

import numpy as np

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, Flag, Layer, matches
from fsrank.io.exports.long import Long
from fsrank.io.exports.pages import Page
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table

_CONTROL_ASSAY = r"(inc|det|ext|amp)\w*[ _](ctrl|control).*"
_CONTROL_SAMPLE = (
    r"(control.?sample|sample.?control|neg(ative)?.?(ctrl|control)|plate.?control|ipc).*"
)
_ABOUT_ASSAYS = (
    "(max|plate)? (LOD|LQL)|[LU]LOQ|Missing (Data )?freq |Normali[sz]ation|Assay warning|Unit"
    "|Lowest quantifiable level|Uniprot( ID)?|Assay|Panel( version)?|Below (LOD|LQL)"
)
_IDS = ("OlinkID",)


def _read_wide(page: Page, options: InputOptions) -> Table | None:
    first = page.find("OlinkID")
    assays = [at for at, name in enumerate(page.header) if re.match(r"OID\d", name, re.IGNORECASE)]
    if first is None or not assays:
        return None
    named = next(
        (row for row in page.above if matches("Assay", "".join(row[first : first + 1]))), []
    )
    width = max(len(page.header), len(named))
    ids, names = ([*row, *[""] * width][:width] for row in (page.header, named))
    header = [ids[at] if at in assays else names[at] for at in range(width)]
    header[first] = "SampleID"
    table = page.headed_by(page.at, header).table("Olink")
    table.samples = table.rows
    marking.describe_columns(table, page.above, first)
    name_rows(table, table.set_aside(first, "ids"))
    _set_aside_assay_rows(table)
    is_assay = np.isin(np.arange(width), assays)
    controls = [at for at, name in enumerate(names) if re.fullmatch(_CONTROL_ASSAY, name, re.I)]
    marking.leave_out(table.columns, controls, "control assays")
    for column in np.flatnonzero(table.columns.kept & ~is_assay).tolist():
        table.set_aside(column, "describes the samples")
    _finish(table)
    is_npx = not any("quantified" in row[0].lower() for row in page.above)
    marking.declare_kind(table, Kind.LOG if is_npx else Kind.INTENSITIES)
    marking.note_dropped(table, table.columns, ["control assays"])
    return table


def _set_aside_assay_rows(table: Table) -> None:
    """Lines such as LOD describe the assays, as does all after them below the samples."""
    has_samples = is_footer = False
    for row in np.flatnonzero(table.rows.kept).tolist():
        if is_footer or matches(_ABOUT_ASSAYS, table.rows.name(row)):
            table.T.set_aside(row, "describes the assays")
            is_footer = has_samples
        else:
            has_samples = True
    if not has_samples:
        raise InputError("This Olink file has no samples below its assays: it may be cut short.")


def _finish(table: Table) -> None:
    """Name each assay by its protein, and add the OlinkID where several panels measure one."""
    columns = table.columns
    ids = columns.names or []
    if field := find_field(columns.fields, "Assay"):
        proteins = columns.fields[field]
        counts = Counter(proteins[columns.kept].tolist())
        columns.add_field("OlinkID", ids)
        columns.rename(
            [
                (f"{name}_{id}" if counts[name] > 1 else name) if name and kept else id
                for name, id, kept in zip(proteins, ids, columns.kept, strict=True)
            ]
        )
    marking.mark_technical(table, table.rows.names, _CONTROL_SAMPLE)
    marking.mark_technical(table, marking.sample_field(table, "SampleType"), ".*(control|calib).*")


LONG = Long(
    name="Olink",
    signs=("sampleid", "olinkid", "(ext|pcnormalized)?npx|quantifiedvalue"),
    samples=("SampleID",),
    layers=(
        *(
            Layer(name, kind=Kind.LOG, features=_IDS)
            for name in ("NPX", "PCNormalizedNPX", "ExtNPX")
        ),
        Layer("Quantified_value", features=_IDS),
    ),
    fields="(?!(.*NPX|Count|Index|.*LOD|.*Version|Intra CV|Inter CV)$).*",
    flags=(
        Flag("control assays", ("AssayType",), ".*ctrl.*"),
        Flag("control assays", ("Assay",), _CONTROL_ASSAY),
    ),
    repeats="samples",
    finish=_finish,
)
WIDE = Custom(("olinkid", "oid.*"), _read_wide)
