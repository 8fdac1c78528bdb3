"""Fill a template into one self-contained HTML page. Every value is escaped."""

import base64
import math
from typing import Any

import jinja2

import fsrank


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fsrank.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"svg_uri": _svg_uri, "cell": _cell}
    environment.globals["version"] = fsrank.__version__
    return environment.get_template(template).render(values)


def _svg_uri(svg: bytes) -> str:
    """Shown as an image, an SVG can run no script, and its ids cannot clash with another's."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _cell(value: Any, digits: int = 3) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "\N{EN DASH}"
    return f"{value:.{digits}f}" if isinstance(value, float) else str(value)
