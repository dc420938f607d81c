"""The paper's claims, put to the test."""

import pandas as pd
from matplotlib.figure import Figure

from muddylab.plots.style import label, line, log_y, panels, ticks_at

_PANELS = {
    "size": ("children", "count", "1. Size of a network for Table 1"),
    "kept": (
        "rules taught so far",
        "earlier rules kept",
        "2. Adding rules one by one (5 children)",
    ),
    "guessed": ("children", "left-out rules guessed", "3. Guessing a rule never taught"),
    "background": ("random lessons", "error", "Starting from compiled rules (5 children)"),
}


def draw_claims(table: pd.DataFrame) -> Figure:
    figure, axes = panels("One general network against a unit for each rule", columns=2, rows=2)
    for panel, (study, names) in zip(axes, _PANELS.items(), strict=True):
        size = study == "size"
        rows = table[table["study"].isin(["hidden", "weights"] if size else [study])]
        if rows.empty:
            panel.set_visible(False)
            continue
        for index, ((what, arm), series) in enumerate(rows.groupby(["study", "arm"], sort=False)):
            name = f"{arm}: {what.replace('hidden', 'hidden units')}" if size else arm
            line(panel, index, series["x"], series["value"], name, (series["low"], series["high"]))
        if size:
            log_y(panel)
        ticks_at(panel, rows["x"])
        label(panel, *names, percent=not size)
    return figure
