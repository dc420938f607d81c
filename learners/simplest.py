"""Finding the simplest tanh network that fits some situations.

Simple means few hidden units, each of which weighs few inputs, in small whole-number proportions.
Nothing here knows what the inputs stand for. The search is greedy, so a simpler one may exist.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

import numpy as np

from learners.least_squares import Goal, Units, fit, loss
from learners.lessons import Situations
from learners.regressors import Layers
from logic.answers import Array

SLACK = 0.1
"""How far from 0.5 an unknown may be at no cost. A yes over 1 or a no under 0 is free too."""
CLOSE = 0.1
"""A network fits if no output is further than this outside its free range."""
_ROUNDINGS = 30
"""How many ways of rounding the units are tried, coarsest first."""
_UNUSED = 0.01
"""The length of a unit's weights below which the penalty has removed it."""
_GRID = 2.0**-30
"""Scales are multiples of this, so that a whole number times a scale is exact in floating point."""


class _Rounded(NamedTuple):
    """Units whose incoming weights are one scale each, times (units, inputs) whole numbers."""

    proportions: Array
    units: Units

    def complexity(self) -> float:
        """One for each unit, plus the sizes of all the whole numbers."""
        return len(self.proportions) + float(np.abs(self.proportions).sum())

    def multiplied_out(self) -> Units:
        scales = np.round(self.units.incoming / _GRID) * _GRID
        return self.units._replace(incoming=scales * self.proportions)


class _Search:
    def __init__(self, situations: Situations, leeway: float, penalty: float) -> None:
        # Centred inputs are easier to fit. Biases are free, so the best network is the same.
        self.centre = situations.inputs.mean(axis=0)
        self.inputs, self.answers = situations.inputs - self.centre, situations.answers[:, 0]
        self.leeway, self.penalty = leeway, penalty * leeway

    def goal(self, slack: float) -> Goal:
        """The three answers weigh the same, however many situations call for each."""
        slack, counts = slack * self.leeway, np.bincount(self.answers)
        lowest, highest = np.array([[-np.inf, 0.5 - slack, 1], [0, 0.5 + slack, np.inf]])
        return Goal(lowest[self.answers], highest[self.answers], 1 / (3 * counts[self.answers]))

    def fits(self, units: Units, features: Array) -> bool:
        misses = self.goal(SLACK).misses(units.outputs(features))
        return bool(np.abs(misses).max() <= CLOSE * self.leeway)

    def fewest_units(self, starts: list[Units]) -> list[Units]:
        """Where the starts end, without their unused units. The lowest loss comes first."""
        features, goal, ends = self.inputs[:, None], self.goal(SLACK), {}
        for start in starts:
            units = fit(start, features, goal, self.penalty, steps=150)
            units = units.take(np.flatnonzero(units.lengths() > _UNUSED))
            # Starts that reach the same loss have found the same network, in some other order.
            ends[float(f"{loss(units, features, goal, self.penalty):.2e}")] = units
        return [ends[lowest] for lowest in sorted(ends)]

    def in_proportions(self, proportions: Array, like: Units) -> _Rounded | None:
        """The network whose units have these proportions, if one fits, starting from `like`."""
        scales = (like.incoming * proportions).sum(axis=1) / (proportions**2).sum(axis=1)
        features = (self.inputs @ proportions.T)[:, :, None]
        # With so few weights left to choose, they can be fitted more closely.
        start, goal = like._replace(incoming=scales[:, None]), self.goal(SLACK / 4)
        units = fit(start, features, goal, self.penalty / 4, steps=40)
        return _Rounded(proportions, units) if self.fits(units, features) else None

    def rounded(self, free: Units) -> _Rounded | None:
        """The same units in the smallest whole proportions that fit, if any do."""
        tries = (self.in_proportions(one, free) for one in _roundings(free.incoming))
        best = next((one for one in tries if one is not None), None)
        if best is None:
            return None
        while simpler := next(filter(None, self.simplifications(best)), None):
            best = simpler
        return best

    def simplifications(self, rounded: _Rounded) -> Iterator[_Rounded | None]:
        """The network without each unit, and then without each weight; None where it misfits."""
        proportions, like = rounded.proportions, rounded.multiplied_out()
        for unit in range(len(proportions)):
            others = np.delete(np.arange(len(proportions)), unit)
            yield self.in_proportions(proportions[others], like.take(others))
        for unit, column in np.argwhere(proportions):
            fewer = proportions.copy()
            fewer[unit, column] = 0
            if fewer[unit].any():
                yield self.in_proportions(fewer, like)


def simplest(
    starts: list[Layers], situations: Situations, leeway: float, penalty: float
) -> Layers | None:
    """The simplest network found from some first weights, or None if none that fits was found.

    It has their shape, and the weights of the units that it does not need are zero. `leeway` is
    that of the thresholds, and `penalty` the cost of a unit's weights.
    """
    search = _Search(situations, leeway, penalty)
    ends = search.fewest_units([Units(one[0].T, one[1], one[2][:, 0], one[3][0]) for one in starts])
    if rounded := [one for one in map(search.rounded, ends) if one is not None]:
        units = min(rounded, key=_Rounded.complexity).multiplied_out()
    elif fitting := [end for end in ends if search.fits(end, search.inputs[:, None])]:
        units = fitting[0]
    else:
        return None
    used = len(units.biases)
    weights, biases, out_weights, out_biases = map(np.zeros_like, starts[0])
    weights[:, :used] = units.incoming.T
    biases[:used] = units.biases - units.incoming @ search.centre
    out_weights[:used, 0], out_biases[0] = units.outgoing, units.bias
    return weights, biases, out_weights, out_biases


def _roundings(incoming: Array) -> Iterator[Array]:
    """Whole-number proportions near these: first with each unit's largest 1, then ever finer."""
    if not len(incoming) or not incoming.any(axis=1).all():
        return
    shares = incoming / np.abs(incoming).max(axis=1, keepdims=True)
    finer = (
        some
        for steps in range(_ROUNDINGS)
        for some in combinations_with_replacement(range(len(shares)), steps)
    )
    for some in islice(finer, _ROUNDINGS):
        largest = 1 + np.bincount(np.array(some, int), minlength=len(shares))
        yield np.round(shares * largest[:, None]) + 0.0  # Adding 0 turns -0 into 0.
