"""Fitting one small tanh network by Levenberg-Marquardt, under a penalty that removes whole units.

SciPy's least squares has no such penalty, and the Adam kernel stops too far from the minimum to
show which units are needed.
"""

from typing import NamedTuple

import numpy as np

from logic.answers import Array

_SETTLED = 1e-6
"""A step that gains less than this share of the loss is the last."""


class Goal(NamedTuple):
    """For each row, the range in which an output costs nothing, and how much a miss weighs."""

    lowest: Array
    highest: Array
    weights: Array

    def misses(self, outputs: Array) -> Array:
        missed: Array = outputs - np.clip(outputs, self.lowest, self.highest)
        return missed


class Units(NamedTuple):
    """A network with one output: (units, features) `incoming`, and (units,) of the next two."""

    incoming: Array
    biases: Array
    outgoing: Array
    bias: float

    def take(self, units: Array) -> "Units":
        return Units(self.incoming[units], self.biases[units], self.outgoing[units], self.bias)

    def activity(self, features: Array) -> Array:
        """(rows, units), for (rows, units, features): each unit may have features of its own."""
        active: Array = np.tanh((features * self.incoming).sum(axis=2) + self.biases)
        return active

    def outputs(self, features: Array) -> Array:
        outputs: Array = self.activity(features) @ self.outgoing + self.bias
        return outputs

    def lengths(self) -> Array:
        """The length of each unit's incoming and outgoing weights together; never quite zero."""
        lengths: Array = np.sqrt((self.incoming**2).sum(axis=1) + self.outgoing**2 + 1e-12)
        return lengths


def loss(units: Units, features: Array, goal: Goal, penalty: float) -> float:
    """Half the weighted squared misses, plus `penalty` times the units' `lengths`."""
    misses = goal.misses(units.outputs(features))
    return float(goal.weights @ misses**2 / 2 + penalty * units.lengths().sum())


def fit(units: Units, features: Array, goal: Goal, penalty: float, steps: int) -> Units:
    """The network after at most so many steps down the `loss`."""
    now, damping = loss(units, features, goal, penalty), 1e-2
    for _ in range(steps):
        gradient, curvature = _derivatives(units, features, goal, penalty)
        while True:
            step = np.linalg.solve(curvature + damping * np.eye(len(gradient)), gradient)
            stepped = _unpacked(_packed(units) - step, units.incoming.shape)
            if (then := loss(stepped, features, goal, penalty)) < now:
                break
            if (damping := damping * 4) > 1e4:
                return units
        if now - then < _SETTLED * now:
            return stepped
        units, now, damping = stepped, then, max(damping / 4, 1e-9)
    return units


def _derivatives(units: Units, features: Array, goal: Goal, penalty: float) -> tuple[Array, Array]:
    """The loss's gradient and its Gauss-Newton curvature, in the order of `_packed`."""
    activity = units.activity(features)
    misses = goal.misses(activity @ units.outgoing + units.bias)
    missed = misses != 0
    activity, slopes = activity[missed], (1 - activity[missed] ** 2) * units.outgoing
    by_incoming = (features[missed] * slopes[:, :, None]).reshape(len(slopes), units.incoming.size)
    jacobian = np.column_stack([by_incoming, slopes, activity, np.ones(len(slopes))])
    weighted = jacobian.T * goal.weights[missed]
    # Near the present weights, the penalty acts on each unit as weight decay of this strength.
    decay = penalty / units.lengths()
    on_incoming, on_biases = decay.repeat(units.incoming.shape[1]), np.zeros_like(decay)
    decay = np.concatenate([on_incoming, on_biases, decay, [0]])
    return weighted @ misses[missed] + decay * _packed(units), weighted @ jacobian + np.diag(decay)


def _packed(units: Units) -> Array:
    return np.concatenate([units.incoming.ravel(), units.biases, units.outgoing, [units.bias]])


def _unpacked(packed: Array, shape: tuple[int, ...]) -> Units:
    biases, outgoing = shape[0] * shape[1], shape[0] * (shape[1] + 1)
    incoming = packed[:biases].reshape(shape)
    return Units(incoming, packed[biases:outgoing], packed[outgoing:-1], packed[-1])
