"""Making a network for a rule file: one general network that learns it, or a compiled one."""

from typing import Any

import numpy as np

from learners.course import Course, Teacher, child_keys
from learners.lessons import Situations, Syllabus
from learners.networks import MAX_HIDDEN, Networks
from learners.programs.compiler import CompiledProgram
from learners.programs.network import RuleNetwork, set_exam
from learners.programs.search import Search, search
from learners.progress import Progress, quietly
from learners.regressors import Layers, same_weights
from logic.answers import PAPER, Array
from logic.chance import derive_seed
from logic.errors import BadInput, whole
from logic.programs.interpreter import Interpreter
from logic.programs.program import Program

MAX_INPUTS = 200
MAX_CONCLUSIONS = 100
MOST_SEARCHES = 20
"""How often a tutor's pupil is searched for mistakes before it is left as it is."""
_LESSONS_A_SEARCH = 300
"""The most mistakes, and the most near misses, that one search adds to the lessons."""


class _Pupil:
    """One general network, with an output for each conclusion: 0 no, 0.5 unknown and 1 yes."""

    def __init__(self, program: Program, networks: Networks) -> None:
        self.program, self._networks = program, networks
        self.inputs, self.outputs = list(map(str, program.inputs)), program.conclusion_names
        self.learner: Any = None
        self._searches = 0
        self._last: tuple[Layers, Search] | None = None

    def further_lessons(self, learner: int) -> Situations | None:
        """What a search finds wrong or nearly wrong, unless it finds nothing wrong."""
        if self._searches == MOST_SEARCHES:
            return None
        layers = self._networks.layers(learner)
        found = search(self.program, layers, enough=_LESSONS_A_SEARCH)
        self._searches, self._last = self._searches + 1, (layers, found)
        if not len(found.mistakes):
            return None
        inputs = np.concatenate(
            [found.mistakes[:_LESSONS_A_SEARCH], found.near_misses[:_LESSONS_A_SEARCH]]
        )
        return Situations(inputs.astype(float), Interpreter(self.program).answers(inputs))

    def answers(self, inputs: Array) -> Array:
        outputs = self.learner.predict(inputs.astype(float))
        return np.reshape(PAPER.read(outputs), (len(inputs), -1))

    def prove(self, layers: Layers) -> tuple[bool, Array]:
        if self._last is not None and same_weights(self._last[0], layers):
            found = self._last[1]
        else:
            found = search(self.program, layers)
        return found.proved, found.mistakes


def learn_program(
    program: Program, teacher: Teacher, hidden: int | None, seed: int, progress: Progress = quietly
) -> RuleNetwork:
    """One general network, taught the program's situations.

    Where they are too many to list it is taught a sample, and a tutor goes on with the mistakes
    that a search finds. Its error is then measured on a second sample.
    """
    if hidden is not None:
        hidden = whole("hidden", hidden, 1, MAX_HIDDEN)
    width, outputs = len(program.inputs), len(program.conclusions)
    if not 1 <= width <= MAX_INPUTS or outputs > MAX_CONCLUSIONS:
        raise BadInput(
            f"{program.source} has {width:,} inputs and {outputs:,} conclusions. To be learned it "
            f"needs 1 to {MAX_INPUTS} inputs and at most {MAX_CONCLUSIONS} conclusions."
        )
    keys, exam = child_keys(seed, np.arange(1)), set_exam(program, seed)
    networks = Networks.new(keys, width, outputs, hidden)
    pupil = _Pupil(program, networks)
    syllabus = Syllabus(Situations(exam.situations.inputs.astype(float), exam.situations.answers))
    examiner = pupil.further_lessons if exam.sampled else None
    lessons = teacher.teach(Course(networks, keys, lambda: [syllabus], None, progress, examiner))
    pupil.learner = networks.learner(0)
    if exam.sampled:
        exam = set_exam(program, derive_seed(seed, 0))
    return RuleNetwork(program, pupil, exam, int(lessons[0]), seed)


def compile_program(program: Program, seed: int) -> RuleNetwork:
    """The C-IL2P network. The seed only draws the sample, if one is needed."""
    return RuleNetwork(program, CompiledProgram(program), set_exam(program, seed), 0, seed)
