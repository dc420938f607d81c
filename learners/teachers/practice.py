"""The teacher that gives no lesson before the first game."""

import numpy as np

from learners.course import Course, Playground, Teacher
from learners.estimators import Estimators
from learners.lessons import Lessons, Schedule
from learners.mappings import Mapping
from logic.answers import Array
from logic.errors import BadInput
from logic.puzzle import Puzzle


class PracticeTeacher(Teacher):
    """Leaves the children untrained. They learn between games, as `learners.practice` describes."""

    between_games = True

    def check(self, puzzle: Puzzle, mapping: Mapping) -> None:
        if mapping.recurrent:
            raise BadInput(
                f"The practice teacher gives single situations, and the {mapping.name} mapping "
                "learns only from whole games. Use the tutor or the play teacher with it."
            )
        mapping.check_listed(puzzle)

    def teach(self, course: Course) -> Array:
        if course.playground is None:
            raise BadInput(
                "The practice teacher needs a class and its games; there is none here. "
                "Use the tutor."
            )
        if isinstance(course.learners, Estimators):
            _fit_to_unknown(course, course.playground)
        return np.zeros(len(course.keys), int)


def _fit_to_unknown(course: Course, ground: Playground) -> None:
    """A new network says unknown. Other estimators cannot answer at all until they are fitted."""
    nothing = np.zeros((1, ground.mapping.width(ground.puzzle)))
    lessons = Lessons.together(
        [Lessons.one(nothing, np.array([0.5]), np.ones(1))] * len(course.keys)
    )
    course.learners.fit(np.arange(len(course.keys)), lessons, Schedule(1, 0.0, 0.0))
