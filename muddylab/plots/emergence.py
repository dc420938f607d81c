"""Generations of play against the number muddy."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from muddylab.plots.style import label, panels


def draw_emergence(table: pd.DataFrame) -> Figure:
    children = table.attrs.get("children", table["muddy_count"].max())
    figure, (axes,) = panels(f"The induction emerges from play: {children} children")
    grid = table.pivot_table(index="muddy_count", columns="generation", values="textbook")
    cells = axes.pcolormesh(
        grid.columns, grid.index, grid, shading="nearest", cmap="Blues", vmin=0, vmax=1, ec="#ddd"
    )
    figure.colorbar(cells, label="games played by the textbook", format=PercentFormatter(1))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    axes.grid(False)
    label(axes, "generation", "muddy children")
    return figure
