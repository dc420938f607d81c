"""The default teacher, which gives each learner its own mistakes until it makes none."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from learners.course import Course, Teacher
from learners.lessons import Lessons, Schedule, Situations
from learners.mappings import Mapping
from learners.verification import first_mistakes, wrong_answers
from logic.answers import NO, UNKNOWN, YES, Array
from logic.errors import Failed
from logic.puzzle import Puzzle

MARGIN = 0.01
"""How far inside its range an output must lie, so that no rounding can change the answer."""
PATIENCE = 5
"""Fits in a row that may miss a lesson already given before the learner starts afresh."""
FEW = 60
"""A learner that needs more lessons than this has no short rule to find. It then gets its
mistakes by the handful, and trains with slack and a stronger penalty, eased if it keeps failing."""
BEGINNER = Schedule(epochs=300, rate=0.05, alpha=1e-4, by_heart=True)
ADVANCED = Schedule(epochs=300, rate=0.02, alpha=0.03, slack=0.1, by_heart=True)
STRUGGLING = ADVANCED._replace(alpha=0.003)


class NotVerified(Failed):
    """A teacher gave up on a learner that still makes mistakes.

    Example:
        >>> from muddylab import train
        >>> try:
        ...     train(3, learner="DummyRegressor", seed=0)
        ... except NotVerified as error:
        ...     print(str(error).split(":")[0])
        The tutor could not verify child 1
    """


@dataclass
class _Pupil:
    number: int
    situations: Situations
    basics: list[int]
    few: int
    lessons: Counter[int] = field(default_factory=Counter)
    set_aside: set[int] = field(default_factory=set)
    stuck: int = 0
    restarts: int = 0

    def __post_init__(self) -> None:
        self.lessons.update(self.basics)

    def restart(self) -> None:
        self.stuck, self.restarts = 0, self.restarts + 1
        if not self.advanced:
            # Lessons that mended a network gone astray would lead its successor astray too.
            self.set_aside |= self.lessons.keys()
            self.lessons = Counter(self.basics)

    @property
    def taught(self) -> int:
        return len(self.set_aside | self.lessons.keys())

    @property
    def advanced(self) -> bool:
        return len(self.lessons) > self.few

    @property
    def schedule(self) -> Schedule:
        if not self.advanced:
            return BEGINNER
        return ADVANCED if self.restarts < 4 else STRUGGLING


def _homework(pupils: list[_Pupil]) -> Lessons:
    """Each pupil's lessons, looked up in one go for neighbours who share their situations."""
    parts = []
    for _, group in groupby(pupils, lambda pupil: id(pupil.situations)):
        alike = list(group)
        rows = np.array([row for pupil in alike for row in pupil.lessons])
        weights = np.array([weight for pupil in alike for weight in pupil.lessons.values()])
        sizes = [len(pupil.lessons) for pupil in alike]
        parts.append(Lessons.of(alike[0].situations.take(rows), weights, sizes))
    return Lessons.together(parts)


def _examined(course: Course, pupil: _Pupil) -> list[int]:
    """The rows of any further situations that the examiner sets, once added to the pupil's."""
    further = course.examiner(pupil.number) if course.examiner else None
    if further is None:
        return []
    known = len(pupil.situations.inputs)
    pupil.situations = Situations(*map(np.concatenate, zip(pupil.situations, further, strict=True)))
    return list(range(known, len(pupil.situations.inputs)))


@dataclass(frozen=True)
class Tutor(Teacher):
    """Starts with the simplest situation for each answer, then adds the learner's own mistakes.

    A learner that cannot fit the lessons it has starts again from new weights, with more hidden
    units from the second time on if it may grow. Past either limit, `NotVerified` is raised.
    """

    most_lessons: int = 20_000
    most_restarts: int = 10
    verifies = True

    def check(self, puzzle: Puzzle, mapping: Mapping) -> None:
        mapping.check_listed(puzzle)

    def teach(self, course: Course) -> Array:
        pupils: dict[int, _Pupil] = {}
        for syllabus, who in course.by_syllabus():
            situations = syllabus.everything()
            each = (situations.answers[:, 0] == answer for answer in (NO, UNKNOWN, YES))
            simplest = [int(rows.argmax()) for rows in each if rows.any()]
            few = 10 * FEW if syllabus.short_rule else FEW
            pupils |= {i: _Pupil(i, situations, simplest, few) for i in who.tolist()}
        taught = np.zeros(len(course.keys), np.int64)
        while pupils:
            groups: dict[Schedule, list[_Pupil]] = {}
            for pupil in pupils.values():
                groups.setdefault(pupil.schedule, []).append(pupil)
            for schedule, group in groups.items():
                who = np.array([pupil.number for pupil in group])
                course.learners.fit(who, _homework(group), schedule)
            for syllabus, who in course.by_syllabus(np.array(list(pupils))):
                found = first_mistakes(course.learners, who, syllabus.everything(), MARGIN)
                for learner, rows in zip(who.tolist(), found.tolist(), strict=True):
                    mistakes = [row for row in rows if row >= 0]
                    if mistakes := mistakes or _examined(course, pupils[learner]):
                        self._correct(course, pupils[learner], mistakes)
                    else:
                        taught[learner] = pupils.pop(learner).taught
            if len(taught) == 1 and pupils:  # A lone learner's only measure is its lessons.
                course.progress(pupils[0].taught, self.most_lessons)
            else:
                course.progress(len(taught) - len(pupils), len(taught))
        return taught

    def _correct(self, course: Course, pupil: _Pupil, mistakes: list[int]) -> None:
        missed = set(mistakes)
        again = missed & pupil.lessons.keys()
        if pupil.advanced:
            wrong = wrong_answers(course.learners, np.array([pupil.number]), pupil.situations)
            rows = np.flatnonzero(wrong).tolist()
            again |= pupil.lessons.keys() & rows
            missed.update(rows[:: 1 + 6 * len(rows) // len(pupil.lessons)])
        pupil.stuck = pupil.stuck + 1 if again else 0
        pupil.lessons.update(sorted(missed))  # A lesson missed again weighs more.
        if pupil.stuck == PATIENCE:
            pupil.restart()
            course.learners.restart(pupil.number, grow=pupil.restarts > 1)
        if pupil.restarts > self.most_restarts or pupil.taught > self.most_lessons:
            who = f"child {pupil.number + 1}" if course.playground else "the network"
            raise NotVerified(
                f"The tutor could not verify {who}: it still errs after "
                f"{pupil.taught:,} lessons and {pupil.restarts} fresh starts. These "
                f"{course.learners.describe()} may be too simple, or stop fitting too soon. Try "
                "more hidden units, or another learner such as MLPRegressor(solver='lbfgs'). To "
                "see how this one plays unverified, give it random lessons with lessons=150."
            )
