"""Situations, which have a correct answer, and lessons, which a network trains on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from logic import chance
from logic.answers import Array
from logic.errors import BadInput

SCORED = 20_000
"""The most situations that a learner is scored on, for each answer."""


class Situations(NamedTuple):
    """(rows, width) network inputs, and the (rows, outputs) codes of their correct answers."""

    inputs: Array
    answers: Array

    def take(self, rows: Array | slice) -> "Situations":
        return Situations(self.inputs[rows], self.answers[rows])


@dataclass(frozen=True, eq=False)
class Syllabus:
    """Everything that one learner should get right.

    Either the situations are `listed`, simplest first, or there are too many: then `drawn` gives
    one for each random key, and `unlisted` says why. With `short_rule`, a few units are known to
    be enough, so needing many lessons is no sign of having to learn by heart.
    """

    listed: Situations | None = None
    drawn: Callable[[Array], Situations] | None = None
    unlisted: str = ""
    short_rule: bool = False

    def everything(self) -> Situations:
        if self.listed is None:
            raise BadInput(self.unlisted)
        return self.listed

    def rows(self, keys: Array) -> Array:
        """A uniformly drawn row of the list for each key."""
        return (chance.uniform(keys) * len(self.everything().inputs)).astype(np.int64)

    def sample(self, keys: Array) -> Situations:
        """A uniformly drawn situation for each key."""
        return self.drawn(keys) if self.drawn else self.everything().take(self.rows(keys))

    @cached_property
    def test_paper(self) -> Situations:
        """What learners are scored on: every situation, or else one fixed sample."""
        return self.listed or self.sample(chance.key("score", np.arange(SCORED)))

    def names(self, keys: Array) -> Array:
        """For each key's situation, a number that equal situations share."""
        return chance.key(*self.drawn(keys).inputs.T.astype(int)) if self.drawn else self.rows(keys)


class Lessons(NamedTuple):
    """Weighted rows for several learners to train on.

    Attributes:
        inputs: (rows, width).
        targets: (rows, outputs): 0 for no, 0.5 for unknown and 1 for yes.
        weights: (rows,) how much each row counts.
        starts: the i-th learner has the rows from `starts[i]` up to `starts[i + 1]`.

    Example:
        >>> one = Lessons.one(np.array([[0, 1], [1, 1]]), np.array([1, 0.5]), np.ones(2))
        >>> Lessons.together([one, one, one]).starts.tolist()
        [0, 2, 4, 6]
    """

    inputs: Array
    targets: Array
    weights: Array
    starts: Array

    @classmethod
    def of(cls, situations: Situations, weights: Array, sizes: Sequence[int] | Array) -> Self:
        """Situations as lessons. `sizes` says how many of them go to each learner in turn."""
        starts = np.concatenate([[0], np.cumsum(sizes)])
        return cls(situations.inputs, situations.answers / 2, weights.astype(float), starts)

    @classmethod
    def one(cls, inputs: Array, targets: Array, weights: Array) -> Self:
        """One learner's lessons, with (rows,) targets for a single output."""
        return cls(inputs, targets[:, None], weights, np.array([0, len(inputs)]))

    @classmethod
    def together(cls, parts: Sequence["Lessons"]) -> Self:
        """Several groups' lessons, one after another."""
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        inputs, targets, weights = (np.concatenate([part[i] for part in parts]) for i in range(3))
        return cls(inputs, targets, weights, sizes.cumsum())

    def of_learners(self, start: int, stop: int) -> "Lessons":
        """The lessons of the learners from the `start`-th up to the `stop`-th."""
        starts = self.starts[start : stop + 1]
        rows = slice(starts[0], starts[-1])
        return Lessons(
            self.inputs[rows], self.targets[rows], self.weights[rows], starts - starts[0]
        )


class Schedule(NamedTuple):
    """How one fit runs. A user's own learner keeps to its own parameters instead.

    Attributes:
        epochs: how many passes are made over the lessons.
        rate: Adam's learning rate.
        alpha: the penalty on large weights, as in scikit-learn.
        slack: how near its target an output costs nothing. With any slack, a yes above 1 or a no
            below 0 costs nothing either.
        by_heart: whether every lesson is to be got exactly right, and is not just a sample to
            generalise from.

    Example:
        >>> Schedule(epochs=500, rate=0.05, alpha=0.01).slack
        0.0
    """

    epochs: int
    rate: float
    alpha: float
    slack: float = 0.0
    by_heart: bool = False
