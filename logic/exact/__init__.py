"""Exact reasoning over possible worlds, which judges every game and shares no code with the rules.

A world is a deal of mud. It remains possible while the announcement is true in it and perfect
reasoners in it would have said what was said. A child knows its forehead when that forehead is
the same in all the remaining worlds that look the same to it.
"""

from functools import lru_cache
from typing import Any

from logic.answers import Batch
from logic.exact.counts import Counts
from logic.exact.reasoner import Reasoner, verdict_of
from logic.exact.worlds import Worlds
from logic.mind import Mind
from logic.puzzle import Puzzle
from logic.view import View


@lru_cache(maxsize=2)
def reasoner(puzzle: Puzzle) -> Reasoner:
    """The quickest exact reasoner for a puzzle."""
    return Counts(puzzle) if puzzle.symmetric else Worlds(puzzle)


class ExactMind(Mind):
    """Answers from the worlds that remain, and says unknown when none does."""

    def output(self, view: View, memory: Any) -> Batch:
        return verdict_of(*reasoner(view.puzzle).possible(view)) / 2
