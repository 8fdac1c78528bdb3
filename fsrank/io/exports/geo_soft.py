"""A GEO DataSet (GDS) in SOFT form, plain or full.

Each ^SUBSET names a group of samples and the variable that it belongs to, such as disease state.
The table stands between !dataset_table_begin and !dataset_table_end, with a GSM column for each
sample. The IDENTIFIER of a control probe is --Control.
"""

import re

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports.declarations import Custom, Flag, Layer
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

_LINE = re.compile(r'[\s"]*[!^](\w+)\s*=?(.*)', re.DOTALL)
_TABLE = Wide(
    name="GEO SOFT dataset",
    signs=(),
    ids=("ID_REF",),
    layers=(Layer("values", kind=None),),
    annotation=r"(?!GSM\d+$).*",
    flags=(Flag("control probes", ("IDENTIFIER",), "--control"),),
)


def _read(page: Page, options: InputOptions) -> Table | None:
    if not any(cell.lstrip().startswith("^") for cell in page.header):
        return None
    subsets, start = _subsets(page)
    if (table := _TABLE.read(page.headed_by(start), options)) is None:
        return None
    table.is_guessed = False
    if not any(name.lower() == "!dataset_table_end" for name in reversed(table.rows.names or [])):
        raise _cut_short("!dataset_table_end")
    samples = [name.upper() for name in table.columns.names or ()]
    variables: dict[str, dict[str, list[str]]] = {}
    for subset in subsets:
        groups = variables.setdefault(subset.get("type", "subset"), {})
        for sample in re.findall(r"GSM\d+", subset.get("sample_id", "").upper()):
            groups.setdefault(sample, []).append(subset.get("description", ""))
    for variable, groups in variables.items():
        texts = ["; ".join(groups.get(sample, ())) or None for sample in samples]
        table.columns.add_field(variable, texts)
    return table


def _subsets(page: Page) -> tuple[list[dict[str, str]], int]:
    """What each subset says, and the line of the table's header."""
    subsets: list[dict[str, str]] = []
    has_begun = False
    for at, line in enumerate(page.lines()):
        if has_begun and re.search(r"\w", line):
            return subsets, at
        if found := _LINE.match(line):
            key, value = found[1].lower(), found[2].strip(' \t\n,;"')
            has_begun = key == "dataset_table_begin"
            if key == "subset":
                subsets.append({})
            elif subsets and key.startswith("subset_"):
                subsets[-1][key.removeprefix("subset_")] = value
    raise _cut_short("table")


def _cut_short(part: str) -> InputError:
    return InputError(f"This GEO SOFT dataset has no {part}: it is cut short. Get it again.")


DATASET = Custom(("datasetgds",), _read)
