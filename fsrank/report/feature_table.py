"""The table of every feature: its first rows as text, and all of it packed for the script."""

import base64
import gzip
import json
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.analysis.study import Analysis
from fsrank.report.labels import FDR
from fsrank.report.page import DASH
from fsrank.report.style import PALETTE
from fsrank.report.values import Values

ROWS_SHOWN = 15
MOST_ROWS = 100_000
"""Of a wider study, the page has the features with the smallest p-values."""
ROOM = 6_000_000
"""Bytes for the table and its plots. With the figures, and as text, that is under 10 MB."""
_GAP = 255
"""A value is one byte: its place from 0 to 254 in its feature's range, or this."""
_QUARTILES = np.linspace(0, 1, 5)


def feature_section(analysis: Analysis, values: Values) -> dict[str, Any]:
    every = analysis.features.with_row_index("column")
    table = every.lazy().sort("p", "column", nulls_last=True).head(MOST_ROWS).collect()
    problem, X = analysis.problem, values.of(table["column"].to_numpy())
    least, greatest = np.fmin.reduce(X), np.fmax.reduce(X)
    X -= least
    X *= (_GAP - 1) / np.where(greatest - least > 1e-300, greatest - least, np.inf)
    levels = np.nan_to_num(np.rint(X, out=X), copy=False, nan=_GAP).astype(np.uint8).T
    columns = table.select(
        pl.col("^(feature|symbol)$"),
        pl.col("effect", "low", "high", "p", "fdr").round_sig_figs(3),
        share=pl.col("selection_share").round(2),
        least=_rounded(least, greatest - least),
        greatest=_rounded(greatest, greatest - least),
    )
    about = {
        "samples": problem.samples,
        "groups": problem.y.tolist(),
        "names": problem.outcome.names,
    }
    about |= {
        "colours": PALETTE,
        "values": values.description,
        "is_whole": table.height == every.height,
    }
    text = f"[{json.dumps(about)},{columns.select(pl.all().implode()).write_json()}]"
    packed = gzip.compress(text.encode(), compresslevel=2, mtime=0)
    points, boxes = _within(ROOM - len(packed), levels, problem.y)
    return {
        "table": _as_text(packed),
        "points": _as_text(points.tobytes()),
        "boxes": _as_text(boxes.tobytes()),
        "has_symbols": "symbol" in table.columns,
        "rows": [_row(row) for row in columns.head(ROWS_SHOWN).iter_rows(named=True)],
        "n_found": int((every["fdr"] <= FDR).sum()),
        "n_tested": every["p"].count(),
        "n_listed": table.height if table.height < every.height else None,
    }


def _rounded(values: Floats, spreads: Floats) -> pl.Series:
    """With no more digits than a plot can show, since digits take room."""
    digits = 4 if np.all(~(np.abs(values) > 20 * spreads) | (spreads == 0)) else 7
    return pl.Series(values, nan_to_null=True).round_sig_figs(digits)


def _within(room: int, levels: np.ndarray, groups: Integers) -> tuple[np.ndarray, np.ndarray]:
    """Every sample's level for the first features, and each group's quartiles for the rest."""
    (n_features, n_samples), box_size = levels.shape, len(_QUARTILES) * (groups.max() + 1)
    room = max(room, 100 * n_samples)
    if levels.size <= room or box_size >= n_samples:
        return levels[: room // n_samples], levels[:0]
    n_points = max((room - n_features * box_size) // (n_samples - box_size), room // 4 // n_samples)
    rest = levels[n_points:][: (room - n_points * n_samples) // box_size]
    boxes = []
    for group in range(groups.max() + 1):
        ordered = np.sort(rest[:, groups == group], axis=1, kind="stable")
        last = np.maximum((ordered < _GAP).sum(axis=1, keepdims=True) - 1, 0)
        boxes.append(np.take_along_axis(ordered, np.rint(last * _QUARTILES).astype(int), axis=1))
    return levels[:n_points], np.hstack(boxes)


def _as_text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _row(row: dict[str, Any]) -> list[str]:
    names = [row["feature"], *([row["symbol"] or DASH] if "symbol" in row else [])]
    effect, low, high, p, fdr = (
        DASH if row[name] is None else f"{row[name]:.3g}"
        for name in ("effect", "low", "high", "p", "fdr")
    )
    return [*names, effect, f"{low} to {high}", p, fdr, f"{row['share']:.0%}"]
