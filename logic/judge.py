"""Scoring games against the ones that perfect reasoners play."""

from typing import NamedTuple

import numpy as np

from logic.answers import NO, YES, Array
from logic.exact.reasoner import Games
from logic.puzzle import Puzzle
from logic.transcript import NEVER


class Scores(NamedTuple):
    """What the judge finds in each game.

    Attributes:
        solved: no yes or no is false, and all who decide in the exact game have decided.
        textbook: every answer in every round equals the exact game's.
        wrong: how many children gave a false yes or no.
        mistake_round, mistake_child: the first departure from the exact game; 0 if none.
        knew: the share of the children asked who decided rightly.
        false: (..., n) which children gave a false yes or no.
    """

    solved: Array
    textbook: Array
    wrong: Array
    mistake_round: Array
    mistake_child: Array
    knew: Array
    false: Array


def false_answers(answers: Array, truths: Array) -> Array:
    """Which children said yes though their question is false, or no though it is true."""
    false: Array = ((answers == YES) & ~truths) | ((answers == NO) & truths)
    return false


def departures(played: Games, exact: Games) -> Array:
    """The round in which each child first answered otherwise than in the exact game, or 0."""
    differs = (played.since != exact.since) | (played.answers != exact.answers)
    earlier = np.minimum(played.since, exact.since)
    rounds: Array = np.where(earlier > 0, earlier, np.maximum(played.since, exact.since)) * differs
    return rounds


def judge(puzzle: Puzzle, played: Games, exact: Games, worlds: Array) -> Scores:
    """Score the games that were played in some worlds."""
    false, decided = false_answers(played.answers, puzzle.truths(worlds)), played.since > 0
    departed = departures(played, exact)
    departed[departed == 0] = NEVER
    if puzzle.asks_value.any():
        false |= puzzle.asks_value & decided & _unfounded(puzzle, played, exact, departed)
    wrong = false.sum(axis=-1, dtype=np.int16)
    knew = (decided.sum(axis=-1, dtype=np.int16) - wrong) / np.count_nonzero(puzzle.asked)
    solved = (wrong == 0) & ~((exact.since > 0) & ~decided).any(axis=-1)
    first = departed.min(axis=-1)
    erred = first < NEVER
    round, child = (np.where(erred, when, 0) for when in (first, departed.argmin(axis=-1) + 1))
    return Scores(solved, ~erred, wrong, round, child, knew, false)


def _unfounded(puzzle: Puzzle, played: Games, exact: Games, departed: Array) -> Array:
    """Where an "I know" came sooner than a perfect reasoner's, or after a wrong answer."""
    too_early = (exact.since == 0) | (played.since < exact.since)
    others = puzzle.hearing & ~np.eye(puzzle.children, dtype=bool)
    first_wrong_heard = np.where(others, departed[..., None, :], NEVER).min(axis=-1)
    return np.asarray(too_early | (first_wrong_heard < played.since))
