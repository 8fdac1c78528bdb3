"""SomaScan's ADAT, and the table that SomaDataIO makes of it.

After ^TABLE_BEGIN, lines that start with empty cells describe the aptamers, the first of them by
SeqId. Then come the headings of the columns that describe the samples, and a line for each
sample. In a table from R, the aptamers are the columns called seq.10000.28 and so on.
"""

import re
from itertools import islice, takewhile

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, matches
from fsrank.io.exports.pages import Page
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table

_BEGIN = re.compile(r'[\s",;]*\^TABLE_BEGIN', re.IGNORECASE)
_NOT_PROTEINS = "controls and other aptamers that are not of type Protein"
_MOST_LINES = 5000


def _read_adat(page: Page, options: InputOptions) -> Table | None:
    if not any(cell.lstrip().startswith(("^", "!")) for cell in page.header):
        return None
    lines = enumerate(page.lines())
    if not any(_BEGIN.match(line) for _, line in lines):
        raise _damaged("has no ^TABLE_BEGIN line")
    start = next((at for at, line in lines if re.search(r"\w", line)), None)
    if start is None:
        raise _damaged("ends at ^TABLE_BEGIN")
    page = page.headed_by(start)
    indent = next(at for at, cell in enumerate(page.header) if cell)
    rows = islice(page.rows(start), _MOST_LINES)
    about_aptamers = list(takewhile(lambda row: not any(row[:indent]), rows))
    page = page.headed_by(start + len(about_aptamers))
    if not any(page.header[:indent]):
        raise _damaged("has no samples")
    ids = next(
        (each for each in about_aptamers if matches("SeqId", "".join(each[: indent + 1]))), None
    )
    if ids is None:
        raise _damaged("has no line of SeqIds")
    header = [*(page.header + [""] * indent)[:indent], "", *ids[indent + 1 :]]
    table = page.headed_by(page.at, header).table("SomaScan ADAT")
    marking.describe_columns(table, (each for each in about_aptamers if each is not ids), indent)
    _finish(table, range(indent + 1))
    if field := find_field(table.columns.fields, "Type"):
        types = enumerate(table.columns.fields[field])
        others = (column for column, type in types if (type or "").lower() != "protein")
        marking.leave_out(table.columns, others, _NOT_PROTEINS)
    marking.note_dropped(table, table.columns, [_NOT_PROTEINS])
    return table


def _damaged(cause: str) -> InputError:
    return InputError(f"This ADAT file {cause}: it may be cut short. Get it again.")


def _read_frame(page: Page, options: InputOptions) -> Table | None:
    others = [at for at, name in enumerate(page.header) if not matches(r"seq \d+ \d+", name)]
    if 2 * len(others) > len(page.header):
        return None
    table = page.table("SomaScan table")
    _finish(table, others)
    return table


def _finish(table: Table, about_samples: range | list[int]) -> None:
    table.samples = table.rows
    for column in about_samples:
        if table.columns.kept[column]:
            table.set_aside(column, "describes the samples")
    if field := find_field(table.rows.fields, "SampleId"):
        name_rows(table, field)
    types = marking.sample_field(table, "SampleType")
    marking.mark_technical(table, types, "calibrator|qc|buffer|blank")
    marking.declare_kind(table, Kind.INTENSITIES)


ADAT = Custom(("header|adatid|tablebegin|coldata",), _read_adat)
FRAME = Custom(("seq", "slideid|subarray|rowcheck|hybcontrolnormscale"), _read_frame)
