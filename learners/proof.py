"""Proving a class right in the classic puzzle of every size, or finding the size where it fails.

This is branch and bound over `learners.regions`. A region that bounds do not settle is cut in two,
and those of the smallest classes are examined first.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.estimators import as_networks
from learners.mappings import CountMapping
from learners.networks import Networks
from learners.regions import Bounds, Regions
from learners.trained import TrainedClass
from learners.transfer import as_counting
from logic.errors import BadInput

HORIZON = 10**15
"""Near this, floating point stops telling one count from the next. No region is cut past it."""
BUDGET = 500_000
"""The most regions examined for one network. A class gets a hundredth more for each child."""
_AT_ONCE = 2048
_LARGEST_WEIGHT = 1e100


@dataclass(frozen=True)
class Reach:
    """The class sizes in which every child is right on every situation.

    Attributes:
        proved: whether that is every size.
        largest: otherwise the largest class in which they are known to be right, or 0.
        exact: whether some child is known to be wrong in a class of one more.
        obstacle: why other sizes were not examined, if they were not.
    """

    proved: bool
    largest: int | None = None
    exact: bool = False
    obstacle: str = ""

    def summary(self) -> dict[str, Any]:
        return {"proved": self.proved, "largest_class": self.largest, "fails_past_it": self.exact}

    def __str__(self) -> str:
        if self.proved:
            return "Proved right in a class of every size."
        if self.obstacle:
            return f"Not proved for other sizes: {self.obstacle}."
        if not self.largest:
            return "Not proved right in a class of any size."
        if self.exact:
            return f"Right in a class of up to {self.largest:,}, and wrong in any larger one."
        return f"Right in a class of up to {self.largest:,}. Past that, the proof did not finish."


def prove(trained: TrainedClass) -> Reach:
    """How large a class these children are right in, taken together.

    Args:
        trained: the class. If the proof does not cover it, the result's `obstacle` says why.

    Example:
        >>> from muddylab import train
        >>> print(prove(train(3, teacher="occam", seed=1)))
        Proved right in a class of every size.
    """
    verified_in = trained.puzzle.children if trained.verified else 0
    try:
        networks = _provable(trained)
    except BadInput as obstacle:
        return Reach(False, verified_in, obstacle=str(obstacle))
    return reach_of(networks, verified_in)


def _provable(trained: TrainedClass) -> Networks:
    if not trained.puzzle.classic:
        raise BadInput("the proof covers only the classic puzzle")
    # A subclass may give other inputs, so only the mapping itself will do.
    mapping, learners = as_counting(trained.mapping, trained.learners)
    if type(mapping) is not CountMapping:
        raise BadInput("the proof covers only the count and paper mappings")
    networks = as_networks(learners)
    if networks is None:
        raise BadInput("the proof covers only tanh networks with one hidden layer")
    return networks


def reach_of(networks: Networks, verified_in: int = 0) -> Reach:
    """The reach of networks with the count mapping's inputs, taken together.

    The situations of a class of `verified_in` are known to be right, and are passed over.
    """
    parts = networks.first, networks.second, networks.bias
    if not all(np.abs(part).max() < _LARGEST_WEIGHT for part in parts):
        return Reach(False, verified_in, obstacle="some weights are too large, or not numbers")
    bounds, regions = Bounds(networks), Regions.everything(len(networks))
    # A class of n has the situations with `seen` below n. These are the least `seen` of any
    # situation found wrong, and of any left in doubt.
    wrong_at = doubted_at = np.inf
    left = BUDGET * (1 + len(networks) / 100)
    while len(regions.answer) and left > 0:
        order = regions.least_seen.argsort(kind="stable")
        now, later = regions.take(order[:_AT_ONCE]), regions.take(order[_AT_ONCE:])
        left -= len(now.answer)
        right, _, doubt = bounds.judge(now)
        now, doubt = now.take(~right), doubt[~right]
        seen, wrong = now.least_seen, bounds.judge(now.corners()).wrong
        final = now.single | (now.low.max(axis=1) >= HORIZON)
        wrong_at = seen[wrong & (seen >= verified_in)].min(initial=wrong_at)
        doubted_at = seen[final & ~wrong].min(initial=doubted_at)
        regions = Regions.together(later, now.take(~final).halves(doubt[~final]))
        matters = regions.least_seen < min(wrong_at, doubted_at)
        regions = regions.take(matters & (regions.most_seen >= verified_in))
    doubted_at = regions.least_seen.min(initial=doubted_at)
    if wrong_at == doubted_at == np.inf:
        return Reach(proved=True)
    largest = max(int(min(wrong_at, doubted_at)), verified_in)
    return Reach(False, largest, exact=bool(wrong_at == largest))
