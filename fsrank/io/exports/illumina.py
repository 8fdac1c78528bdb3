"""Illumina array tables with several columns for each sample, from GenomeStudio or GEO.

Beside a sample's methylation beta or expression value stands its detection p-value. A table of raw
methylation has its unmethylated and methylated signals instead (Signal_A and Signal_B), from which
Illumina's beta is M / (M + U + 100). No value is masked by its p-value.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, Layer, matches
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.table import Table

_OFFSET = 100
_UNIT = "(?: signal| intensit(?:y|ies))*"
_METHYLATED = f"(?:(?:signal )?meth(?:ylated)?{_UNIT}|signal B)"
_UNMETHYLATED = f"(?:(?:signal )?un meth(?:ylated)?{_UNIT}|signal A)"
_P_VALUE = r".*(?:detection(?: P.*|[-.]\d.*)?|det P(?:val.*)?|[\W_]P val(?:ue)?s?)"


def _either_way(quantity: str) -> tuple[str, str]:
    return f"{{}} {quantity}", f"{quantity} {{}}"


def _sample_of(quantity: str, heading: str) -> str | None:
    found = (matches(template, heading) for template in _either_way(quantity))
    return next((match["sample"] for match in found if match), None)


def _finish(table: Table, page: Page) -> None:
    columns = np.flatnonzero(table.columns.kept).tolist()
    if columns and _sample_of(_METHYLATED, page.header[columns[0]]):
        _compute_betas(table, page, columns)
    is_beta = np.array([_is_bounded(table.numbers(column)) for column in columns])
    if 2 * is_beta.sum() > len(columns):
        for column in np.array(columns)[~is_beta].tolist():
            table.set_aside(column, "annotation")
        table.format = "Illumina methylation"
        marking.declare_kind(table, Kind.LOG)


def _is_bounded(values: Floats) -> bool:
    return not values.size or bool(values.min() > -0.5 and values.max() < 1.5)


def _compute_betas(table: Table, page: Page, columns: list[int]) -> None:
    twins = defaultdict(list)
    for column, heading in enumerate(page.header):
        twins[_sample_of(_UNMETHYLATED, heading)].append(column)
    for column in columns:
        if not (twin := twins[table.columns.name(column)]):
            raise InputError(
                f"{page.header[column]!r} has no column of unmethylated signal, which its beta "
                "needs. Give both signals of each sample, or the betas."
            )
        methylated, unmethylated = (table.values[:, at].clip(0) for at in (column, twin.pop(0)))
        table.values[:, column] = methylated / (methylated + unmethylated + _OFFSET)
    table.notes.append(f"Computed each beta from the signals, as M / (M + U + {_OFFSET}).")


_TABLE = Wide(
    name="Illumina array",
    signs=(),
    ids=("ID_REF", "IlmnID", "TargetID", "Probe_ID", "ID", "CpG", "Name"),
    layers=(
        Layer("beta", "{} (?:AVG )?Beta(?: values?)?", None),
        Layer("signal", "{} AVG Signal", None),
        Layer("beta from signals", _either_way(_METHYLATED)[0], None),
        Layer("unmethylated signal", _either_way(_UNMETHYLATED)[0], None),
        Layer("values", kind=None),
    ),
    annotation="Index|Target ID|Probe ID( [AB])?|Array Address ID|Address [AB] ID|Genome Build"
    "|CHR(OMOSOME)?|MAPINFO|(Entrez )?Gene ID|GI|Probe Start|Coordinate.*|Symbol|Search Key",
    details=rf"{_P_VALUE}|.+\.Intensity"
    "|.+ (Avg )?NBEADS.*|.+ BEAD ST(DERR|DEV).*|.+ (NARRAYS|ARRAY STDEV|MIN Signal|MAX Signal)",
    finish=_finish,
)


def _read(page: Page, options: InputOptions) -> Table | None:
    n_p_values = sum(bool(matches(_P_VALUE, name)) for name in page.header)
    n_signals = sum(bool(_sample_of(_UNMETHYLATED, name)) for name in page.header)
    n_samples = max(n_p_values, n_signals)
    is_named = bool(marking.id_columns(page, _TABLE.ids[:4])) or any(
        matches(layer.heading, name) for name in page.header for layer in _TABLE.layers[:2]
    )
    # A few columns that are so named may belong to a table of another kind.
    most_columns = 12 * n_samples + 40 * (n_samples > 1) if is_named else 3 * n_samples + 3
    if n_samples < (1 if is_named else 2) or len(page.header) > most_columns:
        return None
    quantity_first = _either_way(_METHYLATED)[1]
    if n_signals and any(matches(quantity_first, name) for name in page.header):
        layers = (
            Layer("beta from signals", quantity_first, None),
            Layer("unmethylated signal", _either_way(_UNMETHYLATED)[1], None),
        )
        return replace(_TABLE, layers=layers).read(page, options)
    return _TABLE.read(page, options)


TABLE = Custom((".*(detection(p.*)?|detp(val.*)?|unmeth.*|signala)",), _read)
WITH_P_VALUES = Custom(("idref|ilmnid|targetid", ".*pval(ue)?s?"), _read)
