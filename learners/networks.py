"""The population trainer: many three-layer networks in a few arrays."""

import copy
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from learners import kernels
from learners.kernels.arguments import UNITS, Descent, Exam, Rows, Weights
from learners.lessons import Lessons, Schedule, Situations
from learners.population import leeway, right_ranges
from learners.regressors import UNRECORDED, Layers, Training, as_regressor, steady
from logic import chance
from logic.answers import PAPER, Array, Thresholds

if TYPE_CHECKING:
    from sklearn.neural_network import MLPRegressor

HIDDEN = 6
MAX_HIDDEN = 256
START_SCALE = 0.1
"""Of Glorot's range. A network that starts nearly linear generalises from far fewer lessons."""


class Fit(NamedTuple):
    """Some networks in the middle of a fit, with their weights and rows whitened.

    Attributes:
        span: where their rows lie among all the lessons.
        fresh: which of them have weights that no lesson has touched.
        last_spread: for each, how much of its last input makes 1 once whitened.
        losses: to be filled in.
    """

    weights: Weights
    rows: Rows
    descent: Descent
    span: slice
    fresh: Array
    last_spread: Array
    losses: Array


def _descend(fit: Fit) -> None:
    kernels.backprop.descend(fit.weights, fit.rows, None, fit.descent, fit.losses)


