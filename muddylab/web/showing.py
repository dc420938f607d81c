"""The one moment of a game that every panel shows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from environment.causes import Departure
from environment.game import Game
from environment.reasons import many
from environment.record import Moment
from environment.wording import name_agents
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from muddylab.web.address import Place
from muddylab.web.match import Match

T = TypeVar("T")


@dataclass(frozen=True)
class Showing:
    """A place in a match.

    Each round has two moments. In the first the children are `answering`, from what they had heard
    before the round. In the second they have heard those answers. The start is like the second.
    """

    match: Match
    place: Place

    @property
    def game(self) -> Game:
        """The record, which may run past this moment."""
        return self.match.game

    @property
    def puzzle(self) -> Puzzle:
        return self.game.puzzle

    @property
    def has_mud(self) -> bool:
        return isinstance(self.puzzle, MuddyChildren)

    @property
    def answering(self) -> bool:
        return self.place.round > 0 and not self.place.heard

    @property
    def rounds_heard(self) -> int:
        return self.place.round - 1 if self.answering else self.place.round

    @property
    def over(self) -> bool:
        return self.match.ends_in(self.place.round)

    @cached_property
    def said(self) -> Transcript:
        """All that has been said, this round's answers included."""
        return self.game.transcript.until(self.place.round)

    @property
    def due(self) -> int | None:
        """The round whose answers follow from what has been heard; None after the last."""
        round = self.rounds_heard + 1
        return round if round <= len(self.game.record) else None

    @cached_property
    def inspected(self) -> Moment | None:
        """What the selected child has to go on, and what it makes of that."""
        return self.game.moment(self.place.child, self.due) if self.due else None

    def departures(self, round: int) -> list[Departure]:
        """Those who had left the exact game by the end of a round."""
        return [one for one in self.game.cascade if one.round <= round]

    def if_believed(self, round: int) -> str | None:
        """Words such as "child 2 is believed", if a wrong answer had been given by then."""
        departures = self.departures(round)
        if not departures:
            return None
        sources = [one.child for one in departures if one.cause != "misled"] or [
            departures[0].child
        ]
        verb = "is" if len(sources) == 1 else "are"
        return f"{name_agents(self.puzzle, sorted(sources))} {verb} believed"

    def remembered(self, work: Callable[..., T], *arguments: Any) -> T:
        """What `work(self, *arguments)` gives, kept for as long as the game is on show."""
        key = work, arguments
        if key not in self.match.remembered:
            self.match.remembered[key] = work(self, *arguments)
        return cast(T, self.match.remembered[key])


def name_of(puzzle: Puzzle, seat: int) -> str:
    """A child or an agent as a heading names it."""
    name = puzzle.names[seat]
    return f"Child {name}" if name.isdigit() else name


def worlds_counted(count: int) -> str:
    """A number of worlds, however large."""
    return "1 world" if count == 1 else f"{many(count)} worlds"
