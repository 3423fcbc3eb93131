"""What every figure shares: its colours, its notice, and how it becomes a file."""

import io
import warnings
from collections.abc import Callable

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

Drawing = Callable[[], Figure | None]
# Okabe and Ito's colours stay apart with any colour blindness; shapes tell them apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "o^sDvPX*<>ph"
GREY = "#BBBBBB"
_STYLE = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # Left to itself, each title measures its axes again.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 8,
}


def render(drawing: Drawing, notice: str | None) -> bytes | None:
    """A PNG that does not depend on the user's own settings for matplotlib."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The font lacks some scripts.
        if (figure := drawing()) is None:
            return None
        if notice:
            figure.supxlabel(notice, color=COLOURS[1], weight="bold")
        figure.tight_layout()
        figure.set_layout_engine(None)  # Else saving would draw everything twice.
        file = io.BytesIO()
        figure.savefig(file, format="png", metadata={"Software": None, "Comment": notice})
    return file.getvalue()


def panels(
    title: str, rows: int, columns: int, size: tuple[float, float], **options: object
) -> tuple[Figure, np.ndarray]:
    """`size` is one panel's, in inches. The axes come as rows by columns."""
    figure = Figure((max(7.5, columns * size[0]), rows * size[1] + 0.8))
    figure.suptitle(title, weight="bold", wrap=True)
    return figure, figure.subplots(rows, columns, squeeze=False, **options)  # type: ignore


def style(number: int) -> dict:
    """Of the points of one group."""
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def heat_map(
    axes: Axes, values: object, rows: list[str], colours: str, limits: tuple[float, float]
) -> AxesImage:
    """What is missing is grey, which is in neither of our colour scales."""
    scale = matplotlib.colormaps[colours].with_extremes(bad=GREY)
    image = axes.imshow(np.array(values, float), scale, aspect="auto", interpolation="nearest")
    image.set_clim(*limits)
    axes.set_yticks(range(len(rows)), rows, fontsize=7)
    return image


def colour_bar(axes: Axes, image: AxesImage, label: str) -> None:
    axes.figure.colorbar(image, cax=axes.inset_axes((1.015, 0, 0.02, 1)), label=label)


def boxes(axes: Axes, groups: dict[str, list[float]]) -> None:
    """Each box over its own points, so that a small group looks small."""
    for place, values in enumerate(groups.values(), 1):
        spread = np.random.default_rng(0).uniform(-0.15, 0.15, len(values))
        axes.plot(place + spread, values, ".", color=COLOURS[0], alpha=0.5, markersize=4)
    axes.boxplot(list(groups.values()), showfliers=False, medianprops={"color": COLOURS[1]})
    axes.set_xticks(range(1, len(groups) + 1), list(groups))
