"""How every figure looks, and how it becomes SVG or PNG. Nothing here touches pyplot."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours stay apart under colour blindness. Their yellow is too faint on white.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, VERMILION, INK = "#56B4E9", "#D55E00", "#1F2933"
GREY, FAINT = "#7B8794", "#E4E7EB"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, INK, GREY)

_SETTINGS: dict = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.size": 10,
    "grid.color": FAINT,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "fsrank",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw within this, as a `with` block or a decorator: a name such as `$x_1$` stays text."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        # In SVG the browser supplies the glyphs that matplotlib's own font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new_figure(width: float = 5.2, height: float = 3.6) -> tuple[Figure, Axes]:
    """In inches. The default width stays legible on a phone."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


def as_svg(figure: Figure) -> bytes:
    return _saved(figure, format="svg", metadata={"Date": None, "Creator": None})


def as_png(figure: Figure) -> bytes:
    return _saved(figure, format="png", dpi=200, pil_kwargs={"compress_level": 3})


@styled()
def _saved(figure: Figure, **options: Any) -> bytes:
    # Left to `savefig`, the layout is worked out for each format, with a dry run of the drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    image = io.BytesIO()
    figure.savefig(image, **options)
    return image.getvalue()
