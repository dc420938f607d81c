"""Training a whole class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from learners.course import Course, Playground, Teacher
from learners.estimators import Estimators
from learners.mappings import Mapping
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.population import Population
from learners.progress import Progress, quietly
from learners.teachers import TEACHERS
from learners.verification import Errors, score, verify
from logic import chance
from logic.answers import Array
from logic.errors import BadInput, name_in, within
from logic.mind import Mind
from logic.puzzle import Puzzle


@dataclass(frozen=True, eq=False)
class TrainedClass:
    """A learner for each child, and how they came to be.

    `lessons` and `verified_children` have one entry a child. `temperaments` are those that the
    class was given, by child number, and it plays with them unless told otherwise.
    """

    puzzle: Puzzle
    mapping: Mapping
    learners: Population
    teacher: str
    seed: int
    lessons: tuple[int, ...]
    verified_children: tuple[bool, ...]
    temperaments: dict[int, Any] = field(default_factory=dict)

    @property
    def verified(self) -> bool:
        """Whether every child's network is right on every situation."""
        return all(self.verified_children)

    @cached_property
    def errors(self) -> Errors:
        """The children's mean `error` and its `by_answer`, taken over the first 20 of them."""
        keys = child_keys(self.seed, np.arange(self.puzzle.children))
        return score(Course(self.learners, keys, lambda: self.mapping.syllabi(self.puzzle)))

    @cached_property
    def mind(self) -> NetworkMind:
        return NetworkMind(self.mapping, self.learners)

    def learner(self, child: int) -> Any:
        """A copy of one child's learner, as a fitted scikit-learn estimator."""
        within("child", child, 1, self.puzzle.children)
        return self.learners.learner(child - 1)

    def describe(self) -> str:
        """One line on the networks, their teaching and its result."""
        shape = ""
        if isinstance(self.learners, Networks):
            shape = f"{self.learners.width}-{_span(self.learners.hidden.tolist(), '..')}-1 "
        taught = (
            f"{_span(self.lessons, ' to ')} lesson{'s' * (max(self.lessons) > 1)}"
            if any(self.lessons)
            else "no lessons"
        )
        verified = f"{sum(self.verified_children):,} of {len(self.lessons):,} verified"
        try:
            self.mapping.check_listed(self.puzzle)
        except BadInput:
            verified = "too many situations to verify"
        return (
            f"{shape}networks, {self.mapping.name} mapping, {self.teacher} teacher: {taught}, "
            f"{'all verified' if self.verified else verified}."
        )

    def summary(self) -> dict[str, Any]:
        return {
            "children": self.puzzle.children,
            "mapping": self.mapping.name,
            "teacher": self.teacher,
            "lessons": list(self.lessons),
            "hidden": self.learners.hidden.tolist()
            if isinstance(self.learners, Networks)
            else None,
            "verified": self.verified,
        }


def _span(values: Sequence[int], to: str) -> str:
    return to.join(f"{value:,}" for value in sorted({min(values), max(values)}))


def child_keys(seed: int, children: Array) -> Array:
    """Each child's own seed, for its first weights and its lessons."""
    return chance.key(seed, "child", children)


def enrol(
    puzzle: Puzzle,
    mapping: Mapping,
    keys: Array,
    hidden: int | None = None,
    learner: Any = None,
    playground: Playground | None = None,
    progress: Progress = quietly,
) -> Course:
    """A course for one new learner a key, seated round the class in turn."""
    mapping.check(puzzle)
    learners: Population = (
        Networks.new(keys, mapping.width(puzzle), hidden=hidden)
        if learner is None
        else Estimators.new(learner, keys)
    )
    rounds = -(-len(keys) // puzzle.children)
    return Course(learners, keys, lambda: [*mapping.syllabi(puzzle)] * rounds, playground, progress)


def train_class(
    puzzle: Puzzle,
    mapping: Mapping,
    teacher: Teacher,
    seed: int,
    hidden: int | None = None,
    learner: Any = None,
    seat: Callable[[Mind], Sequence[Mind]] | None = None,
    progress: Progress = quietly,
) -> TrainedClass:
    """Teach each child separately, then verify it. `seat` is as in `Playground`."""
    ground = Playground(puzzle, mapping, seat or (lambda mind: [mind] * puzzle.children))
    keys = child_keys(seed, np.arange(puzzle.children))
    course = enrol(puzzle, mapping, keys, hidden, learner, ground, progress)
    lessons = tuple(np.asarray(teacher.teach(course)).tolist())
    verified = (True,) * len(keys) if teacher.verifies else tuple(verify(course).tolist())
    return TrainedClass(
        puzzle, mapping, course.learners, name_in(TEACHERS, teacher), seed, lessons, verified
    )
