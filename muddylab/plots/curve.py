"""The learning curve."""

import pandas as pd
from matplotlib.figure import Figure

from logic.answers import WORDS
from muddylab.plots.style import label, line, panels

PAPER_POINTS = {1: 0.70, 40: 0.10}
"""The two figures that the paper states: lessons to error."""


def draw_curve(table: pd.DataFrame) -> Figure:
    about, lessons = table.attrs, table["lessons"]
    title = "Learning from random lessons"
    if "runs" in about:
        title += ": {children} children, {mapping} mapping, {runs} runs".format(**about)
    figure, (error, answers, games) = panels(title, columns=3)
    band = table["error_low"], table["error_high"]
    line(error, 0, lessons, table["error"], "all test situations (95% band)", band)
    line(error, 1, lessons, table["error_unseen"], "unseen situations only")
    if about.get("paper"):
        error.plot(
            *zip(*PAPER_POINTS.items(), strict=True), "k*", ms=11, label="stated in the paper"
        )
    label(error, "lessons", "error", "Situations answered wrongly", percent=True)
    for index, word in enumerate(WORDS):
        line(answers, index + 2, lessons, table[f"error_{word}"], f"should say {word}")
    label(answers, "lessons", "error", "By correct answer", percent=True)
    line(games, 0, lessons, table["solved"], "solved")
    label(games, "lessons", "games solved", "A class of such children", percent=True)
    return figure
