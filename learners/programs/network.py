"""A network for a rule file, and the verdict on it as it now stands."""

from dataclasses import asdict
from typing import Any, NamedTuple, Protocol

import numpy as np

from learners.lessons import Situations
from learners.regressors import Layers, layers_of, same_weights
from logic.answers import Array
from logic.errors import BadInput
from logic.programs.interpreter import (
    Contradiction,
    Interpreter,
    name_answers,
    name_inputs,
    situation,
)
from logic.programs.program import Program
from logic.programs.situations import (
    count_situations,
    every_situation,
    listable,
    sample_situations,
)


class Exam(NamedTuple):
    """A program's consistent situations, or a sample of them, with its conclusions."""

    situations: Situations
    sampled: bool
    contradictions: list[Contradiction]


def set_exam(program: Program, seed: int) -> Exam:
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
    return Exam(Situations(inputs, interpreter.answers(inputs)), sampled, contradictions)


class Follower(Protocol):
    """A network that is meant to draw a program's conclusions."""

    learner: Any
    inputs: list[str]
    outputs: list[str]

    def answers(self, inputs: Array) -> Array:
        """(rows, conclusions) answer codes for (rows, inputs) booleans."""

    def prove(self, layers: Layers) -> tuple[bool, Array]:
        """Whether these weights are proved right on every situation, and any found to be wrong."""


class _Verdict(NamedTuple):
    verified: bool
    error: float
    counterexample: list[str] | None


class RuleNetwork:
    """A network for a rule file, and how it fares against the interpreter.

    `learner` is an `MLPRegressor` that may go on learning. Everything here is then worked out
    again, so that it describes the learner as it is now. Situations in `contradictions`, where
    the rules say both yes and no, have no right answer and are left out.

    Attributes:
        inputs, outputs: what the learner's inputs and outputs stand for.
        lessons: how many it was taught; 0 if it was compiled.

    >>> from muddylab import compile_rules, parse_program
    >>> network = compile_rules(parse_program("rain & ~umbrella -> wet"))
    >>> network.verified, network.conclude("rain")
    (True, {'wet': 'yes'})
    """

    def __init__(
        self, program: Program, follower: Follower, exam: Exam, lessons: int, seed: int
    ) -> None:
        self.program, self.lessons, self.seed = program, lessons, seed
        self.inputs, self.outputs = follower.inputs, follower.outputs
        self.contradictions = exam.contradictions
        self._follower, self._exam = follower, exam
        self._last: tuple[Layers, _Verdict] | None = None

    @property
    def learner(self) -> Any:
        return self._follower.learner

    @property
    def verified(self) -> bool:
        """Whether it is right on every situation: by trying each one, or else by a proof."""
        return self._verdict().verified

    @property
    def error(self) -> float:
        """The share of the `situations` that it gets wrong."""
        return self._verdict().error

    @property
    def counterexample(self) -> list[str] | None:
        """The inputs that hold in one situation that it gets wrong, if any is known."""
        return self._verdict().counterexample

    @property
    def listed(self) -> bool:
        """Whether the situations are few enough to be tried one by one."""
        return not self._exam.sampled

    @property
    def sampled(self) -> bool:
        """Whether `situations` and `error` are those of a sample, for want of a proof."""
        return not self.listed and not self.verified

    @property
    def situations(self) -> int:
        """How many situations it was tried on, or how many a proof covers."""
        if self.listed or self.sampled:
            return len(self._exam.situations.inputs)
        return count_situations(self.program)

    @property
    def hidden(self) -> int:
        return len(self.learner.intercepts_[0])

    @property
    def shape(self) -> str:
        return f"{len(self.inputs)}-{self.hidden}-{len(self.outputs)}"

    @property
    def weights(self) -> int:
        """How many weights and biases are not zero."""
        parts = (*self.learner.coefs_, *self.learner.intercepts_)
        return sum(int(np.count_nonzero(part)) for part in parts)

    def conclude(self, *given: str) -> dict[str, str]:
        """The network's conclusions when just the named inputs hold.

        Args:
            given: the inputs, each as the file writes it, such as "rain" or "K1 ~p2".
        """
        if not all(isinstance(name, str) for name in given):
            raise BadInput('Give each input as its own piece of text: conclude("rain", "winter").')
        answers = self._follower.answers(situation(self.program, given))
        return name_answers(self.program, answers[0])

    def summary(self) -> dict[str, Any]:
        names = "verified hidden weights lessons seed situations sampled error counterexample"
        return {name: getattr(self, name) for name in names.split()} | {
            "inputs": self.inputs,
            "outputs": self.outputs,
            "rules": len(self.program.rules),
            "contradictions": [asdict(one) for one in self.contradictions],
        }

    def __repr__(self) -> str:
        verdict = "verified" if self.verified else "not verified"
        return f"<RuleNetwork for {self.program.source}: {self.shape}, {verdict}>"

    def _verdict(self) -> _Verdict:
        layers = layers_of(self.learner)
        if layers is None:  # No longer a plain tanh network, so there is no telling if it changed.
            return self._judge(None)
        if self._last is None or not same_weights(self._last[0], layers):
            first, biases, second, out_biases = (part.copy() for part in layers)
            self._last = (first, biases, second, out_biases), self._judge(layers)
        return self._last[1]

    def _judge(self, layers: Layers | None) -> _Verdict:
        inputs, answers = self._exam.situations
        wrong = (self._follower.answers(inputs) != answers).any(axis=1)
        verified, mistakes = self.listed and not wrong.any(), inputs[wrong]
        if not self.listed and not wrong.any() and layers is not None:
            verified, mistakes = self._follower.prove(layers)
        example = None
        if len(mistakes):
            example = name_inputs(self.program, mistakes[mistakes.sum(axis=1).argmin()])
        return _Verdict(verified, float(wrong.mean()), example)
