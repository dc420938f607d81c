"""Exact reasoning over possible worlds, which judges every game and shares no code with the rules.

An agent knows the answer to its question when the answer is the same in every world in which it
would have seen and heard the same so far. An answer that everyone hears rules out, for all, the
worlds in which it would not have been given.

A game ends with the round in which the last agent with a question comes to know, or else with a
whole cycle of turns whose answers tell nobody anything in any of the worlds that are left.
"""

from functools import lru_cache
from typing import Any

from logic.answers import Batch
from logic.exact.counts import Counts
from logic.exact.listing import Listing
from logic.exact.reasoner import Reasoner, verdict_of
from logic.exact.switching import Switching
from logic.mind import Mind
from logic.muddy import LISTED_UP_TO, MuddyChildren
from logic.puzzle import MAX_LISTED, Puzzle
from logic.view import View
from logic.worlds.listed import ListedWorlds


@lru_cache(maxsize=2)
def reasoner(puzzle: Puzzle) -> Reasoner:
    """The quickest exact reasoner for a puzzle."""
    if puzzle.symmetric:
        return Counts(puzzle)
    if isinstance(puzzle, MuddyChildren) and LISTED_UP_TO < puzzle.children <= MAX_LISTED:
        return Switching(puzzle)
    if isinstance(puzzle.opening, ListedWorlds):
        return Listing(puzzle, puzzle.told)
    from logic.exact.branching import Branching

    return Branching(puzzle, puzzle.told)


class ExactMind(Mind):
    """Answers from the worlds that remain, and says unknown when none does."""

    uses_chance = False

    def output(self, view: View, memory: Any) -> Batch:
        return verdict_of(*reasoner(view.puzzle).possible(view)) / 2
