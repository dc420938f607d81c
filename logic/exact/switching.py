"""Exact reasoning in a class that is small enough to list, but where listing is not cheap."""

from collections.abc import Callable, Collection
from functools import cached_property
from math import prod
from typing import TypeVar

from logic.answers import Array
from logic.exact.listing import Listing
from logic.exact.reasoner import MOST_IMAGINED, Games, Reasoner
from logic.muddy import MuddyChildren
from logic.telling import tell
from logic.transcript import Transcript
from logic.view import View
from logic.worlds.base import Worlds
from logic.worlds.limits import TooLarge

_WORLDS_A_STEP = 300
"""Listing this many worlds costs about half as much as one step through decision diagrams."""
_BULKY_FROM = 18
"""From this many children a list takes 0.3 to 1.2 GB, so the diagrams get ten times the steps."""

T = TypeVar("T")


class Switching(Reasoner):
    """Follows games through decision diagrams, until listing the worlds would have been cheaper."""

    def __init__(self, puzzle: MuddyChildren) -> None:
        self.puzzle, self.story = puzzle, puzzle.story
        self.lists = False

    @cached_property
    def branching(self) -> Reasoner:
        from logic.exact.branching import Branching

        branching = Branching(self.puzzle, self.puzzle.told)
        branching.steps_left = 20 + 2**self.puzzle.children // _WORLDS_A_STEP
        if self.puzzle.children >= _BULKY_FROM:
            branching.steps_left *= 10
        return branching

    @cached_property
    def listing(self) -> Reasoner:
        return Listing(self.puzzle, tell(self.story, diagrams=False))

    def _ask(self, question: Callable[[Reasoner], T]) -> T:
        if not self.lists:
            try:
                return question(self.branching)
            except TooLarge:
                self.lists = True
        return question(self.listing)

    def textbook(self, worlds: Array) -> Games:
        self.lists |= 2 * prod(worlds.shape[:-1]) >= 2**self.puzzle.children
        return self._ask(lambda exact: exact.textbook(worlds))

    def possible(self, view: View) -> tuple[Array, Array]:
        return self._ask(lambda exact: exact.possible(view))

    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        return self._ask(lambda exact: exact.imagined(view, most))

    def count_imagined(self, view: View) -> int:
        return self._ask(lambda exact: exact.count_imagined(view))

    def count_true(self, view: View) -> int:
        return self._ask(lambda exact: exact.count_true(view))

    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        return self._ask(lambda exact: exact.after(said))
