"""What every mapping does, and the situations that it finds by playing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from learners.estimators import check_learner
from learners.experience import gather, narrowed
from learners.lessons import Situations, Syllabus
from learners.mappings.by_count import situations_by_count
from learners.population import Population
from logic.answers import Array, read
from logic.errors import BadInput, name_in
from logic.exact import ExactMind
from logic.mind import Mind, Remembering
from logic.puzzle import Puzzle
from logic.transcript import distinct_rows
from logic.view import View, look

PLAYED_UP_TO = 14
"""The most children whose situations are found by playing every deal."""

_PROBE_GAMES = 2000
"""How many games are played twice, to see whether a user's mapping depends on chance."""

MAPPINGS: dict[str, type["Mapping"]] = {}
"""The mappings that can be asked for by name. `learners.mappings` enters the built-in ones."""


class Mapping(Remembering, ABC):
    """Turns what a child has to go on into numbers. A subclass need only write `inputs`.

    Example:
        >>> from muddylab import train
        >>> class Gap(Mapping):
        ...     def inputs(self, view, memory):
        ...         return columns(view, memory.at_least - view.seen, memory.claim)
        >>> train(4, mapping=Gap(), seed=0).verified
        True
    """

    expert: Mind = ExactMind()
    """The mind whose games give the situations, and whose answers label them."""

    outputs = 1
    """How many outputs a network has. The first is its answer."""

    recurrent = False
    """Whether a network's inputs depend on its own earlier outputs."""

    fits_every_size = False
    """Set this if the inputs are the same in number and meaning in a class of any size, and depend
    on how many children are muddy or have answered, never on which."""

    @property
    def name(self) -> str:
        return name_in(MAPPINGS, self)

    @property
    def built_in(self) -> bool:
        """Whether its code is muddylab's own, so that what is known of it holds and can be kept.

        A user's mapping, even a subclass of one of ours, may give any inputs and change at any
        time. Its situations are therefore found afresh whenever they are needed.
        """
        return type(self).__module__.startswith("learners.")

    def __eq__(self, other: object) -> bool:
        # So that lists of situations are found again for a mapping made anew.
        if other is self:
            return True
        return self.built_in and type(other) is type(self) and not vars(self) and not vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    @abstractmethod
    def inputs(self, view: View, memory: Any) -> Array:
        """(..., width) network inputs, over the view's batch axes."""

    def remember_with(self, view: View, memory: Any, outputs: Callable[[View, Any], Array]) -> Any:
        """As `remember`, for a child whose network gives these `outputs` for a view and memory."""
        return self.remember(view, memory)

    @property
    def ledger(self) -> "Mapping":
        """The mapping whose inputs are the rows of a `Syllabus` and of `Lessons`.

        That is this one, unless a network's inputs depend on its own earlier outputs. Then a
        teacher has to describe a situation by the whole game that led up to it.
        """
        return self

    def pupils(self, learners: Population) -> Population:
        """The learners as teachers see them: answering to the rows of the `ledger`."""
        return learners

    def players(self, pupils: Population) -> Population:
        """The reverse of `pupils`: the learners as a `NetworkMind` takes them."""
        return pupils

    def width(self, puzzle: Puzzle) -> int:
        """How many inputs there are."""
        view = _first_view(puzzle)
        inputs = self.inputs(view, self.start(view))
        if not (isinstance(inputs, np.ndarray) and inputs.ndim == 2 and len(inputs) == 1):
            raise BadInput(
                f"{type(self).__name__}.inputs must return an array with a row for each child. "
                "Build it with columns(view, ...)."
            )
        return int(inputs.shape[-1])

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        """What each input means, for display."""
        return [f"input {index + 1}" for index in range(self.width(puzzle))]

    def check(self, puzzle: Puzzle) -> None:
        by_count = self.fits_every_size and puzzle.symmetric and type(self.expert) is ExactMind
        if puzzle.children > PLAYED_UP_TO and not by_count:
            instead = "the exact mind"
            if puzzle.symmetric:
                instead = "a mapping that fits every size, or the exact mind"
            raise BadInput(
                f"Too many children: the {self.name} mapping can be taught to at most "
                f"{PLAYED_UP_TO}, not {puzzle.children:,}. Use {instead}."
            )

    def check_learner(self, learner: Any) -> None:
        """Raise `BadInput` unless a user's estimator can be taught with this mapping."""
        check_learner(learner)

    def check_listed(self, puzzle: Puzzle) -> None:
        """Raise `BadInput` if there are too many situations to tutor or verify."""

    def flaw(self, puzzle: Puzzle) -> str:
        """Why no learner can be called verified on this puzzle, if there is a reason."""
        # Past PLAYED_UP_TO, `_counted_syllabus` refuses a mapping that depends on chance.
        if self.built_in or puzzle.children > PLAYED_UP_TO:
            return ""
        minds, deals = [self.expert] * puzzle.children, puzzle.deal(0, np.arange(_PROBE_GAMES))
        asked = np.flatnonzero(puzzle.asked).tolist()
        first, again = (
            gather(puzzle, minds, self, self.inputs, deals, seed, asked) for seed in (0, 1)
        )
        if all(np.array_equal(first[seat].inputs, again[seat].inputs) for seat in asked):
            return ""
        return "its inputs depend on chance"

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        """Each child's situations: here, all that it meets when experts play every deal."""
        if puzzle.children > PLAYED_UP_TO:
            Mapping.check(self, puzzle)  # A subclass's own check may allow more than can be played.
            return [_counted_syllabus(self, puzzle)] * puzzle.children
        if self.built_in:
            return _kept_syllabi(self, puzzle)
        return _played_syllabi(self, puzzle)


