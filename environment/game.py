"""One game as it was played, beside the game that logic required."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from environment import game_tables, verdict
from environment.causes import Departure, find_departures
from environment.lineup import Lineup
from environment.playing import play_many
from environment.puzzle_settings import deal_option, puzzle_summary
from environment.reasons import reason
from environment.record import Moment, Round
from logic.answers import WORDS, Array
from logic.errors import whole
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.judge import Scores, judge
from logic.knowledge import Knowledge
from logic.muddy import MuddyChildren
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from logic.view import View

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """The record of a game: what each child was given, what it output and what it said.

    `play` and `Classroom.result` return one. Children and rounds are counted from 1.

    Attributes:
        number: which of its seed's games this is.
        world: the real deal, as one value for each of the puzzle's variables.
        transcript: everything that was said.
        over: whether the game has ended.

    >>> from muddylab import play
    >>> game = play(3, muddy=[1, 3], seed=0)
    >>> game.rounds[-1], game.solved, game.knew
    (['yes', 'no', 'yes'], True, [1, 2, 3])
    """

    lineup: Lineup
    number: int
    world: Array
    transcript: Transcript
    record: tuple[Round, ...]
    over: bool

    @property
    def puzzle(self) -> Puzzle:
        return self.lineup.puzzle

    @property
    def mud(self) -> Array:
        """(n,) whether the answer to each child's question is yes: whether it is muddy."""
        return self.puzzle.truths(self.world)

    @property
    def muddy(self) -> list[int]:
        """The numbers of the muddy children. A puzzle file has none."""
        return numbers_of(self.world) if isinstance(self.puzzle, MuddyChildren) else []

    @cached_property
    def rounds(self) -> list[list[str]]:
        """Each round's answers, in child order. A child not asked repeats its last answer."""
        words, said = np.array(WORDS, object), self.transcript
        return [words[said.until(r + 1).answers].tolist() for r in range(said.rounds)]

    @cached_property
    def outputs(self) -> Array:
        """(rounds, children) the number behind each answer; NaN for a child that was not asked."""
        return np.reshape([one.outputs for one in self.record], (-1, self.puzzle.children))

    @cached_property
    def at_least(self) -> Array:
        """(rounds, children) the paper's q as each child answered; 0 for one that keeps none."""
        kept = np.zeros(self.outputs.shape, np.int16)
        if self.puzzle.classic:
            for row, one in zip(kept, self.record, strict=True):
                row[:] = one.each(lambda group: getattr(group.memory, "at_least", 0), np.int16)
        return kept

    def moment(self, child: int, round: int) -> Moment:
        """The `mind`, `view`, `memory` and `output` that a child had in a round."""
        seat = whole("child", child, 1, self.puzzle.children) - 1
        return self.record[whole("round", round, 1, len(self.record)) - 1].moment(seat)

    def view(self, child: int, round: int) -> View:
        """What a child had seen and heard when it answered in a round."""
        return self.moment(child, round).view

    def reason(self, child: int, round: int) -> str:
        """What logic makes of that view, and why."""
        return reason(self.view(child, round))

    def until(self, round: int) -> "Game":
        """The game as it stood after that many rounds."""
        if whole("round", round, 0, len(self.record)) == len(self.record):
            return self
        said = self.transcript.until(round)
        return replace(self, transcript=said, record=self.record[:round], over=False)

    def knowledge(self, round: int | None = None) -> Knowledge:
        """Who knows what after some rounds of the exact game on this deal.

        Args:
            round: 0 for just after the announcement; by default, as many as have been played.
        """
        played = self.transcript.rounds
        return Knowledge.in_textbook(self.puzzle, self.world, played if round is None else round)

    def holds(self, formula: str, round: int | None = None) -> bool:
        """Whether a formula is true of this deal after some rounds, as for `knowledge`.

        >>> from muddylab import play
        >>> game = play(3, muddy=[1, 2], mind="exact")
        >>> [game.holds("1 knows that p1", round=round) for round in (0, 1)]
        [False, True]
        """
        return self.knowledge(round).holds(formula, self.world)

    def worlds(self, round: int | None = None) -> list[dict[str, int | bool | str]]:
        """The worlds that are left after some rounds, as for `knowledge`. Each is a dictionary
        from variable to value."""
        return [self.puzzle.describe(world) for world in self.knowledge(round).worlds()]

    @cached_property
    def exact(self) -> Games:
        """The game that perfect reasoners play on this deal, with no accident."""
        return reasoner(self.puzzle).textbook(self.world)

    @cached_property
    def played(self) -> Games:
        """This game in the same form."""
        said = self.transcript
        return Games(said.answers, said.since, np.array(said.rounds, np.int16))

    @cached_property
    def _scores(self) -> Scores:
        return judge(self.puzzle, self.played, self.exact, self.world)

    @property
    def solved(self) -> bool:
        """Whether no yes or no is false, and all who decide in the exact game have decided."""
        return bool(self._scores.solved)

    @property
    def textbook(self) -> bool:
        """Whether every answer in every round equals the exact game's."""
        return bool(self._scores.textbook)

    @property
    def knew(self) -> list[int]:
        """The children who decided rightly."""
        return numbers_of((self.transcript.since > 0) & ~self._scores.false)

    @property
    def wrong(self) -> list[int]:
        """The children whose yes or no is false."""
        return numbers_of(self._scores.false)

    @property
    def unknowable(self) -> list[int]:
        """The children who are asked and cannot know, however well everyone reasons."""
        return numbers_of((self.exact.since == 0) & self.puzzle.asked)

    @cached_property
    def cascade(self) -> list[Departure]:
        """Every child that left the exact game, in order, each with its `cause`."""
        return list(find_departures(self))

    @property
    def mistake(self) -> Departure | None:
        """The first departure from the exact game; of several at once, the lowest child's."""
        return self.cascade[0] if self.cascade else None

    def verdict(self) -> list[str]:
        """The outcome in plain sentences."""
        return verdict.outcome(self) + self.mistakes()

    def mistakes(self) -> list[str]:
        """The first mistake with its reason, and what followed, in plain sentences."""
        return verdict.mistakes(self)

    @cached_property
    def as_lined_up(self) -> bool:
        """Whether its lineup, left alone, plays this very game. A child may have been changed."""
        if self.lineup.settings.child_class is not None:
            return False
        again = play_many(self.lineup, self.world[None], np.array([self.number]), detail=True)
        assert again.detail is not None
        said, due = self.transcript, again.games.until(self.transcript.rounds)
        outputs = again.detail.outputs[: said.rounds, 0]
        return (
            np.array_equal(due.since[0], said.since)
            and np.array_equal(due.answers[0], said.answers)
            and outputs.shape == self.outputs.shape
            and np.allclose(outputs, self.outputs, atol=1e-6, equal_nan=True)
        )

    @property
    def command(self) -> str | None:
        """The command that plays this game again, or None if no command does."""
        deal = deal_option(self.puzzle, self.world)
        command = self.lineup.command(**deal, **({"game": self.number} if self.number > 1 else {}))
        return command if command and self.as_lined_up else None

    def summary(self) -> dict[str, Any]:
        """The game as `play --json` prints it."""
        puzzle, first = self.puzzle, self.mistake
        cascade = [asdict(one) | {"misled": one.misled} for one in self.cascade]
        players = self.lineup.summary() | {"changed": not self.as_lined_up}
        if players["changed"] and "verified" in players:
            players["verified"] = None  # That was said of the class before it was changed.
        return (
            players
            | puzzle_summary(puzzle)
            | {
                "game": self.number,
                "muddy": self.muddy if isinstance(puzzle, MuddyChildren) else None,
                "world": puzzle.describe(self.world),
                "rounds": self.rounds,
                "outputs": np.ma.masked_invalid(self.outputs).tolist(),
                "at_least": np.ma.masked_equal(self.at_least, 0).tolist(),
                "over": self.over,
                "solved": self.solved,
                "textbook": self.textbook,
                "knew": self.knew,
                "wrong": self.wrong,
                "unknowable": self.unknowable,
                "mistake": first and cascade[0] | {"reason": self.reason(first.child, first.round)},
                "cascade": cascade,
                "verdict": self.verdict(),
                "command": self.command,
            }
        )

    def to_frame(self) -> "pd.DataFrame":
        """A row for each child in each round: `round`, `child`, `answer`, `output` and more."""
        return game_tables.frame(self)

    def _repr_html_(self) -> str:
        return game_tables.html(self)

    def __repr__(self) -> str:
        return f"<Game: {self.puzzle}. {' '.join(verdict.outcome(self)).removesuffix('.')}>"
