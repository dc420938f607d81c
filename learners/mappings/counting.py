"""The mappings that are given `at_least`: the paper's own, and the count."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from learners.lessons import Situations, Syllabus
from learners.mappings.base import Mapping, columns
from logic import chance
from logic.answers import Array
from logic.errors import BadInput
from logic.mind import Memory, require_classic
from logic.puzzle import Puzzle, unpack
from logic.rules import rule
from logic.view import View

PAPER_LISTED_UP_TO = 16
PAPER_UP_TO = 200
_TOO_MANY = (
    f"Past {PAPER_LISTED_UP_TO} children the paper mapping has too many situations to tutor or "
    "verify. Use the count mapping, or the random teacher."
)


class CountMapping(Mapping):
    """Muddy children seen, `at_least` and `claim`: three inputs in a class of any size."""

    fits_every_size = True

    def inputs(self, view: View, memory: Memory) -> Array:
        return columns(view, view.seen, memory.at_least, memory.claim)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        return ["seen", "at_least", "claim"]

    def check(self, puzzle: Puzzle) -> None:
        require_classic(puzzle, "The count mapping", "the history mapping")

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        if not self.built_in:
            return super().syllabi(puzzle)
        return [_count_syllabus(puzzle.children)] * puzzle.children


class PaperMapping(Mapping):
    """Each other child's forehead, `at_least` and `claim`."""

    def inputs(self, view: View, memory: Memory) -> Array:
        return columns(view, view.others(view.foreheads), memory.at_least, memory.claim)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        foreheads = [f"{other + 1} muddy" for other in range(puzzle.children) if other != seat]
        return [*foreheads, "at_least", "claim"]

    def check(self, puzzle: Puzzle) -> None:
        require_classic(puzzle, "The paper mapping", "the history mapping")
        if puzzle.children > PAPER_UP_TO:
            raise BadInput(
                f"The paper mapping takes at most {PAPER_UP_TO} children. Use the count mapping."
            )

    def check_listed(self, puzzle: Puzzle) -> None:
        if puzzle.children > PAPER_LISTED_UP_TO:
            raise BadInput(_TOO_MANY)

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        if not self.built_in:
            return super().syllabi(puzzle)
        return [_paper_syllabus(puzzle.children)] * puzzle.children


def _situations_per_sight(seen: Array) -> Array:
    """One for each round from 1 to seen + 1 and, if the child sees any mud, one after a claim."""
    return np.where(seen > 0, seen + 2, 1)


def _situations(sights: Array, seen: Array, place: Array) -> Situations:
    """The situation at each place in its sight's list. The last follows a claim in round `seen`."""
    claim = place > seen
    at_least = np.where(claim, seen, place + 1)
    answers = rule(seen, at_least, claim).astype(np.int8)
    return Situations(np.column_stack([sights, at_least, claim]).astype(float), answers[:, None])


def _listed(sights: Array, seen: Array) -> Syllabus:
    counts = _situations_per_sight(seen)
    sight = np.arange(len(seen)).repeat(counts)
    place = np.arange(len(sight)) - (counts.cumsum() - counts)[sight]
    return Syllabus(_situations(sights[sight], seen[sight], place))


@lru_cache(maxsize=2)
def _count_syllabus(children: int) -> Syllabus:
    return _listed(np.arange(children), np.arange(children))


@lru_cache(maxsize=2)
def _paper_syllabus(children: int) -> Syllabus:
    if children > PAPER_LISTED_UP_TO:
        return Syllabus(drawn=partial(_drawn_paper, children - 1), unlisted=_TOO_MANY)
    sights = unpack(np.arange(2 ** (children - 1)), children)[:, :-1]
    sights = sights[sights.sum(axis=1).argsort(kind="stable")]
    return _listed(sights, sights.sum(axis=1))


def _drawn_paper(others: int, keys: Array) -> Situations:
    weights = chance.log_choices(others) + np.log(_situations_per_sight(np.arange(others + 1)))
    seen = chance.weighted(weights, chance.uniform(keys, "seen"))
    place = (chance.uniform(keys, "moment") * _situations_per_sight(seen)).astype(int)
    return _situations(chance.subsets(keys, seen, others), seen, place)
