"""What teachers need from a group of learners, however they are stored."""

from typing import Any, Protocol

from learners.lessons import Lessons, Schedule, Situations
from logic.answers import Array


class Population(Protocol):
    """Learners numbered from 0. `who` is an array of such numbers."""

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        """Train each learner on its own lessons, going on from where it stands."""

    def restart(self, learner: int, grow: bool) -> None:
        """Give a learner new random weights, and more hidden units if `grow` and it may."""

    def predict(self, who: Array, inputs: Array) -> Array:
        """(rows, outputs): what learner `who[row]` makes of each row of inputs."""

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        """(learners, 3): for each correct answer, the row that each misses by most, or -1."""

    def learner(self, learner: int) -> Any:
        """A copy of one learner as a fitted scikit-learn estimator."""
