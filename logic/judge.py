"""Scoring games against the ones that perfect reasoners play."""

from typing import NamedTuple

import numpy as np

from logic.answers import NO, YES, Array
from logic.exact.reasoner import Games
from logic.transcript import NEVER


class Scores(NamedTuple):
    """For each game: its two verdicts, its false answers and its first mistake (0 if none)."""

    solved: Array
    textbook: Array
    wrong: Array
    mistake_round: Array
    mistake_child: Array


def false_answers(answers: Array, mud: Array) -> Array:
    """Which children said yes though clean, or no though muddy."""
    false: Array = ((answers == YES) & ~mud) | ((answers == NO) & mud)
    return false


def departures(played: Games, exact: Games) -> Array:
    """The round in which each child first answered otherwise than in the exact game, or 0."""
    differs = (played.since != exact.since) | (played.answers != exact.answers)
    earlier = np.minimum(played.since, exact.since)
    rounds: Array = np.where(earlier > 0, earlier, np.maximum(played.since, exact.since)) * differs
    return rounds


def judge(played: Games, exact: Games, mud: Array) -> Scores:
    wrong = false_answers(played.answers, mud).sum(axis=-1, dtype=np.int16)
    solved = (wrong == 0) & ~((exact.since > 0) & (played.since == 0)).any(axis=-1)
    departed = departures(played, exact)
    departed[departed == 0] = NEVER
    first = departed.min(axis=-1)
    erred = first < NEVER
    return Scores(solved, ~erred, wrong, first * erred, (departed.argmin(axis=-1) + 1) * erred)
