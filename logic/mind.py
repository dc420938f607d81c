"""What every mind does: start a memory, update it on each broadcast, and give a number."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from logic.answers import Batch
from logic.errors import BadInput
from logic.puzzle import Puzzle
from logic.view import View


class Memory(NamedTuple):
    """The default memory: the paper's q, and whether another child has said yes."""

    at_least: Batch
    claim: Batch


class Remembering:
    """Keeps a memory of the broadcasts.

    A subclass may keep an array that starts with the view's batch axes, or named tuples of them.
    """

    def check(self, puzzle: Puzzle) -> None:
        """Raise `BadInput` if this does not fit the puzzle."""

    def start(self, view: View) -> Any:
        """The memory before the first round."""
        return Memory(view.full(1), view.full(False))

    def remember(self, view: View, memory: Any) -> Any:
        """The memory after the broadcast that has just reached `view.heard`."""
        heard = view.heard
        # Table 2: a round without a yes shows that one more child is muddy.
        at_least = memory.at_least + (heard.claims == 0)
        return Memory(at_least, heard.claims > (heard.claimant == view.seat))


class Mind(Remembering, ABC):
    """Turns a view and a memory into a number, which is read as an answer."""

    @abstractmethod
    def output(self, view: View, memory: Any) -> Batch:
        """0 for no, 0.5 for unknown and 1 for yes, or anything near, over the batch axes."""

    def prepare(self, puzzle: Puzzle, seed: int) -> "Mind":
        """This mind, ready for the puzzle: the place for any training of its own."""
        return self


def require_classic(puzzle: Puzzle, what: str, instead: str) -> None:
    """Refuse a puzzle other than the paper's for something that fits that one alone."""
    if not puzzle.classic:
        raise BadInput(
            f'{what} fits only the classic puzzle (full sight, "at least 1", no turns). '
            f"Use {instead}."
        )


def take_memory(memory: Any, games: Batch) -> Any:
    """A batched memory for some of its games."""
    if isinstance(memory, tuple):
        return type(memory)(*(take_memory(field, games) for field in memory))
    return memory[games]


def stack_memories(memories: Sequence[Any]) -> Any:
    """Several children's memories as one, with a new batch axis in front."""
    if isinstance(memories[0], tuple):
        return type(memories[0])(*map(stack_memories, zip(*memories, strict=True)))
    return np.array(memories)