@dataclass(eq=False)
class Networks:
    """Networks with one tanh hidden layer and linear outputs, laid out for the kernels.

    Each draws its first weights from its own key. `starts` counts its restarts, and `fresh` marks
    weights that no lesson has touched. Hidden layers may grow up to `most_hidden` units. `records`
    has a row of `Training` for each, and `largest_input` is the size of the inputs that they will
    meet. `Weights` describes the layout, and `Population` the methods.
    """

    first: Array
    second: Array
    bias: Array
    hidden: Array
    keys: Array
    starts: Array
    fresh: Array
    records: Array
    most_hidden: int = MAX_HIDDEN
    thresholds: Thresholds = PAPER
    largest_input: float = 1.0
    recurrent: bool = False

    @classmethod
    def _blank(cls, keys: Array, width: int, hidden: Array, outputs: int) -> Self:
        count, units = len(keys), _padded(int(hidden.max()))
        return cls(
            first=np.zeros((count, width + 1, units)),
            second=np.zeros((count, outputs, units)),
            bias=np.zeros((count, outputs)),
            hidden=hidden,
            keys=keys,
            starts=np.zeros(count, int),
            fresh=np.zeros(count, bool),
            records=np.tile(np.array(UNRECORDED), (count, 1)),
        )

    @classmethod
    def new(
        cls,
        keys: Array,
        width: int,
        outputs: int = 1,
        hidden: int | None = None,
        recurrent: bool = False,
    ) -> Self:
        """An untrained network for each key. Without `hidden` they have 6 units and may grow.

        If they are `recurrent`, their last output is a change of memory and not an answer.
        """
        networks = cls._blank(keys, width, np.full(len(keys), hidden or HIDDEN), outputs)
        networks.most_hidden, networks.recurrent = hidden or MAX_HIDDEN, recurrent
        networks._draw(np.arange(len(keys)), hidden or HIDDEN)
        return networks

    @classmethod
    def of(cls, each: Sequence[Layers], thresholds: Thresholds = PAPER) -> Self:
        """Networks with the given weights."""
        hidden = np.array([len(layers[1]) for layers in each])
        keys = np.arange(len(each), dtype=np.uint64)
        networks = cls._blank(keys, len(each[0][0]), hidden, len(each[0][3]))
        networks.thresholds = thresholds
        for learner, layers in enumerate(each):
            networks.put(learner, layers)
        return networks

    def __repr__(self) -> str:
        return f"<{len(self):,} {self.describe()}>"

    def __len__(self) -> int:
        return len(self.hidden)

    @property
    def width(self) -> int:
        """How many inputs each network takes."""
        return int(self.first.shape[1]) - 1

    def layers(self, learner: int) -> Layers:
        first = self.first[learner, :, : self.hidden[learner]]
        second = self.second[learner, :, : self.hidden[learner]]
        return first[:-1].copy(), first[-1].copy(), second.T.copy(), self.bias[learner].copy()

    def put(self, learner: int, layers: Layers) -> None:
        """Give a learner these weights, which must have its number of hidden units."""
        weights, biases, out_weights, out_biases = layers
        units = len(biases)
        self.first[learner, :-1, :units], self.first[learner, -1, :units] = weights, biases
        self.second[learner, :, :units], self.bias[learner] = out_weights.T, out_biases
        self.fresh[learner] = False

    def training(self, learner: int) -> Training:
        epochs, rows, *rest = self.records[learner].tolist()
        return Training(int(epochs), int(rows), *rest)

    def learner(self, learner: int) -> "MLPRegressor":
        seed = int(self.keys[learner]) % 2**32
        regressor = as_regressor(self.layers(learner), seed, self.training(learner))
        steady(regressor, self.largest_input)
        return regressor

    def take(self, who: Array) -> Self:
        taken = copy.copy(self)
        for name, part in vars(self).items():
            if isinstance(part, np.ndarray):
                setattr(taken, name, part[who])
        return taken

    def fingerprint(self) -> bytes:
        parts = self.first, self.second, self.bias, np.array(self.thresholds)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()

    def describe(self) -> str:
        hidden = "..".join(map(str, sorted({self.hidden.min(), self.hidden.max()})))
        return f"{self.width}-{hidden}-{self.bias.shape[1]} networks"

    def weights(self, who: Array | slice = slice(None)) -> Weights:
        """These networks as the kernels take them."""
        return Weights(self.first[who], self.second[who], self.bias[who], self.hidden[who])

    def _draw(self, who: Array, units: int) -> None:
        keys = chance.key(self.keys[who], "weights", self.starts[who])[:, None, None]
        for layer, (weights, fan) in enumerate([(self.first, self.width), (self.second, 1)]):
            places = np.arange(weights.shape[1] * units).reshape(-1, units)
            reach = START_SCALE * np.sqrt(6 / (fan + units))
            weights[who, :, :units] = reach * (2 * chance.uniform(keys, 2 * places + layer) - 1)
        self.bias[who], self.fresh[who], self.hidden[who] = 0.5, True, units
        self.records[who] = UNRECORDED
        if self.recurrent:
            self.bias[who, -1] = 0.0  # Any other start would be a counter, built in.

    def restart(self, learner: int, grow: bool) -> None:
        units = int(self.hidden[learner])
        if grow:
            units = max(units, min(units * 5 // 3, self.most_hidden))
        if (more := _padded(units) - self.first.shape[2]) > 0:
            self.first = np.pad(self.first, [(0, 0), (0, 0), (0, more)])
            self.second = np.pad(self.second, [(0, 0), (0, 0), (0, more)])
        self.starts[learner] += 1
        self._draw(np.array([learner]), units)

    def fit(
        self,
        who: Array,
        lessons: Lessons,
        schedule: Schedule,
        optimise: Callable[[Fit], None] = _descend,
    ) -> None:
        self.check(who, lessons.inputs)
        slack = schedule.slack * leeway(self.thresholds)
        descent = Descent(int(schedule.epochs), float(schedule.rate), float(schedule.alpha), slack)

        def run(start: int, stop: int) -> None:
            nets, span = who[start:stop], slice(lessons.starts[start], lessons.starts[stop])
            inputs, targets, importance, starts = lessons.of_learners(start, stop)
            weights, fresh, losses = self.weights(nets), self.fresh[nets], np.zeros(len(nets))
            white, means = np.empty(inputs.shape, np.float32), np.zeros((len(nets), self.width))
            factors = np.zeros((len(nets), self.width, self.width))
            kernels.whitening.whiten(
                starts, np.ascontiguousarray(inputs, float), white, means, factors
            )
            # Fresh weights are drawn for the whitened inputs, so only the others are converted.
            drawn = weights.first[fresh]
            kernels.whitening.change_basis(weights.first, means, factors, True)
            weights.first[fresh] = drawn
            rows = Rows(white, np.ascontiguousarray(targets), importance, starts)
            optimise(Fit(weights, rows, descent, span, fresh, factors[:, -1, -1], losses))
            kernels.whitening.change_basis(weights.first, means, factors, False)
            self.first[nets], self.second[nets], self.bias[nets], _ = weights
            self.fresh[nets] = False
            epochs = self.records[nets, 0] + descent.epochs
            record = epochs, np.diff(starts), descent.rate, descent.alpha, losses
            for column, values in enumerate(record):
                self.records[nets, column] = values

        kernels.running.on_all_cores(
            run, len(who), len(lessons.inputs) * self.first[0].size * descent.epochs / 4
        )

    def predict(self, who: Array, inputs: Array) -> Array:
        self.check(who, inputs)
        who, inputs = np.ascontiguousarray(who, np.int64), np.ascontiguousarray(inputs, float)
        outputs = np.empty((len(inputs), self.bias.shape[1]))

        def run(start: int, stop: int) -> None:
            rows = slice(start, stop)
            kernels.forward.forward(self.weights(), who[rows], inputs[rows], outputs[rows])

        kernels.running.on_all_cores(run, len(inputs), len(inputs) * self.first[0].size / 2)
        return outputs

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        self.check(who, situations.inputs)
        inputs = np.ascontiguousarray(situations.inputs, float)
        answers = np.ascontiguousarray(situations.answers, np.int8)
        if answers.shape[1] > self.bias.shape[1]:
            raise ValueError(f"These {self.describe()} cannot give {answers.shape[1]} answers.")
        exam = Exam(inputs, answers, *right_ranges(self.thresholds, margin))
        worst = np.empty((len(who), 3), np.int64)

        def run(start: int, stop: int) -> None:
            kernels.forward.worst_misses(self.weights(), who[start:stop], exam, worst[start:stop])

        # Each piece draws its own boxes round all the rows.
        work = len(who) * len(inputs) * self.first[0].size / 32
        kernels.running.on_all_cores(run, len(who), work, pieces_a_thread=1)
        return worst

    def check(self, who: Array, inputs: Array) -> None:
        """Refuse networks that are not here and inputs of the wrong width, as no kernel does."""
        if inputs.shape[1] != self.width or who.max(initial=0) >= len(self):
            raise ValueError(
                f"These {len(self)} networks take {self.width} inputs, and were given "
                f"{inputs.shape[1]} inputs for networks up to number {who.max(initial=0) + 1}."
            )


def _padded(units: int) -> int:
    return -(-units // UNITS) * UNITS
