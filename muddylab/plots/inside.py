"""A child's memory, round by round, against the true `at_least`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from muddylab.plots.style import COLOURS, label, panels

_PREDICTORS = {
    "seen": "number seen",
    "untrained": "untrained memory",
    "untrained_and_seen": "untrained memory\nand number seen",
    "memory": "memory",
    "memory_and_seen": "memory\nand number seen",
}


def draw_inside(table: pd.DataFrame) -> Figure:
    """The first child's memory after and before teaching, and how well all predict `at_least`."""
    fits, child = table.attrs.get("r_squared"), table["child"].min()
    title = f"Inside a memory that nobody labelled: {table['seen'].max() + 1} children"
    figure, axes = panels(title, columns=3 if fits else 2)
    own = table[table["child"] == child]
    shades = ScalarMappable(Normalize(0, table["seen"].max()), colormaps["viridis"])
    _memories(axes[0], own, "memory", shades, f"Child {child} (dots: when it should say yes)")
    _memories(axes[1], own, "untrained_memory", shades, f"Child {child} before any teaching")
    figure.colorbar(
        shades, ax=axes[1], label="muddy children seen", ticks=MaxNLocator(integer=True)
    )
    if fits:
        _fits(axes[2], fits)
    return figure


def _memories(axes: Axes, own: pd.DataFrame, column: str, shades: Any, title: str) -> None:
    # Longest first, so that the short games are not hidden under the long ones.
    for seen, game in reversed(list(own.groupby("seen"))):
        colour = shades.to_rgba(seen)
        axes.plot(game["at_least"], game[column], color=colour, marker="o", markevery=[-1])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    label(axes, "true at_least", "memory", title)


def _fits(axes: Axes, fits: dict[str, dict[str, float]]) -> None:
    middle, low, high = (
        np.array([fits[name][part] for name in _PREDICTORS])
        for part in ("median", "lowest", "highest")
    )
    colours = [COLOURS[0] if name.startswith("memory") else "#b5b5b5" for name in _PREDICTORS]
    axes.barh(list(_PREDICTORS.values()), middle, xerr=[middle - low, high - middle], color=colours)
    for place, value in enumerate(middle):
        axes.text(1.03, place, f"{value:.3f}", va="center")
    axes.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 6))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    label(
        axes,
        "R² (median and range over children)",
        "",
        "How well a line through each gives at_least",
    )