@lru_cache(maxsize=2)
def _first_view(puzzle: Puzzle) -> View:
    """The first child's opening view of some deal, as a batch of one."""
    return look(puzzle, puzzle.deal(0, np.arange(1))[0], np.arange(1), 0, 0)


def _played_syllabi(mapping: Mapping, puzzle: Puzzle) -> list[Syllabus]:
    expert = mapping.expert

    def labelled(view: View, memory: Any) -> Array:
        return columns(view, mapping.inputs(view, memory), read(expert.output(view, memory)))

    minds, asked = [expert] * puzzle.children, np.flatnonzero(puzzle.asked).tolist()
    met = gather(puzzle, minds, mapping, labelled, puzzle.every_deal(), seats=asked)
    nothing = Situations(np.zeros((0, mapping.width(puzzle))), np.zeros((0, 1), np.int8))
    syllabi = [Syllabus(nothing)] * puzzle.children
    for seat, experience in met.items():
        syllabi[seat] = _syllabus(mapping, seat, experience.inputs)
    return syllabi


_kept_syllabi = lru_cache(maxsize=1)(_played_syllabi)


def _counted_syllabus(mapping: Mapping, puzzle: Puzzle) -> Syllabus:
    """The syllabus that all share if the mapping fits every size. One shuffle tests that claim."""
    seats = np.arange(puzzle.children)
    rows = situations_by_count(puzzle, mapping, mapping.inputs, seats)
    order = np.append(seats[-1], np.random.default_rng(0).permutation(seats[:-1]))
    if not np.allclose(rows, situations_by_count(puzzle, mapping, mapping.inputs, order), 1e-9, 0):
        raise BadInput(
            f"The {mapping.name} mapping says that it fits every size, but its inputs depend on "
            "which children are muddy, on where the child sits, or on chance."
        )
    return _syllabus(mapping, 0, rows[np.sort(distinct_rows(narrowed(rows))[0])])


def _syllabus(mapping: Mapping, seat: int, rows: Array) -> Syllabus:
    """From distinct rows of inputs, each followed by its answer."""
    inputs, answers = rows[:, :-1], rows[:, -1:]
    if len(distinct_rows(narrowed(inputs))[0]) < len(inputs):
        raise BadInput(
            f"The {mapping.name} mapping does not fit this puzzle: it gives child {seat + 1} "
            "the same inputs in situations that call for different answers."
        )
    return Syllabus(Situations(inputs, answers.astype(np.int8)))


def columns(view: View, *parts: Any) -> Array:
    """Join inputs side by side, as `Mapping.inputs` must return them.

    Args:
        view: the view that the inputs are for.
        parts: each is one number for all, a number for each child, or a row for each child.

    Example:
        >>> from muddylab import play
        >>> view = play(3, muddy=[1, 2], mind="exact").view(child=1, round=1)
        >>> columns(view, view.others(view.foreheads), view.round).tolist()
        [1.0, 0.0, 1.0]
    """
    shape = np.shape(view.seen)
    rows = [np.asarray(p) if np.ndim(p) > len(shape) else np.asarray(p)[..., None] for p in parts]
    joined = np.empty((*shape, sum(row.shape[-1] for row in rows)))
    at = 0
    for row in rows:
        joined[..., at : at + row.shape[-1]] = row
        at += row.shape[-1]
    return joined
