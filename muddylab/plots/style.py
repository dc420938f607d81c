"""The look that all figures share."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

# Okabe and Ito's colours. Markers differ too, so that lines can be told apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "os^Dv<>P"
DASHES = ("-", "--", "-.", ":")


class _Figure(Figure):
    """Shows in a notebook without pyplot, and keeps its text as text in a PDF or an SVG."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        # Many publishers refuse matplotlib's default, Type 3 fonts.
        with rc_context({"pdf.fonttype": 42, "svg.fonttype": "none"}):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=90)
        return picture.getvalue()


def panels(title: str, columns: int = 1, rows: int = 1) -> tuple[Figure, list[Axes]]:
    """A titled figure and its axes, in reading order."""
    figure = _Figure(
        figsize=(max(7, 4.7 * columns), 0.5 + 3.7 * rows), dpi=130, layout="constrained"
    )
    figure.suptitle(plain(title), fontweight="bold", wrap=True)
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for one in axes:
        one.spines[["top", "right"]].set_visible(False)
        one.grid(color="#e6e6e6")
        one.set_axisbelow(True)
    return figure, axes


def plain(text: object) -> str:
    """Text that matplotlib will show as it is, rather than as mathematics."""
    return str(text).replace("$", r"\$")


def line(axes: Axes, index: int, x: Any, y: Any, label: str, band: Any = None) -> None:
    """The index-th line of a panel, with a (low, high) band if given."""
    colour, dashes = COLOURS[index % len(COLOURS)], DASHES[(index + index // len(COLOURS)) % 4]
    marker = MARKERS[index % len(MARKERS)] if len(x) <= 30 else ""
    y = np.asarray(y, float)
    axes.plot(x, y, color=colour, linestyle=dashes, marker=marker, markersize=5, label=plain(label))
    if band is not None:
        low, high = (np.asarray(edge, float) for edge in band)
        axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)


def label(axes: Axes, x: str, y: str, title: str = "", percent: bool = False) -> None:
    """Name a panel's axes, and give it a legend if it has more than one line."""
    axes.set(xlabel=plain(x), ylabel=plain(y))
    axes.set_title(plain(title), fontsize=10.5)
    if percent:
        axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
        high = min(max(axes.get_ylim()[1], 0.01), 1.03)
        axes.set_ylim(-0.03 * high, high)
    if len(axes.get_legend_handles_labels()[0]) > 1:
        axes.legend(framealpha=0.85, edgecolor="none", fontsize=8.5)


def ticks_at(axes: Axes, values: Any, may_be_logarithmic: bool = True) -> None:
    """Mark these values on the x axis, on a log scale if they span more than twentyfold."""
    values = np.unique(np.asarray(values, float))
    if may_be_logarithmic and values[0] > 0 and values[-1] > 20 * values[0]:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    crowded = (
        axes.get_xscale() == "linear" and np.diff(values).min(initial=np.inf) < np.ptp(values) / 20
    )
    if len(values) <= 12 and not crowded:
        axes.set_xticks(values)
    elif axes.get_xscale() == "linear":
        axes.xaxis.set_major_locator(MaxNLocator(integer=bool((values % 1 == 0).all())))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))


def log_y(axes: Axes) -> None:
    axes.set_yscale("log", nonpositive="mask")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.yaxis.set_minor_locator(NullLocator())
