"""Regions of the classic puzzle's situations, and bounds on a network's output over them.

With the inputs `seen`, `at_least` and `claim`, every situation of every class is of three kinds:

    no       (x + 1,     x + 1, 1)
    unknown  (x + y + 1, x + 1, 0)
    yes      (x,         x + 1, 0)

Here x and y are whole numbers from 0 up. A region has three sides: a range of x, one of y and one
of x + y. A range may be endless. tanh is bounded, so the output is bounded even then.
"""

from typing import NamedTuple, Self

import numpy as np

from learners.networks import Networks
from learners.population import right_ranges
from logic.answers import Array
from logic.puzzle import MAX_CHILDREN

# By answer code: the inputs where x and y are 0, and the upper ends of the three sides.
_ORIGINS = np.array([[1, 1, 1], [1, 1, 0], [0, 1, 0]], float)
_ENDS = np.array([[np.inf, 0, np.inf], [np.inf, np.inf, np.inf], [np.inf, 0, np.inf]])

_EPSILON = np.finfo(float).eps
_TANH_ERROR = 1e-11
"""More than the error of tanh, both NumPy's and the kernel's."""


class Regions(NamedTuple):
    """For each region: whose network, which answer is due, and the (3,) ends of its sides."""

    network: Array
    answer: Array
    low: Array
    high: Array

    @classmethod
    def everything(cls, networks: int) -> Self:
        """Three regions for each network, which hold every situation of every class."""
        answers = np.tile(np.arange(3), networks)
        owners = np.arange(networks).repeat(3)
        return cls(owners, answers, np.zeros((len(answers), 3)), _ENDS[answers])

    @classmethod
    def together(cls, *parts: "Regions") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, some: Array) -> "Regions":
        return Regions(*(part[some] for part in self))

    @property
    def least_seen(self) -> Array:
        seen: Array = _ORIGINS[self.answer, 0] + self.low[:, 2]
        return seen

    @property
    def most_seen(self) -> Array:
        seen: Array = _ORIGINS[self.answer, 0] + self.high[:, 2]
        return seen

    @property
    def single(self) -> Array:
        """Whether each region is one situation."""
        return np.asarray((self.low == self.high).all(axis=1))

    def corners(self) -> "Regions":
        """One situation of each region, with the least `seen`."""
        total = self.low[:, 2]
        x = np.maximum(self.low[:, 0], total - self.high[:, 1])
        corner = np.column_stack([x, total - x, total])
        return self._replace(low=corner, high=corner)

    def halves(self, doubt: Array) -> "Regions":
        """Each cut across its most doubtful side: in the middle, or at twice an endless start."""
        rows, side = np.arange(len(doubt)), np.where(self.low < self.high, doubt, -1).argmax(axis=1)
        low, high = self.low[rows, side], self.high[rows, side]
        cut = np.where(np.isinf(high), 2 * low + 1, np.floor((low + high) / 2))
        ends, starts = self.high.copy(), self.low.copy()
        ends[rows, side], starts[rows, side] = cut, cut + 1
        return Regions.together(self._replace(high=ends), self._replace(low=starts))._tightened()

    def _tightened(self) -> "Regions":
        """With each side cut down to the values that the other two allow."""
        (x0, y0, total0), (x1, y1, total1) = self.low.T, self.high.T
        low = np.maximum(self.low, np.column_stack([total0 - y1, total0 - x1, x0 + y0]))
        high = np.minimum(self.high, np.column_stack([total1 - y0, total1 - x0, x1 + y1]))
        return self._replace(low=low, high=high)


class Judgement(NamedTuple):
    """Whether each region is surely all `right` or surely all `wrong`, and (regions, 3) how much
    of any `doubt` is owed to each side."""

    right: Array
    wrong: Array
    doubt: Array


class Bounds:
    """Interval arithmetic on networks with the count mapping's inputs, rounded outwards.

    A unit's drive, the sum that goes into its tanh, can be written with any two of the three
    sides. Each form gives bounds, and the tightest are kept. Opposite weights on `seen` and
    `at_least` cancel exactly, because the sum of two floats is zero only if they do.
    """

    def __init__(self, networks: Networks) -> None:
        weights, biases = networks.first[:, :3], networks.first[:, 3]
        seen, at_least, none = weights[:, 0], weights[:, 1], np.zeros_like(biases)
        both = seen + at_least
        forms = [[both, seen, none], [at_least, none, seen], [none, -at_least, both]]
        self._slopes = np.moveaxis(np.array(forms), 2, 0)  # (networks, forms, sides, units)
        self._starts = _ORIGINS @ weights + biases[:, None]
        self._outgoing, self._bias = networks.second[:, 0], networks.bias[:, 0]
        # A game's own arithmetic rounds too, most of all in adding up a class's foreheads.
        largest_drives = np.abs(weights).sum(axis=1) * MAX_CHILDREN + np.abs(biases)
        self._drift = _EPSILON * MAX_CHILDREN * largest_drives
        self._margin = _TANH_ERROR * (np.abs(self._outgoing).sum(axis=1) + np.abs(self._bias))
        self._lowest, self._highest = right_ranges(networks.thresholds, margin=0)

    def judge(self, regions: Regions) -> Judgement:
        who = regions.network
        shares = np.tanh(self._drives(regions)) * self._outgoing[who]
        least = self._bias[who] + shares.min(axis=0).sum(axis=1) - self._margin[who]
        most = self._bias[who] + shares.max(axis=0).sum(axis=1) + self._margin[who]
        lowest, highest = self._lowest[regions.answer], self._highest[regions.answer]
        doubt = (self._blame(regions) * np.abs(shares[1] - shares[0])[:, None]).sum(axis=2)
        right = (least > lowest) & (most < highest)
        return Judgement(right, (most < lowest) | (least > highest), doubt)

    def _drives(self, regions: Regions) -> Array:
        """(2, regions, units): the least and the most of each unit's drive."""
        who, slopes = regions.network, self._slopes[regions.network]
        near = slopes * regions.low[:, None, :, None]
        far = slopes * np.where(slopes == 0, 0, regions.high[:, None, :, None])
        lower, upper = np.minimum(near, far), np.maximum(near, far)
        least = (lower - 8 * _EPSILON * np.abs(lower)).sum(axis=2).max(axis=1)
        most = (upper + 8 * _EPSILON * np.abs(upper)).sum(axis=2).min(axis=1)
        start = self._starts[who, regions.answer]
        return np.stack([start + least - self._drift[who], start + most + self._drift[who]])

    def _blame(self, regions: Regions) -> Array:
        """(regions, sides, units): each side's share of the width of a unit's drive."""
        # An endless side outweighs any other, and of two, the one that has been cut less far.
        endless = 1e60 / (regions.low + 1)
        widths = np.where(np.isinf(regions.high), endless, regions.high - regions.low)
        spans = np.abs(self._slopes[regions.network]) * widths[:, None, :, None]
        tightest = spans.sum(axis=2, keepdims=True).argmin(axis=1, keepdims=True)
        spans = np.take_along_axis(spans, tightest, axis=1)[:, 0]
        shares: Array = spans / (spans.sum(axis=1, keepdims=True) + np.finfo(float).tiny)
        return shares
