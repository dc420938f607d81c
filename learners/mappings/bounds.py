"""The mapping for any announcement that bounds the number of muddy children."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from learners.lessons import Situations, Syllabus
from learners.mappings.base import Mapping, columns
from logic.answers import NO, UNKNOWN, YES, Batch
from logic.errors import BadInput
from logic.puzzle import Puzzle
from logic.view import View


class Bounds(NamedTuple):
    """How many children all know to be muddy, and whether another has said yes, or no."""

    at_least: Batch
    at_most: Batch
    claim: Batch
    denial: Batch


class BoundsMapping(Mapping):
    """Muddy children seen, and the four numbers of `Bounds`: five inputs in a class of any size.

    A round in which nobody decides moves each announced bound inwards by one. That is the paper's
    Table 2, from both sides. The network has to find out how the bounds compare with what it sees.
    """

    fits_every_size = True

    def check(self, puzzle: Puzzle) -> None:
        if announced_bounds(puzzle) is None:
            raise BadInput(
                "The bounds mapping fits only children who all see and hear each other, with no "
                'turns, and an announcement such as "at least 2 and at most 5". '
                "Use the history mapping."
            )

    def start(self, view: View) -> Bounds:
        fewest, most = announced_bounds(view.puzzle) or (0, view.puzzle.children)
        return Bounds(view.full(fewest), view.full(most), view.full(False), view.full(False))

    def remember(self, view: View, memory: Bounds) -> Bounds:
        silence = view.heard.quiet & (view.heard.denials == 0)
        # "At least 0" and "at most everyone" tell nobody anything, so silence does not move them.
        return Bounds(
            memory.at_least + (silence & (memory.at_least > 0)),
            memory.at_most - (silence & (memory.at_most < view.puzzle.children)),
            view.another_claims,
            view.another_denies,
        )

    def inputs(self, view: View, memory: Bounds) -> Batch:
        return columns(view, view.seen, *memory)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        return ["seen", *Bounds._fields]

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        if not self.built_in:
            return super().syllabi(puzzle)
        self.check(puzzle)
        return [_syllabus(puzzle.children, announced_bounds(puzzle))] * puzzle.children


def announced_bounds(puzzle: Puzzle) -> tuple[int, int] | None:
    """The fewest and the most that may be muddy, if that is all there is to the puzzle."""
    if not puzzle.symmetric:
        return None
    counts = np.flatnonzero(puzzle.allowed)
    fewest, most = int(counts[0]), int(counts[-1])
    return (fewest, most) if len(counts) == most - fewest + 1 else None


@lru_cache(maxsize=2)
def _syllabus(children: int, bounds: tuple[int, int]) -> Syllabus:
    """The situations of correct play. The last round comes first: with the bounds close
    together, it has the fewest and the simplest."""
    (at_least, at_most), parts = bounds, []
    lower_moves, upper_moves = at_least > 0, at_most < children
    while at_least <= at_most:
        seen = np.arange(max(at_least - 1, 0), min(at_most, children - 1) + 1)
        answers = np.select([seen < at_least, seen == at_most], [YES, NO], UNKNOWN)
        parts.append(np.broadcast_arrays(seen, at_least, at_most, 0, 0, answers))
        # Where only the muddy or only the clean have decided, the others follow a round later.
        if lower_moves and at_least < at_most:
            parts.append(np.broadcast_arrays([at_least], at_least, at_most, 1, 0, NO))
        if upper_moves and at_least < at_most:
            parts.append(np.broadcast_arrays([at_most - 1], at_least, at_most, 0, 1, YES))
        if not (lower_moves or upper_moves):
            break
        at_least, at_most = at_least + lower_moves, at_most - upper_moves
    rows = np.concatenate([np.column_stack(part).astype(np.int16) for part in parts[::-1]])
    situations = Situations(rows[:, :-1].astype(float), rows[:, -1:].astype(np.int8))
    return Syllabus(situations, short_rule=True)
