"""The agent-count experiment."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from muddylab.plots.names import arms_of
from muddylab.plots.style import COLOURS, label, line, log_y, panels, ticks_at


def draw_scale(summary: pd.DataFrame) -> Figure:
    about = summary.attrs
    figure, axes = panels("As the class grows", columns=2, rows=2)
    lessons, budget, rounds, transfer = axes

    cap = about.get("cap") or 2 * summary.get("lessons_given", summary["children"]).max()
    for index, (name, rows) in enumerate(arms_of(summary, "lessons").items()):
        rows = rows[rows["teacher"] != "play"]  # It gives no lessons.
        _measure(lessons, index, rows, "lessons_given", name)
        short = rows.loc[rows["verified"] < 1, "children"].to_numpy(float)
        colour = COLOURS[index % len(COLOURS)]
        lessons.plot(short, [cap * 1.15**index] * len(short), "x", color=colour)
    lessons.plot([], [], "kx", label="not reached")
    log_y(lessons)
    label(lessons, "children", "lessons a child", "Lessons needed to be verified")

    for index, (name, rows) in enumerate(arms_of(summary, "budget").items()):
        _measure(budget, 2 * index, rows, "solved", f"{name}: games solved")
        _measure(budget, 2 * index + 1, rows, "error", f"{name}: error")
    title = f"After {about.get('budget', 'a few')} random lessons"
    label(budget, "children", "share", title, percent=True)

    _measure(rounds, 0, summary[summary["study"] == "rounds"], "rounds", "rounds")
    log_y(rounds)
    label(rounds, "children", "rounds a game", "Rounds taken by a tutored class")

    for index, (name, rows) in enumerate(arms_of(summary, "transfer").items()):
        _measure(transfer, index, rows, "solved", name)
    label(transfer, "children", "games solved", "Children taught among 5", percent=True)
    for panel in axes:
        ticks_at(panel, summary["children"])
    return figure


def _measure(axes: Axes, index: int, rows: pd.DataFrame, measure: str, name: str) -> None:
    if measure in rows and rows[measure].notna().any():
        rows = rows[rows[measure].notna()]
        band = rows[f"{measure}_low"], rows[f"{measure}_high"]
        line(axes, index, rows["children"].to_numpy(float), rows[measure], name, band)
