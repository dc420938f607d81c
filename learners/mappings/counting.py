"""The mappings that are given `at_least`: the paper's own, and the count."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from learners.lessons import Situations, Syllabus
from learners.mappings.base import Mapping, about_others, columns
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
        return [_count_syllabus(puzzle.children)] * puzzle.children


class PaperMapping(Mapping):
    """Each other child's forehead, `at_least` and `claim`."""

    def inputs(self, view: View, memory: Memory) -> Array:
        return columns(view, view.others(view.foreheads), memory.at_least, memory.claim)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        return [*about_others("{} muddy", puzzle, seat), "at_least", "claim"]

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
        return [_paper_syllabus(puzzle.children)] * puzzle.children


def _moments(seen: Array) -> Array:
    """How many situations go with a sight: rounds 1 to seen + 1, and a claim if it sees any mud."""
    moments: Array = seen + 1 + (seen > 0)
    return moments


def _situations(sights: Array, seen: Array, moment: Array) -> Situations:
    """The situation at each moment, counted from 0. The last is the claim, made in round `seen`."""
    claim = moment > seen
    at_least = np.where(claim, seen, moment + 1)
    answers = rule(seen, at_least, claim).astype(np.int8)
    return Situations(np.column_stack([sights, at_least, claim]).astype(float), answers[:, None])


def _listed(sights: Array, seen: Array) -> Syllabus:
    moments = _moments(seen)
    sight = np.arange(len(seen)).repeat(moments)
    moment = np.arange(len(sight)) - (moments.cumsum() - moments)[sight]
    return Syllabus(_situations(sights[sight], seen[sight], moment))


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
    weights = chance.log_choices(others) + np.log(_moments(np.arange(others + 1)))
    seen = chance.weighted(weights, chance.uniform(keys, "seen"))
    moment = (chance.uniform(keys, "moment") * _moments(seen)).astype(int)
    return _situations(chance.subsets(keys, seen, others), seen, moment)
