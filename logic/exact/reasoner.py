"""What every exact reasoner offers."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from logic.answers import UNKNOWN, Array
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from logic.view import View
from logic.worlds.base import Worlds
from logic.worlds.limits import TooLarge

MAX_ROUNDS = 10_000
MOST_IMAGINED = 2**20


class Games(NamedTuple):
    """Finished games: (..., n) final `answers` and `since`, and each one's (...) `rounds`."""

    answers: Array
    since: Array
    rounds: Array

    def until(self, rounds: int) -> Transcript:
        return Transcript(self.answers, self.since, rounds).until(rounds)


class Reasoner(ABC):
    """Exact knowledge in the games of one puzzle."""

    puzzle: Puzzle

    @abstractmethod
    def textbook(self, worlds: Array) -> Games:
        """The games that perfect reasoners play in (..., variables) worlds, with no accidents."""

    @abstractmethod
    def possible(self, view: View) -> tuple[Array, Array]:
        """Whether each agent's answer could be no, and whether it could be yes.

        The agent keeps the worlds that show what it observed, and whose textbook games would have
        sounded like what it heard. If there is none, neither answer is possible. To a question
        about a value, the answer "could be no" while the worlds disagree about the value.
        """

    @abstractmethod
    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        """(worlds, variables): up to `most` of the worlds that one agent keeps."""

    @abstractmethod
    def count_imagined(self, view: View) -> int:
        """How many worlds one agent keeps."""

    @abstractmethod
    def count_true(self, view: View) -> int:
        """In how many of the worlds that one agent keeps its question is true."""

    @abstractmethod
    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        """The worlds that are left after all that was said in one game, taken on trust.

        Among muddy children, formulas about these worlds may single out only the `named` seats.
        """

    def remaining(self, said: Transcript) -> dict[int, int]:
        """Among muddy children, how many worlds are left with each number muddy."""
        return self.after(said).by_muddy()


def verdict_of(could_be_no: Array, could_be_yes: Array) -> Array:
    """The code of the answer that follows: unknown when both are possible, or neither."""
    codes: Array = UNKNOWN + could_be_yes.astype("int8") - could_be_no.astype("int8")
    return codes


def hears_all(view: View) -> bool:
    """Whether the view's transcript is one that everyone shares, and is known to share."""
    return view.heard.complete and view.puzzle.hears is None


def history_codes(answers: Array, since: Array) -> Array:
    """(..., n) one number for each agent's answer and the round in which it was first given."""
    return np.asarray(3 * since.astype(np.int16, copy=False) + answers)


def check_rounds(rounds: int) -> None:
    if rounds > MAX_ROUNDS:
        raise TooLarge(f"A game of this puzzle lasts more than the limit of {MAX_ROUNDS:,} rounds.")
