"""Handing one of our networks over as a scikit-learn `MLPRegressor`, and taking one back."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from logic.answers import Array

if TYPE_CHECKING:
    from sklearn.neural_network import MLPRegressor

Layers = tuple[Array, Array, Array, Array]
"""One network as scikit-learn holds it: `coefs_[0], intercepts_[0], coefs_[1], intercepts_[1]`."""

_AUTO_BATCH = 200
"""The most rows that scikit-learn's `batch_size="auto"` takes all at once, as our kernel does."""
_UNTRAINED_EPOCHS = 2000
_GENTLE = 0.05
"""The most that one `partial_fit` may move any output through each layer, as a share of the
error that it is given."""


class Training(NamedTuple):
    """How a network came by its weights. The defaults are for one with no training on record.

    `epochs` counts every pass over its lessons since its weights were drawn. The rest describe its
    last fit: how many rows it had, Adam's learning rate, the weight penalty and the final loss.
    """

    epochs: int = 0
    rows: int = 0
    rate: float = 0.01
    alpha: float = 1e-4
    loss: float = 0.0


UNRECORDED = Training()


def as_regressor(layers: Layers, seed: int = 0, training: Training = UNRECORDED) -> "MLPRegressor":
    """An ordinary fitted `MLPRegressor` with these weights. Its `fit` goes on from them.

    Its parameters are those of the `training`, but for what scikit-learn has no name for: our
    kernel works on whitened inputs and may allow slack in the loss. The kernel also never stops
    early. `tol` and `n_iter_no_change` do allow it, or else every refit would end with a
    `ConvergenceWarning`.
    """
    from sklearn.neural_network import MLPRegressor  # Slow to import, and seldom needed.

    weights, biases, out_weights, out_biases = layers
    regressor = MLPRegressor(
        hidden_layer_sizes=(len(biases),),
        activation="tanh",
        solver="adam",
        alpha=training.alpha,
        shuffle=False,
        learning_rate_init=training.rate,
        batch_size="auto" if training.rows <= _AUTO_BATCH else training.rows,
        max_iter=training.epochs or _UNTRAINED_EPOCHS,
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
        "n_iter_": training.epochs,
        "t_": training.epochs * training.rows,
        "loss_": training.loss,
        "loss_curve_": [],
        "best_loss_": np.inf,
        "_no_improvement_count": 0,
    }
    vars(regressor).update(fitted)
    return regressor


def steady(regressor: "MLPRegressor", largest_input: float) -> None:
    """Make `partial_fit` go on as from the end of training, in steps as small as the errors are.

    A new Adam moves every weight by the whole learning rate, however small the error. On an input
    of 300 that ruins a network in one step. Adam divides each step by the gradients that it
    remembers, so this one is given a memory of large ones. `fit` starts a new Adam, as always.
    """
    # scikit-learn keeps Adam's state between calls of `partial_fit`, and has no public way to it.
    from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

    (weights, out_weights), rate = regressor.coefs_, regressor.learning_rate_init
    adam = AdamOptimizer(regressor.coefs_ + regressor.intercepts_, rate)
    # How far the output can move for a step of 1 along each layer's gradient.
    through_hidden = (1 + (out_weights**2).sum()) * (1 + len(weights) * largest_input**2)
    through_output = len(out_weights) + 1
    for remembered, sway in zip(adam.vs, [through_hidden, through_output] * 2, strict=True):
        remembered += (rate * sway / _GENTLE) ** 2
    adam.t = 10_000  # Long past the corrections that Adam makes to its first steps.
    regressor._optimizer = adam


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


def same_weights(one: Layers, other: Layers) -> bool:
    return all(map(np.array_equal, one, other))
