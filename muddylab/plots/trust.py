"""Listeners' final answers against slip rate and class size."""

import pandas as pd
from matplotlib.figure import Figure

from muddylab.plots.style import label, line, panels, ticks_at


def draw_trust(table: pd.DataFrame) -> Figure:
    children, slip = table["children"].iloc[0], table["slip"].iloc[0]
    figure, axes = panels("Child 1's final answer among classmates who slip", columns=3, rows=2)
    cuts = [
        ("slip", table[table["children"] == children], f"{children} children"),
        ("children", table[table["slip"] == slip], f"slip {slip:g}"),
    ]
    places = iter(axes)
    for x, rows, fixed in cuts:
        for final in "right", "wrong", "unknown":
            panel = next(places)
            for index, (name, own) in enumerate(rows.groupby("listener", sort=False)):
                own = own.sort_values(x)
                band = own[f"{final}_low"], own[f"{final}_high"]
                line(panel, index, own[x], own[final], name, band)
            ticks_at(panel, rows[x])
            label(panel, x, "share of games", f"{final.capitalize()}, {fixed}", percent=True)
    return figure
