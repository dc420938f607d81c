"""The mind that answers with a network."""

import copy
from typing import Any

import numpy as np

from learners.mappings import Mapping
from learners.networks import layers_of
from learners.population import Population
from logic.answers import PAPER, Array, Batch
from logic.mind import Mind
from logic.puzzle import Puzzle
from logic.view import View


class NetworkMind(Mind):
    """Feeds each child's inputs to that child's learner, and reports what comes out.

    The learner in seat s is number s of `learners`, unless `own` holds an estimator for it. Such
    an estimator is read afresh for every answer, so that refitting it takes effect at once.
    """

    uses_chance = False

    def __init__(self, mapping: Mapping, learners: Population) -> None:
        self.mapping, self.learners = mapping, learners
        self.thresholds = getattr(learners, "thresholds", PAPER)
        self.own: dict[int, Any] = {}

    def check(self, puzzle: Puzzle) -> None:
        self.mapping.check(puzzle)

    def start(self, view: View) -> Any:
        return self.mapping.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.mapping.remember(view, memory)

    def output(self, view: View, memory: Any) -> Batch:
        return self.outputs(view, memory)[..., 0]

    def outputs(self, view: View, memory: Any) -> Array:
        """(..., outputs): all that each child's learner gives. The first is its answer."""
        inputs = np.asarray(self.mapping.inputs(view, memory), float)
        rows = inputs.reshape(-1, inputs.shape[-1])
        seats = np.empty(inputs.shape[:-1], np.int64)
        seats[...] = view.seat
        return self._predict(seats.ravel(), rows).reshape(*inputs.shape[:-1], -1)

    def _predict(self, seats: Array, rows: Array) -> Array:
        if len(seats) == 1 and int(seats[0]) in self.own:
            return _own_outputs(self.own[int(seats[0])], rows)
        outputs = self.learners.predict(seats, rows)
        for seat, estimator in self.own.items():
            if (mine := seats == seat).any():
                outputs[mine] = _own_outputs(estimator, rows[mine])
        return outputs

    def learner(self, seat: int) -> Any:
        return self.own[seat] if seat in self.own else self.learners.learner(seat)

    def with_learner(self, seat: int, estimator: Any) -> Mind:
        if self.own.get(seat) is estimator:
            return self
        mind = copy.copy(self)
        mind.own = self.own | {seat: estimator}
        return mind

    def __repr__(self) -> str:
        return f"<NetworkMind with the {self.mapping.name} mapping>"


def _own_outputs(estimator: Any, rows: Array) -> Array:
    layers = layers_of(estimator)
    if layers is None:
        return np.asarray(estimator.predict(rows), float).reshape(len(rows), -1)
    # The same sum as `predict`, without its checks, which take ten times as long.
    weights, biases, out_weights, out_biases = layers
    outputs: Array = np.tanh(rows @ weights + biases) @ out_weights + out_biases
    return outputs
