"""The teacher that keeps the simplest network that fits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.course import Course, Teacher
from learners.lessons import Situations
from learners.mappings import Mapping
from learners.networks import Networks
from learners.population import leeway
from learners.regressors import Layers
from learners.simplest import simplest
from learners.teachers.tutor import MARGIN, NotVerified
from learners.verification import first_mistakes, wrong_answers
from logic.answers import Array
from logic.errors import BadInput
from logic.puzzle import Puzzle

PENALTIES = (3e-4, 1e-4, 3e-5, 1e-5)
"""The cost of a unit's weights, which is eased each time that no network fits."""
STARTS = 3
"""How many sets of first weights one fit tries."""
AT_FIRST = 12
"""The most situations taught at first, for each input. More are added where the network errs."""
MOST_LESSONS = 3000
MOST_WEIGHTS = 600
_BOLDER = 5
"""The usual first weights are so small that the penalty would remove units before they learn."""


@dataclass(frozen=True)
class OccamTeacher(Teacher):
    """Teaches the situations of the child's own class, and keeps the simplest network that fits.

    It sees inputs and answers only, and none from a larger class. The result is verified, or else
    `NotVerified` is raised.

    Example:
        >>> from muddylab import train
        >>> train(3, teacher="occam", seed=1).verified
        True
    """

    verifies = True

    def check(self, puzzle: Puzzle, mapping: Mapping) -> None:
        if mapping.recurrent:
            raise BadInput(
                f"The occam teacher cannot teach the {mapping.name} mapping, whose networks keep "
                "their own memory. Use the tutor."
            )
        mapping.check_listed(puzzle)

    def check_learner(self, learner: Any) -> None:
        raise _another_learner()

    def teach(self, course: Course) -> Array:
        networks = course.learners
        if not isinstance(networks, Networks):
            raise _another_learner()
        if networks.bias.shape[1] > 1:
            raise BadInput("The occam teacher teaches one conclusion only. Use the tutor.")
        if (weights := _weights(networks, int(networks.hidden.max()))) > MOST_WEIGHTS:
            raise BadInput(
                f"The occam teacher takes networks of up to {MOST_WEIGHTS} weights, and these "
                f"have {weights:,}. Use fewer hidden units, or the tutor."
            )
        taught = np.zeros(len(course.keys), np.int64)
        for learner in range(len(taught)):
            situations = course.syllabi[learner].everything()
            if not len(situations.inputs):  # Nobody asks this agent anything.
                continue
            lessons = _teach_one(networks, learner, situations)
            if lessons is None:
                who = f"child {learner + 1}" if course.playground else "these situations"
                raise NotVerified(
                    f"The occam teacher found no simple network for {who}. "
                    "Try more hidden units, or the tutor, which also learns what has no short rule."
                )
            taught[learner] = lessons
            course.progress(learner + 1, len(taught))
        return taught


def _another_learner() -> BadInput:
    return BadInput(
        "The occam teacher simplifies a network's weights, so it cannot teach another learner. "
        "Leave out learner, or use the tutor."
    )


def _weights(networks: Networks, hidden: int) -> int:
    return (networks.width + 2) * hidden + 1


def _new_start(networks: Networks, learner: int) -> Layers:
    networks.restart(learner, grow=False)
    weights, biases, out_weights, out_biases = networks.layers(learner)
    return _BOLDER * weights, _BOLDER * biases, _BOLDER * out_weights, out_biases


def _teach_one(networks: Networks, learner: int, situations: Situations) -> int | None:
    """How many lessons it took to get the learner right on every situation; None on giving up."""
    who, room = np.array([learner]), leeway(networks.thresholds)
    rows, misfits = np.arange(min(AT_FIRST * networks.width, len(situations.inputs))), 0
    while misfits < len(PENALTIES) and len(rows) <= MOST_LESSONS:
        starts = [_new_start(networks, learner) for _ in range(STARTS)]
        layers = simplest(starts, situations.take(rows), room, PENALTIES[misfits])
        if layers is None:
            misfits += 1
            if _weights(networks, 2 * int(networks.hidden[learner])) <= MOST_WEIGHTS:
                networks.restart(learner, grow=misfits > 1)
            continue
        networks.put(learner, layers)
        missed = first_mistakes(networks, who, situations, MARGIN)[0]
        if (missed < 0).all():
            return len(rows)
        wrong = np.flatnonzero(wrong_answers(networks, who, situations))
        rows = np.union1d(rows, np.append(missed[missed >= 0], wrong[: len(rows) // 4]))
    return None
