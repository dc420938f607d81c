"""Ways of listening to classmates who may be wrong."""

from collections.abc import Callable, Sequence
from statistics import fmean

from learners.listeners.fuzzy import train_fuzzy
from learners.listeners.wary import train_forgetful, train_wary
from logic.bayes import BayesMind
from logic.mind import Mind
from logic.puzzle import Puzzle
from logic.rules import RulesMind

Listener = Callable[[Puzzle, Sequence[Mind], Sequence[float], int], Mind]
"""Makes child 1's mind from the puzzle, the others' minds, each seat's slip rate and a seed."""


def _trusting(
    puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int
) -> Mind:
    return RulesMind()


def _bayes(puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int) -> Mind:
    return BayesMind(tuple(slips))


def _average(puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int) -> Mind:
    """A Bayesian who is told only the classmates' mean slip rate."""
    return BayesMind((fmean(slips[1:]),) * puzzle.children)


LISTENERS: dict[str, Listener] = {
    "trusting": _trusting,
    "bayes": _bayes,
    "average": _average,
    "wary": train_wary,
    "fuzzy": train_fuzzy,
    "forgetful": train_forgetful,
}
MAX_CHILDREN = 20
