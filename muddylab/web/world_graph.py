"""A few possible worlds as a graph, with an edge for each child who cannot tell two apart."""

from collections import Counter
from math import ceil, hypot

import numpy as np
from markupsafe import Markup

from logic.answers import Array
from logic.formulas.tree import Kind
from logic.knowledge import Knowledge
from logic.puzzle import Puzzle
from logic.world_text import written_world
from muddylab.web.faces import colour
from muddylab.web.markup import at, classes, picture, tag
from muddylab.web.outlook import Outlook
from muddylab.web.world_places import edges, places

_LETTER = 6.8


def world_graph(known: Outlook, drawn: Knowledge, lit: Array | None, width: int) -> Markup:
    """The `drawn` worlds, faint where they are no longer possible. `lit` has those to light up."""
    rows, puzzle = drawn.worlds(), known.puzzle
    labels = [_label(puzzle, row) for row in rows]
    truths = _as_truths(puzzle, rows)
    dotted = truths is not None
    longest = 11 * rows.shape[1] if dotted else _LETTER * max(map(len, labels))
    points, columns, layers = places(
        rows if truths is None else truths, drawn.classes(), max(2, int(width // (longest + 26)))
    )
    if dotted:
        size, dots = _dots(rows.shape[1], width / columns)
    else:
        size, dots = (longest + 10, 22.0), []
    width = max(width, ceil(columns * (size[0] + 3)))
    height = max(min(width * 0.62, layers * 90), layers * (size[1] + 18))
    points = points * (width, height)

    standing = known.now.is_possible(rows)
    falling = (
        standing & ~known.later.is_possible(rows) if known.later else np.zeros(len(rows), bool)
    )
    imagined, bright = _among(rows, known.imagined), _among(rows, lit)
    real = _among(rows, None if known.real is None else known.real[None])
    nodes = []
    for index, row in enumerate(rows):
        content = [
            tag("circle", cx=x, cy=y, r=radius, class_=classes("dot", on=on))
            for (x, y, radius), on in zip(
                dots, () if truths is None else truths[index], strict=True
            )
        ]
        state = classes(
            "world",
            gone=not standing[index],
            falling=falling[index],
            real=real[index],
            imagined=imagined[index],
            lit=bright[index],
        )
        parts = [
            tag("title", written_world(puzzle.describe(row))),
            _box(size, 3.5, "ring") if real[index] else None,
            tag("text", "real", y=size[1] / 2 + 12, class_="label") if real[index] else None,
            _box(size, 0, "box"),
            content or tag("text", labels[index]),
            _cut(size) if falling[index] else None,
        ]
        nodes.append(tag("g", parts, transform=at(*points[index]), class_=state))

    left = [int(_among(rows, world[None]).argmax()) for world in known.now.worlds()]
    lines = _edges(known, points[left], points, size) if left else []
    mine = f"--child:{colour(known.seat, puzzle.children)}"
    parts = [tag("g", lines), tag("g", nodes, style=mine)]
    return picture("worlds", width, height, "The possible worlds", parts)


def filled_dot(puzzle: Puzzle, rows: Array) -> str | None:
    """The value that a filled dot stands for in these worlds, if any is drawn."""
    if any(variable.kind is Kind.TRUTH for variable in puzzle.variables):
        return "true"
    return None if _as_truths(puzzle, rows) is None else puzzle.told.story.labels[rows.max()]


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


def _among(rows: Array, some: Array | None) -> Array:
    if some is None:
        return np.zeros(len(rows), bool)
    return np.asarray((rows[:, None] == some).all(axis=2).any(axis=1))


def _dots(count: int, room: float) -> tuple[tuple[float, float], list[tuple[float, float, float]]]:
    """The size of a world with a dot for each truth, and each dot's place and radius."""
    across = count if 8 * count + 10 <= room else ceil(count / 2)
    step, lines = min(17.0, (room - 9) / across), ceil(count / across)
    step = max(step, 6)
    dots = [
        (
            (dot % across - (across - 1) / 2) * step,
            (dot // across - (lines - 1) / 2) * step,
            step * 0.36,
        )
        for dot in range(count)
    ]
    return (across * step + step * 0.4, lines * step + step * 0.6), dots


def _box(size: tuple[float, float], margin: float, kind: str) -> Markup:
    width, height = size[0] + 2 * margin, size[1] + 2 * margin
    return tag(
        "rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=6 + margin, class_=kind
    )


def _cut(size: tuple[float, float]) -> Markup:
    across, down = size[0] / 2, size[1] / 2
    return tag("path", d=f"M{-across:.0f} {down:.0f}L{across:.0f} {-down:.0f}", class_="cut")


def _edges(known: Outlook, ends: Array, points: Array, size: tuple[float, float]) -> list[Markup]:
    """An edge bends if it would lie on another agent's, or pass through a third world."""
    lines, taken = [], Counter[tuple[int, int]]()
    for seat, one, other in edges(known.now.classes()):
        start, end = ends[one], ends[other]
        length = hypot(*(end - start))
        along = (end - start) / length
        sideways = np.array([-along[1], along[0]])
        ahead, aside = (points - start) @ along, (points - start) @ sideways
        blocked = ((abs(aside) < 2) & (ahead > 1) & (ahead < length - 1)).any()
        bend = (0, 12, -12, 24, -24, 36)[taken[one, other] % 6]
        if blocked:
            bend += abs(sideways) @ size + 16
        taken[one, other] += 1
        middle = (start + end) / 2 + sideways * bend
        lines.append(
            tag(
                "path",
                d="M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *middle, *end),
                stroke=colour(seat, known.puzzle.children),
                class_=classes("edge", mine=seat == known.seat),
            )
        )
    return lines
