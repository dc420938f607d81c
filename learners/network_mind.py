"""The mind that answers with a network."""

import copy
from typing import Any

import numpy as np

from learners.lessons import Situations
from learners.mappings import CountMapping, Mapping, PaperMapping
from learners.population import Population
from learners.regressors import layers_of
from logic.answers import UNKNOWN, Array, Batch
from logic.mind import Mind
from logic.puzzle import Puzzle
from logic.view import View

_ROUNDS_AT_ONCE, _FEWEST_ROUNDS = 32, 8


class NetworkMind(Mind):
    """Feeds each child's inputs to that child's learner, and reports what comes out.

    The learner in seat s is number s of `learners`, unless `own` holds an estimator for it. Such
    an estimator is read afresh for every answer, so that refitting it takes effect at once.
    """

    def __init__(self, mapping: Mapping, learners: Population) -> None:
        self.mapping, self.learners = mapping, learners
        self.thresholds = learners.thresholds
        self.own: dict[int, Any] = {}

    def check(self, puzzle: Puzzle) -> None:
        self.mapping.check(puzzle)

    def start(self, view: View) -> Any:
        return self.mapping.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.mapping.remember_with(view, memory, self.outputs)

    def output(self, view: View, memory: Any) -> Batch:
        return self.outputs(view, memory)[..., 0]

    def outputs(self, view: View, memory: Any) -> Array:
        """(..., outputs): all that each child's learner gives. The first is its answer."""
        inputs = np.asarray(self.mapping.inputs(view, memory), float)
        rows = inputs.reshape(-1, inputs.shape[-1])
        seats = np.empty(inputs.shape[:-1], np.int64)
        seats[...] = view.seat
        return self._predict(seats.ravel(), rows).reshape(*inputs.shape[:-1], -1)

    @property
    def uses_chance(self) -> bool:  # type: ignore[override]
        """A user's own mapping might draw its inputs."""
        return not self.mapping.built_in

    @property
    def timeless(self) -> bool:  # type: ignore[override]
        return type(self.mapping) in (CountMapping, PaperMapping) and not self.own

    def silent_rounds(self, view: View, undecided: Array, most: int) -> int:
        """Asks the networks themselves, about every count that they see in each of those rounds.

        That is quick because `worst_misses` passes whole runs of rounds by interval arithmetic.
        """
        if type(self.mapping) is not CountMapping or self.own:
            return 0
        seats, counts = view.seat[undecided], np.unique(view.seen)
        silent, step = 0, _ROUNDS_AT_ONCE
        while silent + step <= most and step >= _FEWEST_ROUNDS:
            coming = view.round + silent + np.arange(step)
            seen, at_least = np.meshgrid(counts, coming, indexing="ij")
            inputs = np.column_stack([seen.ravel(), at_least.ravel(), np.zeros(seen.size)])
            quiet = Situations(inputs, np.full((seen.size, 1), UNKNOWN, np.int8))
            # A few children are tried first, since whoever speaks is seldom the only one.
            if all(self._say_unknown(some, quiet) for some in (seats[:8], seats)):
                silent += step
            else:
                step //= 2
        return silent

    def _say_unknown(self, seats: Array, situations: Situations) -> bool:
        return bool((self.learners.worst_misses(seats, situations, 0.0) < 0).all())

    def _predict(self, seats: Array, rows: Array) -> Array:
        if len(seats) == 1 and int(seats[0]) in self.own:
            return _own_outputs(self.own[int(seats[0])], rows, self.mapping.outputs)
        outputs = self.learners.predict(seats, rows)
        for seat, estimator in self.own.items():
            if (mine := seats == seat).any():
                outputs[mine] = _own_outputs(estimator, rows[mine], self.mapping.outputs)
        return outputs

    @property
    def fewest_hidden(self) -> int | None:
        """The size of the smallest hidden layer, or None for a user's own kind of learner."""
        hidden = getattr(self.learners, "hidden", None)
        return None if hidden is None else int(hidden.min())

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


def _own_outputs(estimator: Any, rows: Array, width: int) -> Array:
    """(rows, width) outputs. Any that the estimator lacks, such as a memory's, stay at 0."""
    layers = layers_of(estimator)
    if layers is None:
        outputs = np.asarray(estimator.predict(rows), float).reshape(len(rows), -1)
    else:  # The same sum as `predict`, without its checks, which take ten times as long.
        weights, biases, out_weights, out_biases = layers
        outputs = np.tanh(rows @ weights + biases) @ out_weights + out_biases
    if outputs.shape[1] < width:
        return np.pad(outputs, [(0, 0), (0, width - outputs.shape[1])])
    return outputs[:, :width]
