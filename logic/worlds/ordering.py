"""An order of a story's declarations in which its decision diagrams stay small.

At each level, a diagram must remember the variables above that still bear on some variable below.
Its width doubles with each of them, so the order keeps few such variables open at a time.
"""

import numpy as np

from logic.answers import Array
from logic.formulas.statements import Sees
from logic.formulas.tree import Formula, Variable
from logic.story import Story

_STARTS = 8
"""How many first variables are tried for each group of linked ones."""


def good_order(story: Story) -> list[int]:
    """The numbers of the declarations, from the top of a diagram to the bottom."""
    linked = _links(story)
    by_links = linked.sum(axis=1).argsort(kind="stable").tolist()
    groups, left = [], set(by_links)
    for first in by_links:
        if first in left:
            group = set(_walk(linked, first)[1])
            starts = [number for number in by_links if number in group][:_STARTS]
            groups.append(min(_walk(linked, start) for start in starts)[1])
            left -= group
    # Measured on random graphs: the largest group does best at the bottom, and walked upwards.
    return [number for group in sorted(groups, key=len) for number in reversed(group)]


def _walk(linked: Array, start: int) -> tuple[int, list[int]]:
    """Order all that is linked to `start`, always taking next what leaves the fewest open.

    Returns the order's cost, which is about the size of a diagram, and the order.
    """
    placed, unplaced_links = np.zeros(len(linked), bool), linked.sum(axis=1)
    last_touched = np.zeros(len(linked), int)
    cost, order = 0, [start]
    while True:
        placed[order[-1]] = True
        unplaced_links -= linked[order[-1]]
        last_touched[linked[order[-1]]] = len(order)
        cost += 2 ** int((placed & (unplaced_links > 0)).sum())
        choices = np.flatnonzero(~placed & (last_touched > 0))
        if not len(choices):
            return cost, order
        closes = linked[placed & (unplaced_links == 1)][:, choices].sum(axis=0)
        opens = (unplaced_links[choices] > 0) - closes
        best = np.lexsort((-last_touched[choices], unplaced_links[choices], opens))[0]
        order.append(int(choices[best]))


def _links(story: Story) -> Array:
    """(declarations, declarations): which of them bear on each other."""
    home = story.homes
    size = len(story.declarations)

    def used_in(formula: Formula) -> list[int]:
        return [home[part.index] for part in formula.walk() if isinstance(part, Variable)]

    seen = np.zeros((len(story.agents), size), bool)
    linked = np.zeros((size, size), bool)
    for statement, _ in story.steps:
        if isinstance(statement, Sees):
            plain = [home[one.index] for one in statement.shown if isinstance(one, Variable)]
            seen[np.ix_(statement.who.among(len(seen)), plain)] = True
            for formula in statement.shown:
                if not isinstance(formula, Variable) and len(used := used_in(formula)) <= size // 2:
                    linked[np.ix_(used, used)] = True
    for seat, row in enumerate(seen):
        # What an agent can work out depends on the few things it cannot see, or the few it can.
        few = np.flatnonzero(row if 2 * row.sum() < size else ~row).tolist()
        asked = [n for formula in story.questions.get(seat, ()) for n in used_in(formula)]
        linked[np.ix_(asked if len(asked) == 1 else few, few)] = True
    return (linked | linked.T) & ~np.eye(size, dtype=bool)
