"""The paper's teacher."""

from dataclasses import dataclass

import numpy as np

from learners.course import Course, Teacher
from learners.lessons import Lessons, Schedule, Syllabus
from logic import chance
from logic.answers import Array
from logic.errors import within

MAX_LESSONS = 100_000
SCHEDULE = Schedule(epochs=200, rate=0.06, alpha=0.02)
_DRAWS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class RandomTeacher(Teacher):
    """Situations drawn uniformly with replacement: one number of them, or one for each learner."""

    lessons: int | Array = 150

    def __post_init__(self) -> None:
        for extreme in np.min(self.lessons), np.max(self.lessons):
            within("lessons", extreme, 1, MAX_LESSONS)

    def teach(self, course: Course) -> Array:
        counts = np.broadcast_to(self.lessons, course.keys.shape)
        done = 0
        for syllabus, learners in course.by_syllabus():
            at_once = _DRAWS_AT_ONCE // (1 if syllabus.listed else 32)
            for who in np.array_split(
                learners, min(len(learners), counts[learners].sum() // at_once + 1)
            ):
                lessons = draw_lessons(syllabus, course.keys[who], counts[who])
                course.learners.fit(who, lessons, SCHEDULE)
                done += len(who)
                course.progress(done, len(counts))
        return counts


def lesson_keys(keys: Array, counts: Array) -> tuple[Array, Array]:
    """For every lesson of every learner: whose it is, and the key that draws it.

    A learner's first ten lessons are the same whether it is to have ten or a hundred.
    """
    owner = np.arange(len(keys)).repeat(counts)
    place = np.arange(len(owner)) - (counts.cumsum() - counts).repeat(counts)
    return owner, chance.key(keys, "lessons")[owner] + place.astype(np.uint64)


def draw_lessons(syllabus: Syllabus, keys: Array, counts: Array) -> Lessons:
    """Each learner's random lessons, with a repeated situation as one row of greater weight."""
    owner, draws = lesson_keys(keys, counts)
    if syllabus.listed is None:
        return Lessons.of(syllabus.sample(draws), np.ones(len(draws)), counts)
    size = len(syllabus.listed.inputs)
    pairs, times = np.unique(owner * size + syllabus.rows(draws), return_counts=True)
    owner, rows = np.divmod(pairs, size)
    return Lessons.of(syllabus.listed.take(rows), times, np.bincount(owner))
