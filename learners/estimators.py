"""Learners that train and answer through their own `fit` and `predict`."""

import copy
import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from learners.lessons import Lessons, Schedule, Situations
from learners.networks import Networks, layers_of
from logic import chance
from logic.answers import NO_UP_TO, YES_FROM, Array

_LOWEST = np.array([-np.inf, NO_UP_TO, YES_FROM])
_HIGHEST = np.array([NO_UP_TO, YES_FROM, np.inf])


@dataclass(eq=False)
class Estimators:
    """A population of any scikit-learn regressors."""

    each: list[Any]

    @classmethod
    def new(cls, template: Any, keys: Array) -> Self:
        """An unfitted copy of the template for each key, seeded by it."""
        return cls([_reseeded(template, int(key) % 2**32) for key in keys])

    def restart(self, learner: int, grow: bool) -> None:
        old = self.each[learner]
        seed = next((old.get_params()[name] for name in _seed_names(old)), 0)
        self.each[learner] = _reseeded(old, chance.derive_seed(seed))

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.utils.validation import has_fit_parameter

        for learner, start, stop in zip(who, lessons.starts[:-1], lessons.starts[1:], strict=True):
            estimator, rows = self.each[learner], np.arange(start, stop)
            weighted = {"sample_weight": lessons.weights[rows]}
            if not has_fit_parameter(estimator, "sample_weight"):
                rows, weighted = rows.repeat(np.ceil(lessons.weights[rows]).astype(int)), {}
            targets = lessons.targets[rows]
            with warnings.catch_warnings():
                # Verification, not the optimiser, says whether a fit was good enough.
                warnings.simplefilter("ignore", ConvergenceWarning)
                # scikit-learn's Adam turns Ctrl-C into a warning.
                warnings.filterwarnings("error", "Training interrupted by user")
                single = targets.shape[1] == 1
                inputs = lessons.inputs[rows]
                try:
                    estimator.fit(inputs, targets[:, 0] if single else targets, **weighted)
                except UserWarning as warning:
                    raise KeyboardInterrupt if "interrupted" in str(warning) else warning from None

    def predict(self, who: Array, inputs: Array) -> Array:
        if (networks := self.stacked()) is not None:
            return networks.predict(who, inputs)
        order = who.argsort(kind="stable")
        learners, starts = np.unique(who[order], return_index=True)
        parts = zip(learners, np.split(order, starts[1:]), strict=True)
        outputs = [self._predict(learner, inputs[rows]) for learner, rows in parts]
        return np.concatenate(outputs)[order.argsort()]

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        worst, answers = np.full((len(who), 3), -1), situations.answers
        for place, learner in enumerate(who):
            outputs = self._predict(learner, situations.inputs)
            misses = np.maximum(_LOWEST[answers] - outputs, outputs - _HIGHEST[answers])
            for answer in range(3):
                rows = np.where(answers == answer, misses, -np.inf).max(axis=1)
                if not rows.max() < -margin:
                    worst[place, answer] = rows.argmax()
        return worst

    def learner(self, learner: int) -> Any:
        return copy.deepcopy(self.each[learner])

    def stacked(self) -> Networks | None:
        """The same learners as they now stand, as stacked networks, if all are of that kind."""
        each = [layers for layers in map(layers_of, self.each) if layers is not None]
        return Networks.of(each) if len(each) == len(self.each) else None

    def _predict(self, learner: int, inputs: Array) -> Array:
        return np.asarray(self.each[learner].predict(inputs), float).reshape(len(inputs), -1)


def _seed_names(estimator: Any) -> list[str]:
    return [name for name in estimator.get_params() if name.endswith("random_state")]


def _reseeded(template: Any, seed: int) -> Any:
    from sklearn.base import clone

    return clone(template).set_params(**dict.fromkeys(_seed_names(template), seed))
