"""How every figure looks, and how it becomes SVG or PNG. Nothing here touches pyplot."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.rcsetup import cycler

Drawings = dict[str, Callable[[], Figure]]
"""By name, a function that draws each figure. Call it within `styled`."""

# Okabe and Ito's colours stay apart under colour blindness. Their yellow is too faint on white.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, VERMILION, INK = "#56B4E9", "#D55E00", "#1F2933"
GREY, FAINT = "#7B8794", "#E4E7EB"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, INK, GREY)
MARKERS = "os^Dv<P"
WIDTH = 5.2
"""In inches. It stays legible on a phone."""

_DPI = 200
_SETTINGS: dict = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 10,
    "grid.color": FAINT,
    "image.cmap": "cividis",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "fsrank",
    "text.color": INK,
    "text.hinting": "no_hinting",  # it takes a quarter of the drawing, and shows only at low dpi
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
        image = io.BytesIO()
        with styled():
            self.savefig(image, format="png", dpi=110)
        return image.getvalue()


def blank_figure(height: float) -> Figure:
    return NotebookFigure(figsize=(WIDTH, height), layout=_layout())


def _layout(top: float = 1) -> TightLayoutEngine:
    """It measures the labels once, where the constrained layout does so twice."""
    return TightLayoutEngine(pad=0.4, w_pad=1.5, rect=(0, 0, 1, top))


def new_figure(height: float = 3.6) -> tuple[Figure, Axes]:
    figure = blank_figure(height)
    return figure, figure.add_subplot()


def add_colour_bar(figure: Figure, shaded: ScalarMappable, label: str) -> None:
    figure.set_layout_engine("constrained")  # the quicker layout would cut off the bar's label
    figure.colorbar(shaded, label=label)


def new_canvas(height: float) -> tuple[Figure, Axes]:
    """Bare axes that fill the figure, in inches from its bottom left corner."""
    figure = NotebookFigure(figsize=(WIDTH, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, height))
    axes.set_axis_off()
    return figure, axes


def legend_columns(labels: Sequence[str]) -> int:
    return max(1, min(len(labels), 70 // (max(map(len, labels)) + 7)))


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """Above the axes, where it hides nothing. The figure grows to make room."""
    columns = legend_columns(labels)
    below = figure.get_figheight()
    figure.set_figheight(height := below + 0.1 + 0.19 * math.ceil(len(labels) / columns))
    figure.set_layout_engine(_layout(top=below / height))
    figure.legend(handles, labels, loc="upper center", ncols=columns, borderaxespad=0.1)


@styled()
def as_svg(figure: Figure) -> bytes:
    image = io.BytesIO()
    _lay_out(figure)
    figure.savefig(image, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return image.getvalue()


@styled()
def as_png(figure: Figure) -> bytes:
    """Call it before `as_svg`: the layout and the drawing then measure each text only once."""
    image = io.BytesIO()
    figure.set_dpi(_DPI)
    canvas = FigureCanvasAgg(figure)
    _lay_out(figure)
    canvas.print_png(image, pil_kwargs={"compress_level": 1})
    return image.getvalue()


def _lay_out(figure: Figure) -> None:
    """Once: `savefig` would do it for each format, with a dry run of the drawing."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
