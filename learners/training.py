"""Training a whole class."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from learners.course import Course, Playground, Teacher, child_keys
from learners.estimators import Estimators
from learners.mappings import Mapping
from learners.networks import Networks
from learners.population import Population, check_thresholds
from learners.progress import Progress, quietly
from learners.teachers import TEACHERS
from learners.teachers.tutor import Tutor
from learners.trained import TrainedClass
from logic.answers import PAPER, Array, Thresholds
from logic.errors import name_in
from logic.mind import Mind
from logic.puzzle import Puzzle


def enrol(
    puzzle: Puzzle,
    mapping: Mapping,
    keys: Array,
    hidden: int | None = None,
    learner: Any = None,
    playground: Playground | None = None,
    progress: Progress = quietly,
    thresholds: Thresholds = PAPER,
) -> Course:
    """A course for one new learner a key, seated round the class in turn.

    The learners are our own networks, or else copies of the scikit-learn regressor `learner`.
    """
    mapping.check(puzzle)
    check_thresholds(thresholds)
    width = mapping.width(puzzle)
    learners: Population
    if learner is None:
        learners = Networks.new(keys, width, mapping.outputs, hidden, mapping.recurrent)
        learners.thresholds, learners.largest_input = thresholds, puzzle.children
    else:
        mapping.check_learner(learner)
        learners = Estimators.new(learner, keys, thresholds)
    rounds = -(-len(keys) // puzzle.children)
    pupils = mapping.pupils(learners)
    return Course(pupils, keys, lambda: [*mapping.syllabi(puzzle)] * rounds, playground, progress)


def train_class(
    puzzle: Puzzle,
    mapping: Mapping,
    teacher: Teacher,
    seed: int,
    hidden: int | None = None,
    learner: Any = None,
    seat: Callable[[Mind], Sequence[Mind]] | None = None,
    progress: Progress = quietly,
    thresholds: Thresholds = PAPER,
) -> TrainedClass:
    """Teach each child separately. `seat` is as in `Playground`, and the rest as for `enrol`."""
    ground = Playground(puzzle, mapping, seat or (lambda mind: [mind] * puzzle.children))
    keys = child_keys(seed, np.arange(puzzle.children))
    course = enrol(puzzle, mapping, keys, hidden, learner, ground, progress, thresholds)
    lessons = tuple(np.asarray(teacher.teach(course)).tolist())
    learners = mapping.players(course.learners)
    trained = TrainedClass(puzzle, mapping, learners, name_in(TEACHERS, teacher), seed, lessons)
    if type(teacher) is Tutor:  # It ends with the very check that `verified` would repeat.
        trained._note_all_right()
    return trained
