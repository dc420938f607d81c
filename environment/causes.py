"""Why each child left the exact game. The verdict, the JSON and the page all read this."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from environment.record import Moment
from environment.wording import listed, name_children
from logic.answers import PAPER, UNKNOWN, WORDS, YES, Array
from logic.delivery import heard_without_accident
from logic.exact import ExactMind, reasoner
from logic.judge import departures
from logic.mind import stack_memories
from logic.muddy import MuddyChildren
from logic.rules import rule
from logic.transcript import Transcript
from logic.view import View

if TYPE_CHECKING:
    from environment.game import Game

Cause = Literal["erred", "misled", "uninformed", "cautious"]


@dataclass(frozen=True)
class Departure:
    """Where a child first answered otherwise than in the exact game, and why.

    Attributes:
        cause: `erred` if the answer does not follow from what the child was given, or its
            temperament changed it. `misled` if it follows from another's wrong answer.
            `uninformed` if it follows from what was left after an accident. `cautious` if a
            listener held back.
        accident: what had befallen the child by then, such as "missed the broadcast of round 2".
    """

    round: int
    child: int
    said: str
    required: str
    cause: Cause
    accident: str | None = None

    @property
    def misled(self) -> bool:
        return self.cause == "misled"


def find_departures(game: "Game") -> Iterator[Departure]:
    """Every child that left the exact game, by round and then by number."""
    departed = departures(game.played, game.exact)
    children = game.puzzle.children
    at_least = np.ones(children, int)  # What the paper's rules make of the broadcasts it got.
    broadcasts_heard, first_missed = np.zeros(children, int), np.zeros(children, int)
    for round, record in enumerate(game.record[: departed.max()], 1):
        if round > 1:
            # A child whose `hear` was never called still holds the inbox of an earlier round.
            reached = record.each(lambda group: group.view.heard.rounds, int)
            lost = record.each(lambda group: group.view.heard.missed, bool)
            missed = lost | (reached == broadcasts_heard)
            at_least += record.each(lambda group: group.view.heard.quiet, bool) & ~missed
            first_missed[missed & (first_missed == 0)] = round - 1
            broadcasts_heard = reached
        if not (seats := np.flatnonzero(departed == round).tolist()):
            continue
        before = game.transcript.until(round - 1)
        said, required = game.transcript.until(round).answers, game.exact.until(round).answers
        for seat in seats:
            moment = record.moment(seat)
            intended = _intended_view(game, moment.view, before)
            accident = _accident(moment.view, intended, first_missed[seat])
            cause = _cause(moment, said[seat], at_least[seat], intended, departed, accident)
            words = WORDS[said[seat]], WORDS[required[seat]]
            yield Departure(round, seat + 1, *words, cause, accident)


def _cause(
    moment: Moment, said: int, at_least: int, intended: View, departed: Array, accident: str | None
) -> Cause:
    if _temperament_changed(moment, said):
        return "erred"
    wary = moment.mind.sincere.cautious
    deceived = _heard_a_wrong_answer(moment.view, departed)
    follows = _follows(said, moment.view, at_least, deceived or accident is not None)
    # An accident is not to blame if the others' answers would have misled the child anyway.
    misled_anyway = deceived and _follows(said, intended, _quiet_rounds(intended.heard) + 1, True)
    if follows and accident and not misled_anyway:
        return "uninformed"
    if wary and said == UNKNOWN:
        return "cautious"
    return "misled" if deceived and (follows or wary) else "erred"


def _follows(said: int, view: View, at_least: int, disturbed: bool) -> bool:
    """Whether an answer is a proper one for this view, be it exact or taken on trust."""
    if said == PAPER.read(float(ExactMind().output(view, None))):
        return True
    if view.puzzle.classic:
        return bool(said == rule(view.seen, at_least, view.another_claims))
    # Other puzzles have no rule for trust. Where no world fits, the fault is not the child's.
    return disturbed and not np.any(reasoner(view.puzzle).possible(view))


def _temperament_changed(moment: Moment, said: int) -> bool:
    mind, view = moment.mind.sincere, moment.view.as_batch()
    if mind is moment.mind or type(mind.start(view)) is not type(moment.memory):
        return False
    meant = np.ravel(mind.output(view, stack_memories([moment.memory])))[0]
    return bool(mind.thresholds.read(meant) != said)


def _heard_a_wrong_answer(view: View, departed: Array) -> bool:
    last_heard = np.maximum(view.heard.unknown_until, view.heard.since)
    return bool(((departed > 0) & (departed <= last_heard)).any())


def _intended_view(game: "Game", view: View, said: Transcript) -> View:
    """The view that the child would have had with no accident, among the same classmates."""
    observed = game.puzzle.observe(game.world, np.array([view.seat]))[0]
    return view.seeing(observed).hearing(heard_without_accident(view, said))


def _accident(view: View, intended: View, first_missed: int) -> str | None:
    accidents = []
    if len(wrong := np.flatnonzero(view.observed != intended.observed)):
        accidents.append(f"misread {_name_observations(view, wrong.tolist())}")
    heard, due = view.heard, intended.heard
    if first_missed:
        accidents.append(f"missed the broadcast of round {first_missed}")
    elif (heard.answers != due.answers).any() or (heard.since != due.since).any():
        accidents.append("did not hear the answers as they were given")
    return " and ".join(accidents) or None


def _name_observations(view: View, columns: list[int]) -> str:
    """Some of the things that a child is shown: "the forehead of child 2", or "x + y"."""
    if isinstance(view.puzzle, MuddyChildren):
        foreheads = "forehead" if len(columns) == 1 else "foreheads"
        return f"the {foreheads} of {name_children([column + 1 for column in columns])}"
    labels = view.puzzle.observation_labels(view.seat)
    return listed([labels[column] for column in columns])


def _quiet_rounds(heard: Transcript) -> int:
    """How many rounds passed before the first yes."""
    return int(heard.unknown_until[heard.answers == YES].min(initial=heard.rounds))
