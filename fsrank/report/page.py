"""Fill a template into one self-contained HTML page. Every value is escaped."""

import base64
import hashlib
import html
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
from jinja2.filters import do_mark_safe

import fsrank
from fsrank.errors import counted
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.protocols import METRIC_WORDS
from fsrank.report.labels import METRICS, MODELS

DASH = "\N{EN DASH}"
_CODE = re.compile(r"`(fsrank[ a-z]*)`|(?<!\S)(--[a-z][a-z-]*)")
UNBROKEN = 22
"""A cell of up to this many characters stays on one line."""


class Table(NamedTuple):
    """As a page shows it: headers in words, and a first cell that names its row."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]

    @property
    def width(self) -> int:
        """About how many characters it takes, with its headers wrapped."""
        longest = [max(map(len, header.split()), default=0) for header in self.headers]
        for row in self.rows:
            lengths = (min(len(cell(value)), UNBROKEN) for value in row)
            longest = list(map(max, longest, lengths, strict=True))
        return sum(longest) + 2 * len(longest)


def figure_table(title: str, rows: Mapping[str, Mapping[str, Interval | float]]) -> Table:
    """A column for each metric that any of the rows has."""
    metrics = [name for name in METRICS if any(name in figures for figures in rows.values())]
    cells = [(name, *map(figures.get, metrics)) for name, figures in rows.items()]
    return Table((title, *(METRICS[name] for name in metrics)), cells)


def digits_for(assessment: Any) -> int:
    """Decimals that show an error in the outcome's own units, however small those are."""
    error = getattr(assessment, "other_figures", {}).get("mae")
    return max(2 - math.floor(math.log10(error.estimate or 1)), 0) if error else 2


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def cell(value: Any, digits: int = 2) -> str:
    if isinstance(value, Interval):
        estimate, low, high = (cell(each, digits) for each in value)
        return estimate if value.low is None else f"{estimate} ({low} to {high})"
    if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
        return DASH
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:z.{digits}f}" if isinstance(value, float) else str(value)


def with_code(text: str) -> str:
    """A sentence that was written for a terminal, with its commands and options set as code."""
    return do_mark_safe(_CODE.sub(r"<code>\1\2</code>", html.escape(text)))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fsrank.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (files("fsrank.report") / "templates" / "features.js").read_text("utf-8")
    environment.filters |= {
        "svg_uri": _svg_uri,
        "cell": cell,
        "counted": counted,
        "with_code": with_code,
    }
    environment.globals |= {
        "version": fsrank.__version__,
        "models": MODELS,
        "metrics": METRIC_WORDS,
        "unbroken": UNBROKEN,
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return environment


def _svg_uri(svg: bytes) -> str:
    """Shown as an image, an SVG can run no script, and its ids cannot clash with another's."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
