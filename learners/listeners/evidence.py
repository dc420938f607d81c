"""Graded evidence: who said what, when, with what on their forehead, and how good their word is."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from learners.mappings import Mapping, columns
from logic.answers import NO, NOT_HEARD, YES, Array
from logic.driver import play_games
from logic.judge import false_answers
from logic.mind import Memory, Mind
from logic.puzzle import Puzzle
from logic.view import View

COUNTS = ("seen", "at_least", "claim")
# When an answer came, counted from the round of the first yes or, without one, the latest round.
# Later answers are left out: after a claim, all are bound to say no whatever they see.
_KINDS = [(YES, "then"), (NO, "earlier"), (NO, "just before"), (NO, "then")]
_WHEN = ("earlier", "just before", "then", "later")
_BINS = list(product(("clean", "muddy"), _KINDS))
_BIN_OF = np.full((2, NOT_HEARD + 1, len(_WHEN)), -1)
for _index, (_forehead, (_answer, _when)) in enumerate(_BINS):
    _BIN_OF[int(_forehead == "muddy"), _answer, _WHEN.index(_when)] = _index


class EvidenceMapping(Mapping):
    """The counts, then a tally of the classmates' answers by forehead, answer and time.

    Each answer is split between a trusted and a doubted tally by its speaker's `distrust`, a
    number from 0 to 1 for each seat.
    """

    name = "evidence"

    def __init__(self, distrust: Array) -> None:
        self.distrust = distrust

    def inputs(self, view: View, memory: Memory) -> Array:
        tallies = self.tally(view, memory, np.stack([1 - self.distrust, self.distrust]))
        return columns(view, view.seen, memory.at_least, memory.claim, tallies)

    def tally(self, view: View, memory: Memory, weights: Array) -> Array:
        """For each row of (tallies, n) speakers' weights, their sum in every bin."""
        then = np.asarray(memory.at_least - 1 + memory.claim)[..., None]
        when = (view.heard.since - then).clip(-2, 1) + 2
        bins = _BIN_OF[view.foreheads.astype(np.int8), view.heard.answers, when]
        rows = bins.reshape(-1, bins.shape[-1])
        sums = np.zeros((len(rows), len(weights), len(_BINS) + 1))  # The last is for all else.
        for speaker, weight in enumerate(weights.T):
            sums[np.arange(len(rows)), :, rows[:, speaker]] += weight
        return sums[..., :-1].reshape(*bins.shape[:-1], -1).round(6)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        tallies = [
            f"{trust} {forehead} {'yes' if answer == YES else 'no'} {when}"
            for trust in ("trusted", "doubted")
            for forehead, (answer, when) in _BINS
        ]
        return [*COUNTS, *tallies]


def past_record(puzzle: Puzzle, minds: Sequence[Mind], mud: Array, seed: int) -> Array:
    """For each seat, the share of these games in which it gave the first false answer.

    Later false answers are not held against anyone, since they may only have been misled.
    """
    games = play_games(puzzle, minds, mud, seed)
    when = np.where(false_answers(games.answers, mud), games.since, np.inf)
    first = np.isfinite(when) & (when == when.min(axis=1, keepdims=True))
    # In steps of 0.05, so that alike speakers give equal inputs.
    return np.asarray(np.round(first.mean(axis=0) * 20) / 20)
