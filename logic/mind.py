"""What every mind does: start a memory, update it on each broadcast, and give a number."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from logic.answers import PAPER, Array, Batch
from logic.errors import BadInput
from logic.puzzle import Puzzle
from logic.view import View


class Memory(NamedTuple):
    """The default memory: the paper's q, and whether another child has said yes."""

    at_least: Batch
    claim: Batch


class Remembering:
    """Keeps a memory of the broadcasts.

    A subclass may keep an array that starts with the view's batch axes, or tuples of them.
    """

    def check(self, puzzle: Puzzle) -> None:
        """Raise `BadInput` if this does not fit the puzzle."""

    def start(self, view: View) -> Any:
        """The memory before the first round."""
        return Memory(view.full(1), view.full(False))

    def remember(self, view: View, memory: Any) -> Any:
        """The memory after a round. `view.heard` holds its broadcast, unless that was `missed`."""
        # Table 2: a round without a yes shows that one more child is muddy.
        return Memory(memory.at_least + view.heard.quiet, view.another_claims)

    def __repr__(self) -> str:
        """Its class and its plain parameters, by which tables of results name it."""
        plain = {k: v for k, v in vars(self).items() if np.isscalar(v) and not k.startswith("_")}
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in plain.items())})"


class Mind(Remembering, ABC):
    """Turns a view and a memory into a number, which is read as an answer.

    A mind keeps no state of its own, so one object can think for many children in many games.
    Its `check` says which puzzles it supports. `uses_chance`, `timeless` and `silent_rounds` are
    promises about a class's own code, so a subclass does not inherit them.

    Attributes:
        uses_chance: whether one deal can turn out in several ways. It is taken to be so unless
            the class itself says otherwise.
        timeless: whether its number depends only on what it sees and on the default memory.
        cautious: whether it allows for classmates who slip, and may hold back because of them.
        thresholds: how its number is read.

    >>> class Optimist(Mind):
    ...     def output(self, view, memory):
    ...         return view.full(0.0)
    """

    uses_chance = True
    timeless = False
    cautious = False
    thresholds = PAPER

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A parent's promises say nothing of new code.
        for promise in "uses_chance", "timeless", "silent_rounds":
            if promise not in vars(cls):
                setattr(cls, promise, vars(Mind)[promise])

    @abstractmethod
    def output(self, view: View, memory: Any) -> Batch:
        """0 for no, 0.5 for unknown and 1 for yes, or anything near, over the batch axes."""

    def prepare(self, puzzle: Puzzle, seed: int) -> "Mind":
        """This mind, ready for the puzzle: the place for any training of its own."""
        return self

    def silent_rounds(self, view: View, undecided: Array, most: int) -> int:
        """For how many coming rounds, up to `most`, the `undecided` seats are sure to say unknown.

        The array driver asks this in the classic puzzle while nobody has claimed, and passes over
        those rounds. Only a mind with the default memory may answer more than 0.
        """
        return 0

    @property
    def parts(self) -> tuple["Mind", ...]:
        """This mind, followed by any that it is wrapped round."""
        return (self,)

    @property
    def sincere(self) -> "Mind":
        """The mind under any temperaments."""
        return self.parts[-1]

    @property
    def slip_chance(self) -> float:
        """The chance that it slips in a round, as a Bayesian classmate is told it."""
        return 0.0

    def replacing(self, old: "Mind", new: "Mind") -> "Mind":
        """This mind, with `new` in the place of `old` if that is one of its `parts`."""
        return new if self is old else self

    def learner(self, seat: int) -> Any:
        """The fitted estimator that answers for a seat, or None if this mind uses none."""
        return None

    def with_learner(self, seat: int, estimator: Any) -> "Mind":
        """A mind like this one, in which that estimator answers for the seat."""
        raise BadInput(f"Child {seat + 1} has no network to replace: its mind uses none.")


def require_classic(puzzle: Puzzle, what: str, instead: str) -> None:
    """Refuse a puzzle other than the paper's for something that fits that one alone."""
    if not puzzle.classic:
        raise BadInput(
            f'{what} fits only the classic puzzle (all see and hear all, "at least 1", no turns). '
            f"Use {instead}."
        )


def _maker(memory: tuple[Any, ...]) -> Callable[[Iterable[Any]], Any]:
    """What builds a tuple of the same kind, named or plain, from its fields."""
    return partial(tuple.__new__, type(memory))


def take_memory(memory: Any, some: Batch) -> Any:
    """Part of a batched memory's first axis. What has no axes is the same for all."""
    if isinstance(memory, tuple):
        return _maker(memory)(take_memory(field, some) for field in memory)
    return memory[some] if np.ndim(memory) else memory


def split_memories(memory: Any, count: int) -> list[Any]:
    """Each child's own memory out of a stack of them, with Python's numbers and copied arrays."""
    if isinstance(memory, tuple):
        fields = (split_memories(field, count) for field in memory)
        return list(map(_maker(memory), zip(*fields, strict=True)))
    if np.ndim(memory) == 0:
        return [memory] * count
    return list(memory.tolist() if memory.ndim == 1 else memory.copy())


def holds_arrays(memory: Any) -> bool:
    """Whether one child's memory has any part that is more than a number."""
    if isinstance(memory, tuple):
        return any(map(holds_arrays, memory))
    return not (memory is None or np.isscalar(memory))


def stack_memories(memories: Sequence[Any]) -> Any:
    """Several children's memories as one, with a new batch axis in front."""
    if isinstance(memories[0], tuple):
        return _maker(memories[0])(map(stack_memories, zip(*memories, strict=True)))
    return np.array(memories)
