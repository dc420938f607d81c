"""What teachers need from a group of learners, however they are stored."""

from typing import Any, Protocol

import numpy as np

from learners.lessons import Lessons, Schedule, Situations
from logic.answers import Array, Thresholds
from logic.errors import BadInput


class Population(Protocol):
    """Learners numbered from 0. `who` is an array of such numbers."""

    @property
    def thresholds(self) -> Thresholds:
        """How these learners' outputs are read as answers."""

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        """Train each learner on its own lessons, going on from where it stands."""

    def restart(self, learner: int, grow: bool) -> None:
        """Give a learner new random weights, and more hidden units if `grow` and it may."""

    def predict(self, who: Array, inputs: Array) -> Array:
        """(rows, outputs): what learner `who[row]` makes of each row of inputs."""

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        """(learners, 3): for each correct answer, the row that each misses by most, or -1.

        An output misses unless it lies inside its range of `right_ranges(thresholds, margin)`.
        """

    def learner(self, learner: int) -> Any:
        """A copy of one learner as a fitted scikit-learn estimator."""

    def take(self, who: Array) -> "Population":
        """Copies of these learners, in this order, as a population. A number may be repeated."""

    def fingerprint(self) -> bytes | None:
        """Bytes that change whenever any answer might, or None if there is no telling."""

    def describe(self) -> str:
        """What kind of learners these are, such as "6-6-1 networks"."""


def check_thresholds(thresholds: Thresholds) -> None:
    """Refuse thresholds by which the targets 0, 0.5 and 1 would not be no, unknown and yes."""
    if not leeway(thresholds) > 0 or not np.isfinite(thresholds).all():
        raise BadInput(
            "thresholds must be one number between 0 and 0.5 and one between 0.5 and 1, such as "
            f"0.25,0.75, not {thresholds}."
        )


def leeway(thresholds: Thresholds) -> float:
    """How far the nearest threshold is from a target, where 1 is as far as with the paper's.

    Margins and slack are stated for the paper's thresholds, and shrink by this factor for others.
    """
    no_up_to, yes_from = thresholds
    return min(no_up_to, 0.5 - no_up_to, yes_from - 0.5, 1 - yes_from) / 0.25


def right_ranges(thresholds: Thresholds, margin: float) -> tuple[Array, Array]:
    """The lowest and the highest output that is right for each answer, with a margin to spare."""
    margin *= leeway(thresholds)
    return np.array([-np.inf, *thresholds]) + margin, np.array([*thresholds, np.inf]) - margin


def worst_of(outputs: Array, answers: Array, thresholds: Thresholds, margin: float) -> list[int]:
    """One learner's row of `worst_misses`, from its (rows, outputs) outputs."""
    lowest, highest = right_ranges(thresholds, margin)
    with np.errstate(invalid="ignore"):  # An infinite output gives NaN, which counts as a miss.
        misses = np.maximum(lowest[answers] - outputs, outputs - highest[answers])
    by_answer = (np.where(answers == answer, misses, -np.inf).max(axis=1) for answer in range(3))
    return [-1 if rows.max() < 0 else int(rows.argmax()) for rows in by_answer]
