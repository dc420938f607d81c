"""The paper's rule-input mapping functions: from a view and a memory to a network's inputs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from learners.experience import gather
from learners.lessons import Situations, Syllabus
from logic import chance
from logic.answers import Array, read
from logic.errors import BadInput, name_in
from logic.exact import ExactMind
from logic.mind import Memory, Mind, Remembering, require_classic
from logic.puzzle import Puzzle, unpack
from logic.rules import rule
from logic.transcript import distinct_rows
from logic.view import View, look

PAPER_DEFAULT_UP_TO = 10
PAPER_LISTED_UP_TO = 16
PAPER_UP_TO = 200
PLAYED_UP_TO = 14
"""The most children whose situations are found by playing every deal."""
_TOO_MANY = (
    f"Past {PAPER_LISTED_UP_TO} children the paper mapping has too many situations to tutor or "
    "verify. Use the count mapping, or the random teacher."
)


class Mapping(Remembering, ABC):
    """Turns what a child has to go on into numbers. A subclass need only write `inputs`."""

    expert: Mind = ExactMind()
    """The mind whose games give the situations, and whose answers label them."""

    @property
    def name(self) -> str:
        return name_in(MAPPINGS, self)

    def __eq__(self, other: object) -> bool:
        # So that lists of situations are found again for a mapping made anew.
        return other is self or (type(other) is type(self) and not vars(self) and not vars(other))

    def __hash__(self) -> int:
        return hash(type(self))

    @abstractmethod
    def inputs(self, view: View, memory: Any) -> Array:
        """(..., width) network inputs, over the view's batch axes."""

    def width(self, puzzle: Puzzle) -> int:
        """How many inputs there are."""
        view = look(puzzle, np.zeros(puzzle.children, bool), np.arange(1), 0, 0)
        return int(np.shape(self.inputs(view, self.start(view)))[-1])

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        """What each input means, for display."""
        return [f"input {index + 1}" for index in range(self.width(puzzle))]

    def check(self, puzzle: Puzzle) -> None:
        if puzzle.children > PLAYED_UP_TO:
            raise BadInput(
                f"Too many children: the {self.name} mapping can be taught to at most "
                f"{PLAYED_UP_TO}, not {puzzle.children:,}. Use the exact mind."
            )

    def check_listed(self, puzzle: Puzzle) -> None:
        """Raise `BadInput` if there are too many situations to tutor or verify."""

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        """Each child's situations: here, all that it meets when experts play every deal."""
        return _played_syllabi(self, puzzle)


@lru_cache(maxsize=1)
def _played_syllabi(mapping: Mapping, puzzle: Puzzle) -> list[Syllabus]:
    expert = mapping.expert

    def labelled(view: View, memory: Any) -> Array:
        return columns(view, mapping.inputs(view, memory), read(expert.output(view, memory)))

    met = gather(puzzle, [expert] * puzzle.children, mapping, labelled, puzzle.every_deal())
    syllabi = []
    for seat, experience in met.items():
        inputs, answers = experience.inputs[:, :-1].copy(), experience.inputs[:, -1:]
        if len(distinct_rows(inputs)[0]) < len(inputs):
            raise BadInput(
                f"The {mapping.name} mapping does not fit this puzzle: it gives child {seat + 1} "
                "the same inputs in situations that call for different answers."
            )
        syllabi.append(Syllabus(Situations(inputs, answers.astype(np.int8))))
    return syllabi


def columns(view: View, *parts: Any) -> Array:
    """Join inputs side by side: each part is a number for each child, or a row of them."""
    shape = np.shape(view.seen)
    rows = [np.asarray(p) if np.ndim(p) > len(shape) else np.asarray(p)[..., None] for p in parts]
    joined = np.empty((*shape, sum(row.shape[-1] for row in rows)))
    at = 0
    for row in rows:
        joined[..., at : at + row.shape[-1]] = row
        at += row.shape[-1]
    return joined


class CountMapping(Mapping):
    """Muddy children seen, `at_least` and `claim`: three inputs in a class of any size."""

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
        return [*_about_others("{} muddy", puzzle, seat), "at_least", "claim"]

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


class HistoryMapping(Mapping):
    """The foreheads seen, the round, and what each other child has said and when."""

    def inputs(self, view: View, memory: Any) -> Array:
        heard = view.heard
        said, since = view.others(heard.answers - 1), view.others(heard.since)
        return columns(view, view.others(view.foreheads), view.round, said, since)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        muddy, said, since = (
            _about_others(t, puzzle, seat) for t in ("{} muddy", "{} said", "{} since")
        )
        return [*muddy, "round", *said, *since]


MAPPINGS: dict[str, type[Mapping]] = {
    "paper": PaperMapping,
    "count": CountMapping,
    "history": HistoryMapping,
}


def default_mapping(puzzle: Puzzle) -> Mapping:
    if not puzzle.classic:
        return HistoryMapping()
    return PaperMapping() if puzzle.children <= PAPER_DEFAULT_UP_TO else CountMapping()


def _about_others(template: str, puzzle: Puzzle, seat: int) -> list[str]:
    return [template.format(other + 1) for other in range(puzzle.children) if other != seat]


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
