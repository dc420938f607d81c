"""A few possible worlds as a graph, with an edge for each child who cannot tell two apart."""

from collections import Counter
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from logic.answers import Array
from logic.formulas.tree import Kind
from logic.knowledge import Knowledge
from logic.puzzle import Puzzle
from logic.world_text import written_world
from muddylab.web.faces import colour
from muddylab.web.markup import at, classes, join, picture, tag
from muddylab.web.outlook import Outlook
from muddylab.web.world_places import edges, places

_LETTER = 6.8
_BENDS = (0, 12, -12, 24, -24, 36)
"""For the edges of several agents between the same two worlds."""


class _Layout(NamedTuple):
    """What stays the same from round to round: each world, its place and how it is drawn."""

    rows: Array
    points: Array
    contents: list[Markup]
    box: tuple[float, float]
    width: float
    height: float


def world_graph(known: Outlook, drawn: Knowledge, lit: Array | None, width: int) -> Markup:
    """The `drawn` worlds, faint where they are no longer possible. `lit` has those to light up."""
    layout = _laid_out(drawn, width)
    rows, left = layout.rows, known.now.worlds()
    standing, imagined, bright = (_among(rows, some) for some in (left, known.imagined, lit))
    falling = standing & ~(known.later or known.now).is_possible(rows)
    real = _among(rows, None if known.real is None else known.real[None])
    nodes = []
    for index, (x, y) in enumerate(layout.points.tolist()):
        state = classes(
            "world",
            gone=not standing[index],
            falling=falling[index],
            real=real[index],
            imagined=imagined[index],
            lit=bright[index],
        )
        cut = _cut(layout.box) if falling[index] else None
        mark = _real_mark(layout.box) if real[index] else None
        nodes.append(tag("g", layout.contents[index], cut, mark, transform=at(x, y), class_=state))

    lines = []
    if len(left):
        ends = layout.points[(left[:, None] == rows).all(axis=2).argmax(axis=1)]
        lines = _edges(known, ends, layout)
    mine = f"--child:{colour(known.seat, known.puzzle.children)}"
    parts = [tag("g", lines), tag("g", nodes, style=mine)]
    return picture("worlds", layout.width, layout.height, "The possible worlds", parts)


def filled_dot(puzzle: Puzzle, rows: Array) -> str | None:
    """The value that a filled dot stands for in these worlds, if any is drawn."""
    if any(variable.kind is Kind.TRUTH for variable in puzzle.variables):
        return "true"
    return None if _as_truths(puzzle, rows) is None else puzzle.told.story.labels[rows.max()]


@lru_cache(maxsize=16)
def _laid_out(drawn: Knowledge, width: int) -> _Layout:
    rows, puzzle = drawn.worlds(), drawn.puzzle
    labels, truths = [_label(puzzle, row) for row in rows], _as_truths(puzzle, rows)
    longest = _LETTER * max(map(len, labels)) if truths is None else 11 * rows.shape[1]
    abreast = max(2, int(width // (longest + 26)))
    points, columns, layers = places(rows if truths is None else truths, drawn.classes(), abreast)
    if truths is None:
        box, insides = (longest + 10, 22.0), [tag("text", label) for label in labels]
    else:
        box, insides = _dots(truths, width / columns)
    width = max(width, ceil(columns * (box[0] + 3)))
    height = max(min(width * 0.62, layers * 90), layers * (box[1] + 18))
    contents = [
        join([tag("title", written_world(puzzle.describe(row))), _box(box, 0, "box"), inside])
        for row, inside in zip(rows, insides, strict=True)
    ]
    return _Layout(rows, points * (width, height), contents, box, width, height)


def _as_truths(puzzle: Puzzle, rows: Array) -> Array | None:
    """The worlds as rows of dots, if their variables all take the same two values."""
    if rows.dtype == bool:
        return rows
    named = all(variable.kind is Kind.LABEL for variable in puzzle.variables)
    return rows == rows.max() if named and len(np.unique(rows)) == 2 else None


def _label(puzzle: Puzzle, row: Array) -> str:
    values = puzzle.describe(row).values()
    words = ["○●"[one] if isinstance(one, bool) else str(one) for one in values]
    return (", " if all(word.isdigit() for word in words) else " ").join(words)


def _dots(truths: Array, room: float) -> tuple[tuple[float, float], list[Markup]]:
    """The size of a world with a dot for each truth, and each world's dots."""
    count = truths.shape[1]
    across = count if 8 * count + 10 <= room else ceil(count / 2)
    step, lines = min(17.0, max(6, (room * 0.86 - 3) / across)), ceil(count / across)
    radius, circles = step * 0.36, []
    for dot in range(count):
        x, y = (dot % across - (across - 1) / 2) * step, (dot // across - (lines - 1) / 2) * step
        circles.append(f"M{x:.1f} {y - radius:.1f}a{radius:.1f} {radius:.1f} 0 1 0 .1 0z")
    every = np.array(circles)
    insides = [
        tag("path", d="".join(every[~row]), class_="dots")
        + tag("path", d="".join(every[row]), class_="dots filled")
        for row in truths
    ]
    return (step * (across + 0.4), step * (lines + 0.6)), insides


def _among(rows: Array, some: Array | None) -> Array:
    if some is None:
        return np.zeros(len(rows), bool)
    return np.asarray((rows[:, None] == some).all(axis=2).any(axis=1))


def _box(size: tuple[float, float], margin: float, kind: str) -> Markup:
    width, height = size[0] + 2 * margin, size[1] + 2 * margin
    corner = {"x": -width / 2, "y": -height / 2}
    return tag("rect", width=width, height=height, rx=6 + margin, class_=kind, **corner)


def _real_mark(size: tuple[float, float]) -> Markup:
    return _box(size, 3.5, "ring") + tag("text", "real", y=size[1] / 2 + 12, class_="label")


def _cut(size: tuple[float, float]) -> Markup:
    across, down = size[0] / 2, size[1] / 2
    return tag("path", d=f"M{-across:.0f} {down:.0f}L{across:.0f} {-down:.0f}", class_="cut")


def _edges(known: Outlook, ends: Array, layout: _Layout) -> list[Markup]:
    """One path for each agent. An edge bends off another's, and round a third world in its way."""
    found = edges(known.now.classes())
    if not found:
        return []
    start, end = (ends[[edge[side] for edge in found]] for side in (1, 2))
    length = np.hypot(*(end - start).T)[:, None]
    along = (end - start) / length
    sideways = along[:, ::-1] * (-1, 1)
    offsets = layout.points - start[:, None]
    ahead, aside = ((offsets * way[:, None]).sum(axis=2) for way in (along, sideways))
    blocked = ((abs(aside) < 2) & (ahead > 1) & (ahead < length - 1)).any(axis=1)
    bends, taken = blocked * (abs(sideways) @ layout.box + 16), Counter[tuple[int, int]]()
    for index, (_, one, other) in enumerate(found):
        bends[index] += _BENDS[taken[one, other] % len(_BENDS)]
        taken[one, other] += 1
    curves = np.hstack([start, (start + end) / 2 + sideways * bends[:, None], end]).tolist()

    paths: dict[int, str] = {}
    for (seat, _, _), curve in zip(found, curves, strict=True):
        paths[seat] = paths.get(seat, "") + "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(
            *curve
        )
    return [
        tag(
            "path",
            d=path,
            stroke=colour(seat, known.puzzle.children),
            class_=classes("edge", mine=seat == known.seat),
        )
        for seat, path in paths.items()
    ]
