"""Biocrates' exports from MetIDQ and WebIDQ.

A row is a well. Columns that describe it come first, and then the metabolites, each perhaps with
a "<name> Status" twin. Lines such as Class and LOD below the header describe the metabolites.
Further quantities of the same wells may follow in blocks, each below a title.
"""

import re

import numpy as np

from fsrank._runtime.arrays import Mask, Texts
from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, chosen_layer, matches
from fsrank.io.exports.pages import Page
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table

_TITLE = re.compile(r"#?(?:Met|Web)IDQ\S*\s+(.+?)\s*(\[|(Target|No) Normali|All Plate|$)", re.I)
_TECHNICAL = r"(standard|qc|blank|zero|calib|pooled qc|reference).*"


def _read(page: Page, options: InputOptions) -> Table | None:
    first = _first_metabolite(page)
    if first is None:
        return None
    if first <= (page.find("Sample Identification") or 0):
        raise InputError(
            "The columns of this Biocrates file have been moved. Put those that describe the "
            "samples before the metabolites, or export it again."
        )
    statuses = [at for at, name in enumerate(page.header) if at > first and _is_status(page, name)]
    table = page.table("Biocrates", skipped=statuses)
    table.samples = table.rows
    about = [table.texts(column) for column in range(first)]
    n_filled = np.sum([texts.astype(bool) for texts in about], axis=0)
    lone = np.flatnonzero(n_filled == 1).tolist()
    for row in lone:
        if about[-1][row]:
            table.columns.add_field(about[-1][row], table.T.texts(row))
    titles = {row: about[0][row] for row in lone if about[0][row]}
    table.rows.kept &= _block(table, page, titles, options) & (n_filled > 1)
    for column in np.flatnonzero(table.columns.kept[:first]).tolist():
        table.set_aside(column, "describes the samples")
    marking.leave_out(table.columns, statuses, "the status of a value")
    marking.set_aside_text(table, "describes the samples")
    _check_wells(table, about)
    _clear_failures(table)
    ids = (
        find_field(table.rows.fields, name) for name in ("Sample Identification", "Sample Bar Code")
    )
    if field := next(filter(None, ids), None):
        name_rows(table, field)
    marking.mark_technical(table, marking.sample_field(table, "Sample Type"), _TECHNICAL)
    table.batch = marking.grouping(table, "Plate Bar Code")
    marking.declare_kind(table, Kind.INTENSITIES)
    return table


def _is_status(page: Page, heading: str) -> bool:
    twin = matches("{} Status", heading)
    return twin is not None and page.find(twin["sample"]) is not None


def _first_metabolite(page: Page) -> int | None:
    """The column after the heading Class below the header, else after the last known column."""
    below = next(filter(any, page.rows(page.at + 1)), [""])
    heading = next((at for at, cell in enumerate(below) if cell), 0)
    if heading and matches("Class|LOD.*", below[heading]):
        return heading + 1
    status = next((at for at, name in enumerate(page.header) if _is_status(page, name)), None)
    if status is not None:
        return status - 1
    last = page.find("Measurement Time")
    return None if last is None else last + 1


def _block(table: Table, page: Page, titles: dict[int, str], options: InputOptions) -> Mask:
    """The rows of the chosen quantity. The first block's title stands above the header."""
    above = [row[0] for row in page.above if _TITLE.match(row[0])]
    starts = {0: "".join(above[-1:]) or "Concentration"} | titles
    names = [match[1] if (match := _TITLE.match(title)) else title for title in starts.values()]
    preferred = sorted(names, key=lambda name: not matches("Concentration.*", name))
    chosen = names.index(chosen_layer(preferred, options, table.notes))
    rows = np.arange(len(table.values))
    return np.searchsorted(list(starts), rows, side="right") - 1 == chosen


def _check_wells(table: Table, about: list[Texts]) -> None:
    wells = [tuple(texts[row] for texts in about) for row in np.flatnonzero(table.rows.kept)]
    if not wells:
        raise InputError("This Biocrates file has no samples: it may be cut short. Get it again.")
    if len(about) > 5 and 2 * len(set(wells)) <= len(wells):
        raise InputError(
            "The wells of this Biocrates file repeat, with no title between the blocks. Keep the "
            "block of concentrations alone, or export the file again."
        )


def _clear_failures(table: Table) -> None:
    """Infinity is a calibration that failed, and says nothing of the concentration."""
    failed = table.cells.filter(table.cells["text"].str.contains("(?i)^[-+]?(inf|infinity|∞)$"))
    table.values[failed["row"].to_numpy(), failed["column"].to_numpy()] = np.nan
    table.cells = table.cells.join(failed, on=["row", "column"], how="anti")


EXPORT = Custom(("(plate|sample)barcode", "sampleidentification", "sampletype"), _read)
