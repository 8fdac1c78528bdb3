"""How every figure looks, and how it becomes SVG or PNG. Nothing here touches pyplot."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours stay apart under colour blindness. Their yellow is too faint on white.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, VERMILION, INK = "#56B4E9", "#D55E00", "#1F2933"
GREY, FAINT = "#7B8794", "#E4E7EB"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, INK, GREY)
MARKERS = "os^Dv<P"
WIDTH = 5.2
"""In inches. It stays legible on a phone."""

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
    "legend.fontsize": 9,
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
    if matplotlib.rcParams["svg.hashsalt"] == _SETTINGS["svg.hashsalt"]:
        yield  # within it already, and resetting every setting is slow
        return
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        # In SVG the browser supplies the glyphs that matplotlib's own font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


class NotebookFigure(Figure):
    """A notebook shows it whether or not pyplot has been imported."""

    def _repr_png_(self) -> bytes:
        return _saved(self, format="png", dpi=110)


def blank_figure(height: float) -> Figure:
    return NotebookFigure(figsize=(WIDTH, height), layout="constrained")


def new_figure(height: float = 3.6) -> tuple[Figure, Axes]:
    figure = blank_figure(height)
    return figure, figure.add_subplot()


def new_canvas(height: float) -> tuple[Figure, Axes]:
    """Bare axes that fill the figure, in inches from its bottom left corner."""
    figure = NotebookFigure(figsize=(WIDTH, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, height))
    axes.set_axis_off()
    return figure, axes


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """Above the axes, where it hides nothing. The figure grows to make room."""
    columns = max(1, min(len(labels), 64 // (max(map(len, labels)) + 7)))
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(labels) / columns))
    figure.legend(handles, labels, loc="outside upper center", ncols=columns)


def as_svg(figure: Figure) -> bytes:
    return _saved(figure, format="svg", dpi=150, metadata={"Date": None, "Creator": None})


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
