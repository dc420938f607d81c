"""Pictures for worlds that are too many to draw one by one."""

import numpy as np
from markupsafe import Markup

from logic.answers import Array
from logic.formulas.tree import Bound, Formula, Operation
from logic.world_text import written_value
from muddylab.web.markup import at, classes, picture, tag
from muddylab.web.outlook import Outlook

MOST_PLOTTED = 10_000
MOST_LISTED = 12


def by_count(known: Outlook, formula: Formula | None, width: int) -> Markup:
    """Muddy children: a box for each number muddy. It is lit if the formula can hold there."""
    assert known.real is not None
    (now, later), count = known.by_muddy, known.puzzle.children + 1
    lit = set()
    if formula is not None:
        both = {one: Operation("and", (formula, Bound("exactly", one))) for one in now}
        lit = {one for one in now if known.now.count(both[one])}
    across = min(count, max(8, int(np.sqrt(1.6 * count))))
    step = width / max(across, 10)
    left, down = (width - step * across) / 2, min(step, 30 if count > 80 else 44)
    boxes = []
    for muddy in range(count):
        state = classes(
            "world",
            gone=muddy not in now,
            falling=muddy in now and muddy not in later,
            real=muddy == known.real.sum(),
            lit=muddy in lit,
        )
        half, tall = step * 0.42, down * 0.38
        parts = [
            tag("rect", x=-half, y=-tall, width=2 * half, height=2 * tall, rx=5, class_="box"),
            tag("text", muddy, font_size=min(15.0, step * 0.42)),
        ]
        place = at(left + (muddy % across + 0.5) * step, (muddy // across + 0.5) * down)
        boxes.append(tag("g", parts, transform=place, class_=f"{state} count"))
    return picture("worlds", width, -(-count // across) * down, "Worlds by the number muddy", boxes)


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
