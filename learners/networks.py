"""The population trainer: many three-layer networks in a few arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from learners.kernels.backprop import descend
from learners.kernels.forward import UNITS, forward, worst_misses
from learners.kernels.running import on_all_cores
from learners.kernels.whitening import change_basis, whiten
from learners.lessons import Lessons, Schedule, Situations
from logic import chance
from logic.answers import Array

if TYPE_CHECKING:
    from sklearn.neural_network import MLPRegressor

HIDDEN = 6
MAX_HIDDEN = 256
START_SCALE = 0.1
"""Of Glorot's range. A network that starts nearly linear generalises from far fewer lessons."""

Layers = tuple[Array, Array, Array, Array]
"""One network as scikit-learn holds it: `coefs_[0], intercepts_[0], coefs_[1], intercepts_[1]`."""


@dataclass(eq=False)
class Networks:
    """Networks with one tanh hidden layer and linear outputs, laid out for the kernels.

    Each draws its first weights from its own key. `starts` counts its restarts, and `fresh` marks
    weights that no lesson has touched. Hidden layers may grow up to `most_hidden` units.
    """

    first: Array
    second: Array
    bias: Array
    hidden: Array
    keys: Array
    starts: Array
    fresh: Array
    losses: Array
    most_hidden: int = MAX_HIDDEN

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
            losses=np.zeros(count),
        )

    @classmethod
    def new(cls, keys: Array, width: int, outputs: int = 1, hidden: int | None = None) -> Self:
        """An untrained network for each key. Without `hidden` they have 6 units and may grow."""
        networks = cls._blank(keys, width, np.full(len(keys), hidden or HIDDEN), outputs)
        networks.most_hidden = hidden or MAX_HIDDEN
        networks._draw(np.arange(len(keys)), hidden or HIDDEN)
        return networks

    @classmethod
    def of(cls, each: Sequence[Layers]) -> Self:
        """Networks with the given weights."""
        hidden = np.array([len(layers[1]) for layers in each])
        keys = np.arange(len(each), dtype=np.uint64)
        networks = cls._blank(keys, len(each[0][0]), hidden, len(each[0][3]))
        for net, (weights, biases, out_weights, out_biases) in enumerate(each):
            units = len(biases)
            networks.first[net, :-1, :units], networks.first[net, -1, :units] = weights, biases
            networks.second[net, :, :units], networks.bias[net] = out_weights.T, out_biases
        return networks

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

    def learner(self, learner: int) -> "MLPRegressor":
        seed = int(self.keys[learner]) % 2**32
        return as_regressor(self.layers(learner), seed, float(self.losses[learner]))

    def _draw(self, who: Array, units: int) -> None:
        keys = chance.key(self.keys[who], "weights", self.starts[who])[:, None, None]
        for layer, (weights, fan) in enumerate([(self.first, self.width), (self.second, 1)]):
            places = np.arange(weights.shape[1] * units).reshape(-1, units)
            reach = START_SCALE * np.sqrt(6 / (fan + units))
            weights[who, :, :units] = reach * (2 * chance.uniform(keys, 2 * places + layer) - 1)
        self.bias[who], self.fresh[who], self.hidden[who] = 0.5, True, units

    def restart(self, learner: int, grow: bool) -> None:
        units = int(self.hidden[learner])
        if grow:
            units = max(units, min(units * 5 // 3, self.most_hidden))
        if (more := _padded(units) - self.first.shape[2]) > 0:
            self.first = np.pad(self.first, [(0, 0), (0, 0), (0, more)])
            self.second = np.pad(self.second, [(0, 0), (0, 0), (0, more)])
        self.starts[learner] += 1
        self._draw(np.array([learner]), units)

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        epochs, rate, alpha, slack = schedule

        def run(start: int, stop: int) -> None:
            nets, starts = who[start:stop], lessons.starts[start : stop + 1]
            rows, starts = slice(starts[0], starts[-1]), starts - starts[0]
            weights = self.first[nets], self.second[nets], self.bias[nets]
            inputs = np.ascontiguousarray(lessons.inputs[rows], float)
            white, losses = np.empty(inputs.shape, np.float32), np.empty(len(nets))
            basis = np.zeros((len(nets), self.width)), np.zeros((len(nets), self.width, self.width))
            whiten(starts, inputs, white, *basis)
            # Fresh weights are drawn for the whitened inputs, so only the others are converted.
            fresh = self.fresh[nets]
            drawn = weights[0][fresh]
            change_basis(weights[0], *basis, True)
            weights[0][fresh] = drawn
            taught = white, np.ascontiguousarray(lessons.targets[rows]), lessons.weights[rows]
            descend(
                *weights, self.hidden[nets], starts, *taught, epochs, rate, alpha, slack, losses
            )
            change_basis(weights[0], *basis, False)
            self.first[nets], self.second[nets], self.bias[nets] = weights
            self.fresh[nets], self.losses[nets] = False, losses

        on_all_cores(run, len(who), len(lessons.inputs) * self.first[0].size * epochs / 4)

    def predict(self, who: Array, inputs: Array) -> Array:
        self._check(who, inputs)
        who, inputs = np.ascontiguousarray(who, np.int64), np.ascontiguousarray(inputs, float)
        outputs = np.empty((len(inputs), self.bias.shape[1]))

        def run(start: int, stop: int) -> None:
            rows = slice(start, stop)
            forward(self.first, self.second, self.bias, who[rows], inputs[rows], outputs[rows])

        on_all_cores(run, len(inputs), len(inputs) * self.first[0].size / 2)
        return outputs

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        self._check(who, situations.inputs)
        inputs = np.ascontiguousarray(situations.inputs, float)
        answers = np.ascontiguousarray(situations.answers, np.int8)
        worst = np.empty((len(who), 3), np.int64)

        def run(start: int, stop: int) -> None:
            weights, part = (self.first, self.second, self.bias), slice(start, stop)
            worst_misses(*weights, who[part], inputs, answers, margin, worst[part])

        on_all_cores(run, len(who), len(who) * len(inputs) * self.first[0].size / 8)
        return worst

    def _check(self, who: Array, inputs: Array) -> None:
        # The kernels do not check bounds.
        if inputs.shape[1] != self.width or who.max(initial=0) >= len(self):
            raise ValueError(
                f"These {len(self)} networks take {self.width} inputs, and were given "
                f"{inputs.shape[1]} inputs for networks up to number {who.max(initial=0) + 1}."
            )


def _padded(units: int) -> int:
    return -(-units // UNITS) * UNITS


def as_regressor(layers: Layers, seed: int = 0, loss: float = 0.0) -> "MLPRegressor":
    """An ordinary fitted `MLPRegressor` with these weights. Its `fit` goes on from them."""
    from sklearn.neural_network import MLPRegressor  # Slow to import, and seldom needed.

    weights, biases, out_weights, out_biases = layers
    regressor = MLPRegressor(
        hidden_layer_sizes=(len(biases),),
        activation="tanh",
        learning_rate_init=0.01,
        max_iter=2000,
        tol=1e-6,
        n_iter_no_change=50,
        warm_start=True,
        random_state=seed,
    )
    fitted: dict[str, Any] = {
        "coefs_": [weights, out_weights],
        "intercepts_": [biases, out_biases],
        "n_features_in_": len(weights),
        "n_outputs_": len(out_biases),
        "n_layers_": 3,
        "out_activation_": "identity",
        "n_iter_": 0,
        "t_": 0,
        "loss_": loss,
        "loss_curve_": [],
        "best_loss_": np.inf,
        "_no_improvement_count": 0,
    }
    vars(regressor).update(fitted)
    return regressor


def layers_of(estimator: Any) -> Layers | None:
    """The weights of a plain three-layer tanh `MLPRegressor`; None for any other estimator."""
    kind, state = type(estimator), getattr(estimator, "__dict__", {})
    plain = (
        (kind.__name__, kind.__module__.partition(".")[0]) == ("MLPRegressor", "sklearn")
        and (state["activation"], state.get("out_activation_")) == ("tanh", "identity")
        and len(state["coefs_"]) == 2
        and "predict" not in state
    )
    if not plain:
        return None
    (weights, out_weights), (biases, out_biases) = state["coefs_"], state["intercepts_"]
    return weights, biases, out_weights, out_biases
