"""A regular fuzzy network, built from the general definition.

Inputs, weights and output are fuzzy numbers. Inputs and weights are symmetric triangles, a centre
and a spread, so the cut at level alpha is centre +- (1 - alpha) spread. Each cut goes through the
network by interval arithmetic. Inputs and logistic units are never negative, which makes the
exact product of intervals a pair of matrix products.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from learners.regressors import Layers
from logic.answers import Array

LEVELS = (0.0, 0.5, 1.0)
Interval = tuple[Array, Array]


class Fuzzy(NamedTuple):
    centre: Array
    spread: Array

    def cut(self, level: float) -> Interval:
        return self.centre - (1 - level) * self.spread, self.centre + (1 - level) * self.spread


@dataclass(frozen=True, eq=False)
class FuzzyNetwork:
    """`first` is (inputs + 1, hidden) and `second` (hidden + 1, 1), the last rows their biases."""

    first: Fuzzy
    second: Fuzzy

    @classmethod
    def around(cls, layers: Layers, spread: float) -> Self:
        """The network whose centres compute the same as a tanh network: tanh(x) = 2 s(2x) - 1."""
        weights, biases, out_weights, out_biases = layers
        first = 2 * np.vstack([weights, biases])
        second = np.vstack([2 * out_weights, out_biases - out_weights.sum(axis=0)])
        return cls(*(Fuzzy(centre, np.full(centre.shape, spread)) for centre in (first, second)))

    def centres(self) -> Layers:
        """The tanh network that computes the same as the centres: the reverse of `around`."""
        first, out_weights = self.first.centre / 2, self.second.centre[:-1] / 2
        return first[:-1], first[-1], out_weights, self.second.centre[-1] + out_weights.sum(axis=0)

    def cut(self, inputs: Fuzzy, level: float) -> Interval:
        """The (rows,) ends of the output's cut at a level."""
        low, high = self._forward(inputs, level)[2]
        return low[:, 0], high[:, 0]

    def defuzzify(self, inputs: Fuzzy) -> Array:
        """The mean of the cuts' midpoints, the higher levels counting for more."""
        middles = [np.mean(self.cut(inputs, level), axis=0) for level in LEVELS]
        return np.asarray(np.average(middles, axis=0, weights=np.add(LEVELS, 0.5)))

    def _forward(self, inputs: Fuzzy, level: float) -> tuple[Interval, Interval, Interval]:
        given = _with_ones(inputs.cut(level))
        low, high = _product(given, self.first.cut(level))
        hidden = _with_ones((0.5 + np.tanh(low / 2) / 2, 0.5 + np.tanh(high / 2) / 2))
        return given, hidden, _product(hidden, self.second.cut(level))

    def loss(
        self, inputs: Fuzzy, targets: Fuzzy, weights: Array, levels: Sequence[float] = LEVELS
    ) -> tuple[float, "FuzzyNetwork"]:
        """The weighted squared distance between the ends of the output's and the target's cuts,
        and its gradient by back-propagation."""
        loss = 0.0
        slopes = [Fuzzy(*np.zeros((2, *layer.centre.shape))) for layer in (self.first, self.second)]
        for level in levels:
            given, hidden, output = self._forward(inputs, level)
            share = (weights * (level + 0.5) / weights.sum())[:, None]
            low, high = (
                end - goal[:, None] for end, goal in zip(output, targets.cut(level), strict=True)
            )
            loss += float((share * (low**2 + high**2)).sum()) / 2
            blame, second = (share * low, share * high), self.second.cut(level)
            _accumulate(slopes[1], hidden, second, blame, level)
            to_low, to_high = _blame_inputs(second, blame)
            blame = (
                (to_low * hidden[0] * (1 - hidden[0]))[:, :-1],
                (to_high * hidden[1] * (1 - hidden[1]))[:, :-1],
            )
            _accumulate(slopes[0], given, self.first.cut(level), blame, level)
        return loss, FuzzyNetwork(*slopes)

    def flat(self) -> Array:
        """All the centres, then all the spreads."""
        return np.concatenate(
            [layer[part].ravel() for part in (0, 1) for layer in (self.first, self.second)]
        )

    def shaped(self, flat: Array) -> "FuzzyNetwork":
        """A network of this shape from the numbers that `flat` gives."""
        parts, size = flat.reshape(2, -1), self.first.centre.size
        first = Fuzzy(*parts[:, :size].reshape(2, *self.first.centre.shape))
        return FuzzyNetwork(first, Fuzzy(*parts[:, size:].reshape(2, -1, 1)))

    def fit(
        self,
        inputs: Fuzzy,
        targets: Fuzzy,
        weights: Array,
        steps: int,
        levels: Sequence[float] = LEVELS,
    ) -> "FuzzyNetwork":
        """The network after some steps of L-BFGS, with spreads kept from going negative.

        Spreads play no part at level 1, so with that level alone this trains a crisp network.
        """
        from scipy.optimize import minimize
        from threadpoolctl import threadpool_limits

        def objective(flat: Array) -> tuple[float, Array]:
            loss, gradient = self.shaped(flat).loss(inputs, targets, weights, levels)
            return loss, gradient.flat()

        start = self.flat()
        bounds = [(None, None)] * (len(start) // 2) + [(0, None)] * (len(start) // 2)
        options = {"maxiter": steps, "ftol": 0, "gtol": 0}
        with threadpool_limits(1):  # Sums split between threads would round differently.
            found = minimize(
                objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
            )
        return self.shaped(found.x)


def _with_ones(ends: Interval) -> Interval:
    low, high = (np.column_stack([end, np.ones(len(end))]) for end in ends)
    return low, high


def _product(x: Interval, w: Interval) -> Interval:
    """The exact range of x @ w for x >= 0: a positive weight is least on the least input."""
    low = x[0] @ w[0].clip(min=0) + x[1] @ w[0].clip(max=0)
    return low, x[1] @ w[1].clip(min=0) + x[0] @ w[1].clip(max=0)


def _blame_inputs(w: Interval, blame: Interval) -> Interval:
    low = blame[0] @ w[0].clip(min=0).T + blame[1] @ w[1].clip(max=0).T
    return low, blame[0] @ w[0].clip(max=0).T + blame[1] @ w[1].clip(min=0).T


def _accumulate(slope: Fuzzy, x: Interval, w: Interval, blame: Interval, level: float) -> None:
    low = np.where(w[0] > 0, x[0].T @ blame[0], x[1].T @ blame[0])
    high = np.where(w[1] > 0, x[1].T @ blame[1], x[0].T @ blame[1])
    slope.centre[...] += low + high
    slope.spread[...] += (1 - level) * (high - low)
