"""The agent-count experiment."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from muddylab.plots.style import COLOURS, label, line, log_y, panels, ticks_at


def draw_scale(summary: pd.DataFrame) -> Figure:
    about = summary.attrs
    figure, axes = panels("As the class grows", columns=2, rows=2)
    lessons, budget, rounds, transfer = axes
    study = dict(list(summary.groupby("study")))

    taught = study["lessons"][study["lessons"]["teacher"] != "play"]
    for index, ((mapping, teacher), rows) in enumerate(taught.groupby(["mapping", "teacher"])):
        _measure(
            lessons, index, rows[rows["verified"] == 1], "lessons_given", f"{mapping}, {teacher}"
        )
        short = rows.loc[rows["verified"] < 1, "children"].to_numpy(float)
        lessons.plot(short, [about["cap"] * 1.15**index] * len(short), "x", color=COLOURS[index])
    lessons.plot([], [], "kx", label=f"not reached in {about['cap']:,}")
    log_y(lessons)
    label(lessons, "children", "lessons a child", "Lessons needed to be verified")

    for index, (mapping, rows) in enumerate(study["budget"].groupby("mapping")):
        _measure(budget, 2 * index, rows, "solved", f"{mapping}: games solved")
        _measure(budget, 2 * index + 1, rows, "error", f"{mapping}: error")
    title = f"After {about['budget']} random lessons: low error hides failure"
    label(budget, "children", "share", title, percent=True)

    _measure(rounds, 0, study["rounds"], "rounds", "rounds")
    log_y(rounds)
    label(rounds, "children", "rounds a game", "Rounds taken by a tutored class")

    _measure(transfer, 0, study["transfer"], "solved", "games solved")
    _measure(transfer, 1, study["transfer"], "verified", "children still verified")
    label(transfer, "children", "share", "Count children tutored among 5", percent=True)
    for panel in axes:
        ticks_at(panel, summary["children"])
    return figure


def _measure(axes: Axes, index: int, rows: pd.DataFrame, measure: str, name: str) -> None:
    if measure in rows:
        rows = rows[rows[measure].notna()]
        band = rows[f"{measure}_low"], rows[f"{measure}_high"]
        line(axes, index, rows["children"].to_numpy(float), rows[measure], name, band)
