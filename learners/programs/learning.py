"""Learning a rule file with one general network, and checking any network against the file."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from learners.course import Course, Teacher
from learners.lessons import Situations, Syllabus
from learners.networks import Networks
from learners.programs.compiler import CompiledProgram
from learners.training import child_keys
from learners.verification import wrong_answers
from logic.answers import Array, read
from logic.chance import derive_seed
from logic.errors import BadInput
from logic.programs.interpreter import Contradiction, Interpreter, name_answers, situation
from logic.programs.program import Program
from logic.programs.situations import every_situation, listable, sample_situations

MAX_INPUTS = 200
MAX_CONCLUSIONS = 100
_SAMPLES = 4


@dataclass(frozen=True, eq=False)
class RuleNetwork:
    """A network for a rule file, and how it fared against the interpreter.

    It was tried on `situations`, which are all there are unless `sampled`, and erred on the share
    `error` of them. Those in `contradictions` were left out.
    """

    program: Program
    learner: Any
    inputs: list[str]
    outputs: list[str]
    lessons: int
    seed: int
    situations: int
    sampled: bool
    error: float
    contradictions: list[Contradiction]
    _answers: Callable[[Array], Array]

    @property
    def verified(self) -> bool:
        return self.error == 0

    @property
    def hidden(self) -> int:
        return len(self.learner.intercepts_[0])

    @property
    def weights(self) -> int:
        """How many weights and biases are not zero."""
        return sum(
            int(np.count_nonzero(p)) for p in (*self.learner.coefs_, *self.learner.intercepts_)
        )

    def conclude(self, *given: str) -> dict[str, str]:
        """The network's conclusions when just the named inputs hold."""
        return name_answers(self.program, self._answers(situation(self.program, given))[0])

    def summary(self) -> dict[str, Any]:
        names = "verified hidden weights lessons seed situations sampled error inputs outputs"
        return {name: getattr(self, name) for name in names.split()} | {
            "rules": len(self.program.rules),
            "contradictions": [asdict(one) for one in self.contradictions],
        }


class _Exam(NamedTuple):
    situations: Situations
    sampled: bool
    contradictions: list[Contradiction]


def _exam(program: Program, seed: int) -> _Exam:
    """The program's consistent situations, or a sample of them, with its conclusions."""
    sampled, interpreter = not listable(program), Interpreter(program)
    inputs = sample_situations(program, seed) if sampled else every_situation(program)
    clashing, contradictions = interpreter.contradictions(inputs)
    if clashing.all():
        first = contradictions[0]
        raise BadInput(
            f"{program.source} contradicts itself in every situation: {first.yes[0]} concludes "
            f"{first.conclusion}, and {first.no[0]} the opposite."
        )
    inputs = inputs[~clashing]
    return _Exam(Situations(inputs, interpreter.answers(inputs)), sampled, contradictions)


def learn_program(program: Program, teacher: Teacher, hidden: int | None, seed: int) -> RuleNetwork:
    """One output for each conclusion: 0 for no, 0.5 for unknown and 1 for yes.

    Where situations are sampled, the last word goes to a sample drawn after the teaching. A tutor
    whose pupil fails it adds that sample to its own and goes on, a few times.
    """
    width, outputs = len(program.inputs), len(program.conclusions)
    if not 1 <= width <= MAX_INPUTS or outputs > MAX_CONCLUSIONS:
        raise BadInput(
            f"{program.source} has {width:,} inputs and {outputs:,} conclusions. To be learned it "
            f"needs 1 to {MAX_INPUTS} inputs and at most {MAX_CONCLUSIONS} conclusions."
        )
    keys, who = child_keys(seed, np.arange(1)), np.arange(1)
    networks = Networks.new(keys, width, outputs, hidden)
    exam, lessons = _exam(program, seed), 0
    pool = Situations(exam.situations.inputs.astype(float), exam.situations.answers)
    for attempt in range(_SAMPLES):
        syllabi = [Syllabus(pool)]
        lessons += int(teacher.teach(Course(networks, keys, syllabi.copy))[0])
        if exam.sampled:
            exam = _exam(program, derive_seed(seed, attempt))
        error = float(wrong_answers(networks, who, exam.situations).mean())
        if not (error and teacher.verifies):
            break
        pool = Situations(*map(np.concatenate, zip(pool, exam.situations, strict=True)))
    learner = networks.learner(0)

    def answers(inputs: Array) -> Array:
        return np.reshape(read(learner.predict(inputs.astype(float))), (len(inputs), -1))

    return RuleNetwork(
        program,
        learner,
        list(map(str, program.inputs)),
        program.conclusion_names,
        lessons,
        seed,
        len(exam.situations.inputs),
        exam.sampled,
        error,
        exam.contradictions,
        answers,
    )


def compile_program(program: Program, seed: int) -> RuleNetwork:
    """The C-IL2P network. The seed only draws the sample, if one is needed."""
    compiled, exam = CompiledProgram(program), _exam(program, seed)
    inputs, answers = exam.situations
    error = float((compiled.answers(inputs) != answers).any(axis=1).mean())
    return RuleNetwork(
        program,
        compiled.learner,
        compiled.inputs,
        compiled.outputs,
        0,
        seed,
        len(inputs),
        exam.sampled,
        error,
        exam.contradictions,
        compiled.answers,
    )
