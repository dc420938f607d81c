"""The mapping that gives a child no counter: its network keeps a memory of its own."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from learners.lessons import Situations, Syllabus
from learners.mappings.base import Mapping, columns
from learners.mappings.counting import CountMapping
from learners.networks import Networks
from learners.population import Population
from learners.recurrent import Recurrent
from logic.answers import Array, Batch
from logic.errors import BadInput
from logic.mind import require_classic
from logic.puzzle import Puzzle
from logic.view import View

MEMORY_UP_TO = 200


class MemoryMapping(Mapping):
    """The muddy children seen, whether the last broadcast had a yes, and the child's own memory.

    The memory is one number, which starts at 0. When a broadcast reaches the child, its network's
    second output is added to it. Nothing else moves it, and no lesson says what it should be.

    >>> from muddylab import train
    >>> train(5, mapping="memory", seed=0).verified
    True
    """

    outputs = 2
    recurrent = True
    fits_every_size = True

    def start(self, view: View) -> Batch:
        return view.full(0.0)

    def inputs(self, view: View, memory: Batch) -> Array:
        heard_yes = np.logical_and(view.another_claims, np.logical_not(view.heard.missed))
        return columns(view, view.seen, heard_yes, memory)

    def remember_with(
        self, view: View, memory: Batch, outputs: Callable[[View, Any], Array]
    ) -> Batch:
        return memory + np.where(view.heard.missed, 0.0, outputs(view, memory)[..., 1])

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        return ["seen", "heard yes", "memory"]

    def check(self, puzzle: Puzzle) -> None:
        require_classic(puzzle, "The memory mapping", "the history mapping")
        if puzzle.children > MEMORY_UP_TO:
            raise BadInput(
                f"The memory mapping takes at most {MEMORY_UP_TO} children. Use the count mapping."
            )

    def check_learner(self, learner: Any) -> None:
        raise BadInput(
            "learner does not fit the memory mapping: an estimator's own fit needs a target for "
            "every output, and the memory has none. Leave learner out, or use the count mapping."
        )

    def flaw(self, puzzle: Puzzle) -> str:
        # The kernel that replays games builds these very inputs, whatever a subclass gives.
        return "" if self.built_in else "games are replayed with the memory mapping's own inputs"

    @property
    def ledger(self) -> Mapping:
        return _GamesSoFar()

    def syllabi(self, puzzle: Puzzle) -> Sequence[Syllabus]:
        return [_every_game(puzzle)] * puzzle.children

    def pupils(self, learners: Population) -> Population:
        return Recurrent(cast(Networks, learners))

    def players(self, pupils: Population) -> Population:
        return cast(Recurrent, pupils).networks


class _Broadcasts(NamedTuple):
    """How many broadcasts a child has heard without another's yes, and how many with one."""

    quiet: Batch
    loud: Batch


class _GamesSoFar(Mapping):
    """A teacher's note of all that a child has met in a game, from which to play it again."""

    def start(self, view: View) -> _Broadcasts:
        return _Broadcasts(view.full(0), view.full(0))

    def remember(self, view: View, memory: _Broadcasts) -> _Broadcasts:
        heard, yes = np.logical_not(view.heard.missed), np.asarray(view.another_claims)
        return _Broadcasts(memory.quiet + (heard & ~yes), memory.loud + (heard & yes))

    def inputs(self, view: View, memory: _Broadcasts) -> Array:
        return columns(view, view.seen, memory.quiet, memory.loud)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        return ["seen", "quiet", "loud"]


@lru_cache(maxsize=2)
def _every_game(puzzle: Puzzle) -> Syllabus:
    """Every round of every game. A child has heard `at_least` - 1 quiet broadcasts."""
    inputs, answers = CountMapping().syllabi(puzzle)[0].everything()
    return Syllabus(Situations(inputs - np.array([0, 1, 0]), answers))
