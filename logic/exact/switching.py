"""Exact reasoning in a class that is small enough to list, but where listing is not cheap."""

from collections.abc import Callable, Collection
from functools import cached_property
from math import prod
from typing import TypeVar

from logic.answers import Array
from logic.exact.branching import Branching
from logic.exact.listing import Listing
from logic.exact.reasoner import MOST_IMAGINED, Games, Reasoner, hears_all
from logic.muddy import MuddyChildren
from logic.telling import tell
from logic.transcript import Transcript
from logic.view import View
from logic.worlds.base import Worlds
from logic.worlds.limits import TooLarge

_WORLDS_A_GAME = 64
"""Following one game through decision diagrams costs about as much as listing this many worlds."""

T = TypeVar("T")


class Switching(Reasoner):
    """Follows a few games through decision diagrams, and lists the worlds once that would pay."""

    def __init__(self, puzzle: MuddyChildren) -> None:
        self.puzzle, self.story = puzzle, puzzle.story
        self.branching = Branching(puzzle, puzzle.told)
        self.games_before_listing: float = 2**puzzle.children / _WORLDS_A_GAME

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.puzzle, tell(self.story, diagrams=False))

    def _ask(self, question: Callable[[Reasoner], T], games: float = 0) -> T:
        self.games_before_listing -= games
        if self.games_before_listing > 0:
            try:
                return question(self.branching)
            except TooLarge:
                self.games_before_listing = 0
        return question(self.listing)

    def textbook(self, worlds: Array) -> Games:
        return self._ask(lambda exact: exact.textbook(worlds), prod(worlds.shape[:-1]))

    def possible(self, view: View) -> tuple[Array, Array]:
        # Inboxes with gaps are worked out one by one. Shared transcripts were counted as games.
        inboxes = 0 if hears_all(view) else prod(view.observed.shape[:-1])
        return self._ask(lambda exact: exact.possible(view), inboxes)

    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        return self._ask(lambda exact: exact.imagined(view, most))

    def count_imagined(self, view: View) -> int:
        return self._ask(lambda exact: exact.count_imagined(view))

    def count_true(self, view: View) -> int:
        return self._ask(lambda exact: exact.count_true(view))

    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        return self._ask(lambda exact: exact.after(said))
