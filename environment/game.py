"""One game as it was played, beside the game that logic required."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from environment.lineup import Lineup
from environment.reasons import reason
from environment.wording import counted, name_children
from logic.answers import WORDS, Array, read
from logic.exact import ExactMind, reasoner
from logic.exact.reasoner import Games
from logic.judge import Scores, departures, false_answers, judge
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.rules import RulesMind
from logic.transcript import Transcript
from logic.view import View, look, one_child


@dataclass(frozen=True)
class Departure:
    """Where a child first answered otherwise than in the exact game.

    It was `misled` if it drew the proper conclusion from what others had wrongly said.
    """

    round: int
    child: int
    said: str
    required: str
    misled: bool


@dataclass(frozen=True, eq=False)
class Game:
    """A played game. `outputs` and `at_least` are (rounds, children), as of each answer."""

    lineup: Lineup
    number: int
    mud: Array
    transcript: Transcript
    outputs: Array
    at_least: Array
    over: bool

    @property
    def puzzle(self) -> Puzzle:
        return self.lineup.puzzle

    @property
    def muddy(self) -> list[int]:
        return numbers_of(self.mud)

    @cached_property
    def rounds(self) -> list[list[str]]:
        """Each round's answers, in child order. A child not asked repeats its last answer."""
        words, heard = np.array(WORDS, object), self.transcript
        return [words[heard.until(r + 1).answers].tolist() for r in range(heard.rounds)]

    @cached_property
    def exact(self) -> Games:
        """The game that perfect reasoners play on this deal."""
        return reasoner(self.puzzle).textbook(self.mud)

    @cached_property
    def _played(self) -> Games:
        heard = self.transcript
        return Games(heard.answers, heard.since, np.array(heard.rounds))

    @cached_property
    def _scores(self) -> Scores:
        return judge(self._played, self.exact, self.mud)

    @property
    def solved(self) -> bool:
        """Whether no yes or no is false, and all who decide in the exact game have decided."""
        return bool(self._scores.solved)

    @property
    def textbook(self) -> bool:
        """Whether every answer in every round equals the exact game's."""
        return bool(self._scores.textbook)

    @cached_property
    def cascade(self) -> list[Departure]:
        """Every child that left the exact game, in order. The first is the first mistake."""
        departed = departures(self._played, self.exact)
        found = []
        # The rules take every claim on trust, where the exact mind would find no world that fits.
        trusting = RulesMind() if self.puzzle.classic else ExactMind()
        view = self._views
        memory = trusting.start(view)
        for round in range(1, min(int(departed.max()), self.transcript.rounds) + 1):
            heard = self.transcript.until(round)
            if len(seats := np.flatnonzero(departed == round)):
                proper, required = read(trusting.output(view, memory)), self.exact.until(round)
                for seat in seats.tolist():
                    said, due = heard.answers[seat], required.answers[seat]
                    misled = bool(said == proper[seat])
                    found.append(Departure(round, seat + 1, WORDS[said], WORDS[due], misled))
            view = view.hearing(heard)
            memory = trusting.remember(view, memory)
        return found

    @property
    def mistake(self) -> Departure | None:
        """The first mistake, by the lowest-numbered child if several erred at once."""
        return self.cascade[0] if self.cascade else None

    @cached_property
    def _views(self) -> View:
        seats = np.arange(self.puzzle.children)
        return look(self.puzzle, self.mud, seats, self.lineup.seed, self.number)

    def view(self, child: int, round: int) -> View:
        """What a child had seen and heard when it answered in a round."""
        return one_child(self._views, child - 1).hearing(self.transcript.until(round - 1))

    def reason(self, child: int, round: int) -> str:
        """What logic makes of that view, and why."""
        return reason(self.view(child, round))

    @property
    def unknowable(self) -> list[int]:
        """The children who cannot know, however well everyone reasons."""
        return numbers_of(self.exact.since == 0)

    @property
    def wrong(self) -> list[int]:
        """The children whose yes or no is false."""
        return numbers_of(false_answers(self.transcript.answers, self.mud))

    def verdict(self) -> list[str]:
        """The outcome in plain sentences."""
        heard, said = self.transcript, []
        if not self.over:
            said.append(f"Still being played, after {counted(heard.rounds, 'round')}.")
        elif self.textbook:
            said.append(f"Solved in {counted(heard.rounds, 'round')}, exactly as logic requires.")
        elif self.solved:
            said.append("Solved, but not as the textbook does.")
        else:
            undecided = numbers_of((heard.since == 0) & (self.exact.since > 0))
            faults = [f"{name_children(self.wrong)} got it wrong"] * bool(self.wrong)
            faults += [f"{name_children(undecided)} could have known and did not"] * bool(undecided)
            said.append(f"Not solved: {'; '.join(faults)}.")
        if self.unknowable:
            said.append(f"For {name_children(self.unknowable)}, it cannot be known.")
        return said + self.mistakes()

    def mistakes(self) -> list[str]:
        """The first mistake with its reason, and what followed, in plain sentences."""
        if not (first := self.mistake):
            return []
        said = [
            f"First mistake: in round {first.round} child {first.child} said {first.said}, "
            f"where logic required {first.required}. {self.reason(first.child, first.round)}"
        ]
        for misled, label in (False, "Also erred"), (True, "Misled by others"):
            if children := [one.child for one in self.cascade[1:] if one.misled == misled]:
                said.append(f"{label}: {name_children(sorted(children))}.")
        return said

    @property
    def command(self) -> str | None:
        """The command that plays this game again, unless it needs Python objects."""
        return self.lineup.command(
            muddy=self.muddy, **{"game": self.number} if self.number > 1 else {}
        )

    def summary(self) -> dict[str, Any]:
        """The game as `play --json` prints it."""
        first = self.mistake
        return self.lineup.summary() | {
            "game": self.number,
            "muddy": self.muddy,
            "sees": self.puzzle.sees_by_child(),
            "announcement": str(self.puzzle.announcement),
            "turns": self.puzzle.turns,
            "rounds": self.rounds,
            "over": self.over,
            "solved": self.solved,
            "textbook": self.textbook,
            "wrong": self.wrong,
            "unknowable": self.unknowable,
            "mistake": first and asdict(first) | {"reason": self.reason(first.child, first.round)},
            "cascade": [asdict(one) for one in self.cascade],
            "command": self.command,
        }
