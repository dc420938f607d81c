"""The teacher that gives no lesson before the first game."""

import numpy as np

from learners.course import Course, Teacher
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
        return np.zeros(len(course.keys), int)
