"""MS-DIAL's alignment results, from LC-MS or GC-MS.

The header starts with Alignment ID, and its last annotation is the spectrum. The lines above it
give each sample's class, file type, injection order and batch. After the samples may come each
class's Average and Stdev, marked as such above the header.
"""

import numpy as np

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, matches
from fsrank.io.exports.pages import Page
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table


def _read(page: Page, options: InputOptions) -> Table | None:
    last = _last_annotation(page)
    if last is None or (ids := page.find("Alignment ID")) is None:
        return None
    spectra = [at for at, name in enumerate(page.header[: last + 1]) if matches(".*spectrum", name)]
    table = page.table("MS-DIAL", skipped=spectra)
    marking.leave_out(table.columns, spectra, "details of the measurement")
    table.samples = table.columns
    name_rows(table, table.set_aside(ids, "ids"))
    for column in np.flatnonzero(table.columns.kept[: last + 1]).tolist():
        table.set_aside(column, "annotation")
    marking.describe_columns(table, page.above, last)
    marking.leave_out(table.columns, _summaries(page, last), "a summary")
    marking.set_aside_text(table, "annotation")
    if not table.columns.kept.any():
        raise InputError("This MS-DIAL file has no samples after its annotation.")
    types = marking.sample_field(table, "File type", "Type", "Sample type", "QC")
    marking.mark_technical(table, types, "qc|blank|standard")
    table.label = marking.grouping(table, "Class")
    marking.declare_kind(table, Kind.INTENSITIES)
    return table


def _last_annotation(page: Page) -> int | None:
    """The column that heads the lines above the header, or else the spectrum."""
    for row in page.above:
        first = next(at for at, cell in enumerate(row) if cell)
        if first and matches("Class|File type|Injection order|Batch ID", row[first]):
            return first
    return page.find("MS/MS spectrum", "EI spectrum")


def _summaries(page: Page, last: int) -> list[int]:
    """With the lines above deleted, the summaries show as the classes named twice at the end."""
    names = page.header[last + 1 :]
    marked = [
        at
        for row in page.above
        for at, cell in enumerate(row[: len(page.header)])
        if at > last and cell.lower() in ("average", "stdev")
    ]
    twice = (n for n in range(1, min(len(names) // 3, 200) + 1) if names[-n:] == names[-2 * n : -n])
    n_classes = 0 if marked else next(twice, 0)
    return marked or list(range(len(page.header) - 2 * n_classes, len(page.header)))


ALIGNMENT = Custom(("alignmentid", "averagertmin|averagemz|metabolitename|quantmass"), _read)
