"""Listeners' final answers against slip rate and class size, and among unlike classmates."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from muddylab.plots.style import COLOURS, MARKERS, label, line, panels, plain, ticks_at


def draw_trust(table: pd.DataFrame) -> Figure:
    listeners = list(table["listener"].unique())
    has_unreliable = table.get("unreliable", 0 * table["children"]) > 0
    alike, unlike = table[~has_unreliable], table[has_unreliable]
    children, slip = table["children"].iloc[0], table["slip"].iloc[0]
    cuts = [
        ("slip", alike[alike["children"] == children], f"{children} children"),
        ("children", alike[alike["slip"] == slip], f"slip {slip:g}"),
    ]
    cuts = [(x, rows, fixed) for x, rows, fixed in cuts if rows[x].nunique() > 1] or cuts[:1]
    cuts = [] if alike.empty else cuts
    classes = [rows for _, rows in unlike.groupby("unreliable")] if len(unlike) else []
    title = "Child 1's final answer among classmates who slip"
    figure, axes = panels(title, columns=3, rows=len(cuts) + -(-len(classes) // 3))
    places = iter(axes)
    for x, rows, fixed in cuts:
        for final in "right", "wrong", "unknown":
            panel = next(places)
            for name, own in rows.sort_values(x, kind="stable").groupby("listener", sort=False):
                band = own[f"{final}_low"], own[f"{final}_high"]
                line(panel, listeners.index(name), own[x], own[final], name, band)
            ticks_at(panel, rows[x])
            label(panel, x, "share of games", f"{final.capitalize()}, {fixed}", percent=True)
    for rows in classes:
        _errors_against_abstentions(next(places), rows, listeners)
    for unused in places:
        unused.set_visible(False)
    return figure


def _errors_against_abstentions(axes: Axes, rows: pd.DataFrame, listeners: list[str]) -> None:
    """The trusting listener goes in the title, since it would squeeze the others into a corner."""
    first = rows.iloc[0]
    title = (
        f"{first['unreliable']} of {first['children'] - 1} classmates at slip "
        f"{first['unreliable_slip']:g}, the rest at {first['slip']:g}"
    )
    for row in rows.to_dict("records"):
        if row["listener"] == "trusting":
            title += f"\n(trusting: {row['wrong']:.1%} wrong)"
            continue
        index = listeners.index(row["listener"]) % len(COLOURS)
        reach = {n: (row[f"{n}_high"] - row[f"{n}_low"]) / 2 for n in ("wrong", "unknown")}
        axes.errorbar(
            row["unknown"],
            row["wrong"],
            reach["wrong"],
            reach["unknown"],
            fmt=MARKERS[index],
            color=COLOURS[index],
            alpha=0.8,
            label=plain(row["listener"]),
        )
    axes.margins(0.15)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    label(axes, "unknown", "wrong", title, percent=True)
