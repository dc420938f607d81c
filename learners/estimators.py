"""Learners that train and answer through their own `fit` and `predict`."""

import copy
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from learners.lessons import Lessons, Schedule, Situations
from learners.networks import Networks
from learners.population import Population, worst_of
from learners.regressors import layers_of
from logic import chance
from logic.answers import PAPER, Array, Thresholds
from logic.errors import BadInput


@dataclass(eq=False)
class Estimators:
    """A population of any scikit-learn regressors. `Population` describes the methods."""

    each: list[Any]
    thresholds: Thresholds = PAPER

    @classmethod
    def new(cls, template: Any, keys: Array, thresholds: Thresholds = PAPER) -> Self:
        """An unfitted copy of the template for each key, seeded by it."""
        return cls([_reseeded(template, int(key) % 2**32) for key in keys], thresholds)

    def __repr__(self) -> str:
        return f"<{len(self.each):,} {self.describe()}>"

    def restart(self, learner: int, grow: bool) -> None:
        old = self.each[learner]
        seed = next(iter(_parameters(old, "random_state").values()), 0)
        self.each[learner] = _reseeded(old, chance.derive_seed(seed))

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        for learner, start, stop in zip(who, lessons.starts[:-1], lessons.starts[1:], strict=True):
            estimator = self.each[learner]
            copies, weighted = _weighing(estimator, lessons.weights[start:stop], schedule)
            rows = np.arange(start, stop).repeat(copies)
            targets = lessons.targets[rows]
            if targets.shape[1] == 1:
                targets = targets[:, 0]
            with _fitting(estimator, stop - start):
                estimator.fit(lessons.inputs[rows], targets, **weighted)

    def predict(self, who: Array, inputs: Array) -> Array:
        if (networks := self.stacked()) is not None:
            return networks.predict(who, inputs)
        order = who.argsort(kind="stable")
        learners, starts = np.unique(who[order], return_index=True)
        parts = zip(learners, np.split(order, starts[1:]), strict=True)
        outputs = [self._predict(learner, inputs[rows]) for learner, rows in parts]
        return np.concatenate(outputs)[order.argsort()]

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        inputs, answers = situations
        return np.array(
            [worst_of(self._predict(one, inputs), answers, self.thresholds, margin) for one in who]
        )

    def learner(self, learner: int) -> Any:
        return copy.deepcopy(self.each[learner])

    def take(self, who: Array) -> Self:
        return type(self)([self.learner(one) for one in who], self.thresholds)

    def fingerprint(self) -> None:
        return None

    def describe(self) -> str:
        return f"{', '.join(dict.fromkeys(map(short_name, self.each)))} learners"

    def stacked(self) -> Networks | None:
        """The same learners as they now stand, as stacked networks, if all are of that kind."""
        each = [layers for layers in map(layers_of, self.each) if layers is not None]
        return Networks.of(each, self.thresholds) if len(each) == len(self.each) else None

    def _predict(self, learner: int, inputs: Array) -> Array:
        return np.asarray(self.each[learner].predict(inputs), float).reshape(len(inputs), -1)


def as_networks(learners: Population) -> Networks | None:
    """These learners as stacked networks, or None unless all are three-layer tanh networks."""
    if isinstance(learners, Estimators):
        return learners.stacked()
    return learners if isinstance(learners, Networks) else None


def short_name(estimator: Any) -> str:
    """An estimator's class, or for a pipeline its steps' classes, such as "Normalizer+Ridge"."""
    if steps := getattr(estimator, "steps", None):
        return "+".join(short_name(step) for _, step in steps)
    return type(estimator).__name__


def check_learner(learner: Any) -> None:
    """Raise `BadInput` unless this is an estimator that can learn to give a number."""
    from sklearn.utils import get_tags

    if isinstance(learner, type):
        raise BadInput(f"learner must be an estimator, not its class: write {learner.__name__}().")
    if not all(hasattr(learner, method) for method in ("get_params", "fit", "predict")):
        raise BadInput(f"learner must be a scikit-learn regressor, not {learner!r}.")
    kind = get_tags(learner).estimator_type if hasattr(learner, "__sklearn_tags__") else None
    if kind not in (None, "regressor"):
        raise not_a_regressor(short_name(learner), kind)


def not_a_regressor(name: str, kind: str, instead: str = "DecisionTreeRegressor") -> BadInput:
    return BadInput(
        f"learner must be a regressor, and {name} is a {kind.replace('_', ' ')}. A child gives a "
        f"number, which the thresholds turn into an answer. Use a regressor, such as {instead}."
    )


def _weighing(estimator: Any, weights: Array, schedule: Schedule) -> tuple[Array, dict[str, Any]]:
    """How many copies of each lesson an estimator gets, and any `sample_weight` to go with them."""
    from sklearn.utils.validation import has_fit_parameter

    if has_fit_parameter(estimator, "sample_weight"):
        return np.ones(len(weights), int), {"sample_weight": weights}
    copies = np.ceil(weights).astype(int)
    # One that averages k neighbours needs k rows, and gets a lesson exactly right only from k
    # copies of it.
    neighbours = max(_parameters(estimator, "n_neighbors").values(), default=1)
    if schedule.by_heart:
        return np.maximum(copies, neighbours), {}
    return copies * -(-neighbours // copies.sum()), {}


@contextmanager
def _fitting(estimator: Any, lessons: int) -> Iterator[None]:
    """Quieten what does not matter in a fit, and explain a refusal."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        # Verification, not the optimiser, says whether a fit was good enough.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Got `batch_size`")  # It is then all the lessons.
        # scikit-learn's Adam turns Ctrl-C into a warning.
        warnings.filterwarnings("error", "Training interrupted by user")
        try:
            yield
        except UserWarning as warning:
            if "interrupted" in str(warning):
                raise KeyboardInterrupt from None
            raise
        except (TypeError, ValueError) as error:
            raise BadInput(
                f"{short_name(estimator)} refused its lessons ({lessons:,} different ones): "
                f"{str(error).strip().splitlines()[0].rstrip('.')}. Change its parameters or, if "
                "it needs more to start from, give it random lessons with lessons=150."
            ) from error


def _parameters(estimator: Any, name: str) -> dict[str, Any]:
    """The parameters of this name, an estimator's own and those of any nested in it."""
    given = estimator.get_params()
    return {path: value for path, value in given.items() if path.split("__")[-1] == name}


def _reseeded(template: Any, seed: int) -> Any:
    from sklearn.base import clone

    return clone(template).set_params(**dict.fromkeys(_parameters(template, "random_state"), seed))
