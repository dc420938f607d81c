"""Pictures for worlds that are too many to draw one by one."""

from itertools import groupby

import numpy as np
from markupsafe import Markup

from logic.answers import Array
from logic.formulas.tree import Bound, Formula, Operation
from logic.world_text import written_value
from muddylab.web.markup import classes, picture, tag
from muddylab.web.outlook import Outlook

MOST_PLOTTED = 10_000
MOST_LISTED = 12


def by_count(known: Outlook, formula: Formula | None) -> Markup:
    """Muddy children: a box for each run of numbers muddy whose worlds fare alike.

    A box is lit if the formula holds in any of its worlds.
    """
    assert known.real is not None
    (now, later), real = known.by_muddy, int(known.real.sum())

    def fate(muddy: int) -> tuple[str, bool, bool]:
        if muddy not in now:
            return "gone", muddy == real, False
        lit = formula and known.now.count(Operation("and", (formula, Bound("exactly", muddy))))
        return "possible" if muddy in later else "falling", muddy == real, bool(lit)

    boxes = []
    for (state, is_real, lit), run in groupby(range(known.puzzle.children + 1), fate):
        first, *others = run
        numbers = f"{first} to {others[-1]}" if others else first
        words = "ruled out" if state == "gone" else state
        boxes.append(
            tag(
                "li",
                tag("b", f"{numbers} muddy"),
                tag("span", f"{words}, and the real number" if is_real else words),
                class_=classes("run", state, real=is_real, lit=lit),
            )
        )
    return tag("ul", boxes, class_="runs")


def plotted(known: Outlook, first: Array, lit: Array | None, width: int) -> Markup:
    """Two numbers: a point for each world, pale where it has been ruled out."""
    height, left, bottom = round(width * 0.62), 40, 34
    low, high = first.min(axis=0), first.max(axis=0)
    # The variable with the wider range goes across.
    order = np.argsort(low - high, kind="stable")
    span = np.array([width - left - 14, -(height - bottom - 14)]) / np.maximum(high - low, 1)[order]

    def points(rows: Array | None, kind: str) -> Markup | None:
        if rows is None:
            return None
        places = (rows - low)[:, order] * span + (left + 5, height - bottom - 5)
        return tag(
            "path", d="".join(f"M{x:.1f} {y:.1f}h0" for x, y in places.tolist()), class_=kind
        )

    parts = [
        tag("path", d=f"M{left} 4V{height - bottom}H{width - 4}", class_="axis"),
        points(first, "points gone"),
        points(known.now.worlds(), "points"),
        points(lit, "points lit"),
        points(None if known.real is None else known.real[None], "points real"),
    ]
    across, up = order
    names = [variable.name for variable in known.puzzle.variables]
    for text, x in (low[across], left + 5), (names[across], width / 2), (high[across], width - 12):
        parts.append(tag("text", text, x=x, y=height - bottom + 14, class_="note"))
    for text, y in (low[up], height - bottom - 5), (names[up], height / 2 - 15), (high[up], 9):
        parts.append(tag("text", text, x=left - 7, y=y, class_="note input"))
    return picture("worlds chart", width, height, "The possible worlds", parts)


def first_few(known: Outlook) -> Markup:
    """Any other worlds: the first few, as a table."""
    worlds = [known.puzzle.describe(row) for row in known.now.worlds(most=MOST_LISTED)]
    names = [tag("th", variable.name) for variable in known.puzzle.variables]
    rows = [
        tag("tr", [tag("td", written_value(one)) for one in world.values()]) for world in worlds
    ]
    return tag("div", tag("table", tag("tr", names), rows, class_="listing"), class_="grows")
