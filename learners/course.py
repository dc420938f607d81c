"""What a teacher is handed, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from learners.lessons import Situations, Syllabus
from learners.mappings import Mapping
from learners.population import Population
from learners.progress import Progress, quietly
from logic import chance
from logic.answers import Array
from logic.mind import Mind
from logic.puzzle import Puzzle


def child_keys(seed: int, children: Array) -> Array:
    """Each child's own seed, for its first weights and its lessons."""
    return chance.key(seed, "child", children)


@dataclass(frozen=True)
class Playground:
    """What a teacher needs to have games played. `seat` gives the whole class's minds when the
    learners think with the given one, temperaments and all."""

    puzzle: Puzzle
    mapping: Mapping
    seat: Callable[[Mind], Sequence[Mind]]


@dataclass(frozen=True, eq=False)
class Course:
    """What a `Teacher` is given, whose docstring has an example.

    Attributes:
        learners: the networks or estimators to train, numbered from 0. Their `fit` takes some of
            those numbers, `Lessons` and a `Schedule`.
        keys: a random key for each learner.
        syllabi: what each learner should get right. They are listed only on demand.
        playground: the class and its games, unless the learners are taught apart from any.
        progress: to be called with the work done and the work in all.
        examiner: for situations too many to list. Given a learner that is right on its syllabus,
            it returns more that the learner should be taught, or None.
    """

    learners: Population
    keys: Array
    list_syllabi: Callable[[], Sequence[Syllabus]]
    playground: Playground | None = None
    progress: Progress = quietly
    examiner: Callable[[int], Situations | None] | None = None

    @cached_property
    def syllabi(self) -> Sequence[Syllabus]:
        return self.list_syllabi()

    def by_syllabus(self, who: Array | None = None) -> Iterator[tuple[Syllabus, Array]]:
        """These learners, or all of them, grouped by the syllabus that they share.

        Those with nothing to learn, because nobody asks them anything, are left out.
        """
        groups: dict[Syllabus, list[int]] = {}
        for learner in range(len(self.keys)) if who is None else who.tolist():
            groups.setdefault(self.syllabi[learner], []).append(learner)
        for syllabus, learners in groups.items():
            if syllabus.listed is None or len(syllabus.listed.inputs):
                yield syllabus, np.array(learners)


class Teacher(ABC):
    """Chooses the lessons that networks train on. A subclass need only write `teach`.

    Example:
        >>> from muddylab import Lessons, Schedule, train
        >>> class Crammer(Teacher):
        ...     def teach(self, course):
        ...         counts = []
        ...         for learner, syllabus in enumerate(course.syllabi):
        ...             situations = syllabus.everything()
        ...             size = len(situations.inputs)
        ...             lessons = Lessons.of(situations, np.ones(size), [size])
        ...             course.learners.fit(np.array([learner]), lessons, Schedule(500, 0.05, 0.01))
        ...             counts.append(size)
        ...         return counts
        >>> train(3, teacher=Crammer(), seed=0).lessons
        (11, 11, 11)
    """

    verifies = False
    """Whether `teach` goes on until it finds no mistake. No class is called verified for that."""

    between_games = False
    """Whether the learners go on learning from each game that the class plays."""

    def check(self, puzzle: Puzzle, mapping: Mapping) -> None:
        """Raise `BadInput` if this teacher cannot teach that."""
        return

    def check_learner(self, learner: Any) -> None:
        """Raise `BadInput` if this teacher cannot teach a user's own kind of learner."""
        return

    @abstractmethod
    def teach(self, course: Course) -> Array:
        """Train `course.learners`, and return how many lessons each was given."""
