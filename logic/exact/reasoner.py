"""What both exact reasoners offer."""

from typing import NamedTuple, Protocol

from logic.answers import UNKNOWN, Array
from logic.transcript import Transcript
from logic.view import View


class Games(NamedTuple):
    """Finished games: (..., n) final `answers` and `since`, and each one's (...) `rounds`."""

    answers: Array
    since: Array
    rounds: Array

    def until(self, rounds: int) -> Transcript:
        return Transcript(self.answers, self.since, rounds).until(rounds)


class Reasoner(Protocol):
    def textbook(self, mud: Array) -> Games:
        """The games that perfect reasoners play on (..., n) deals."""

    def possible(self, view: View) -> tuple[Array, Array]:
        """Whether each child could be clean, and whether it could be muddy."""

    def imagined(self, view: View) -> Array:
        """(worlds, n): the remaining worlds that one child cannot tell apart."""

    def remaining(self, heard: Transcript) -> dict[int, int]:
        """How many worlds remain after one game's transcript, for each number muddy."""


def verdict_of(could_be_clean: Array, could_be_muddy: Array) -> Array:
    """The code of the answer that follows: unknown when both are possible, or neither."""
    codes: Array = UNKNOWN + could_be_muddy.astype("int8") - could_be_clean.astype("int8")
    return codes
