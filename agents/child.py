"""The child: it sees, listens, remembers and answers."""

from typing import Any

import mesa
import numpy as np

from logic.answers import WORDS
from logic.errors import BadInput
from logic.mind import Mind, stack_memories
from logic.transcript import Transcript
from logic.view import View

NOT_ASKED = float("nan")


class Child(mesa.Agent):  # type: ignore[misc]
    """One player. It holds its view, and so never its own forehead.

    Override `decide` to change how it thinks, and give the class to `Classroom(child_class=...)`.
    Its `mind`, `view`, `memory` and `learner` can be replaced at any time.

    Attributes:
        number: its place, counted from 1.
        mind: what turns its view and memory into a number.
        view: what it sees and has heard.
        memory: what its mind keeps of the broadcasts.
        answer: "yes", "no" or "unknown". A yes or no is final.
        output: the number behind its answer in this round; NaN if it was not asked.

    >>> class Patient(Child):
    ...     def decide(self):
    ...         return 0.5 if self.view.round < 3 else super().decide()
    """

    def __init__(self, model: mesa.Model, view: View, mind: Mind) -> None:
        super().__init__(model)
        self.number: int = view.seat + 1
        self._mind = mind
        self.begin(view)

    def begin(self, view: View) -> None:
        """Start a game with this opening view."""
        self.view, self.memory = view, self.mind.start(view)
        self.answer, self.output = "unknown", NOT_ASKED
        self._worked_out: tuple[Any, Any, Any, float] = (None, None, None, NOT_ASKED)

    def step(self) -> None:
        """If it is asked, decide from what it knew before this round, and answer."""
        if not self.model.asked[self.number - 1]:
            self.output = NOT_ASKED
            return
        decided = self.decide()
        try:
            self.output = float(decided)
        except (TypeError, ValueError):
            raise BadInput(
                f"{type(self).__name__}.decide must return a number (0 for no, 0.5 for unknown, "
                f"1 for yes), not {decided!r}."
            ) from None
        if self.answer == "unknown":
            self.answer = WORDS[self._mind.thresholds.read(self.output)]

    def decide(self) -> float:
        """Its mind's number for its view and memory: 0 for no, 0.5 for unknown, 1 for yes."""
        mind, view, memory, output = self._worked_out
        if mind is self._mind and view is self.view and memory is self.memory:
            return output
        outputs = self._mind.output(self.view.as_batch(), stack_memories([self.memory]))
        return float(np.ravel(outputs)[0])

    def hear(self, broadcast: Transcript) -> None:
        """Take in a round's answers, as far as they reached it."""
        self.view = self.view.hearing(broadcast)
        self.memory = self._mind.remember(self.view, self.memory)

    def offer(self, output: float) -> None:
        """Note what its mind makes of its present view and memory, as found in a stacked pass.

        `decide` uses that number only while the mind, view and memory are still the same objects.
        """
        self._worked_out = self._mind, self.view, self.memory, output

    @property
    def mind(self) -> Mind:
        """What it thinks with. A new mind that keeps another kind of memory catches up on the
        rounds so far from the child's inbox."""
        return self._mind

    @mind.setter
    def mind(self, mind: Mind) -> None:
        if not isinstance(mind, Mind):
            raise BadInput(f"A child's mind must be a Mind object, not {mind!r}.")
        mind.check(self.view.puzzle)
        self._mind, heard = mind, self.view.heard
        memory = mind.start(self.view.hearing(heard.until(0)))
        if type(memory) is not type(self.memory):
            for rounds in range(1, heard.rounds + 1):
                memory = mind.remember(self.view.hearing(heard.until(rounds)), memory)
            self.memory = memory

    @property
    def learner(self) -> Any:
        """Its own fitted `MLPRegressor`, or None if its mind has no network.

        Refit it or assign another regressor, and that is what gives its next answer.
        """
        seat = self.number - 1
        estimator = self._mind.learner(seat)
        if estimator is not None:
            # From now on its mind reads this very object, so that changes to it count.
            self._mind = self._mind.with_learner(seat, estimator)
        return estimator

    @learner.setter
    def learner(self, estimator: Any) -> None:
        mind = self._mind.with_learner(self.number - 1, estimator)
        if not hasattr(estimator, "predict"):
            raise BadInput(f"A learner needs a predict method, and {estimator!r} has none.")
        self._mind = mind

    @property
    def at_least(self) -> int | None:
        """The paper's q: how many it has inferred to be muddy. Only the classic puzzle has it."""
        return getattr(self.memory, "at_least", None) if self.view.puzzle.classic else None

    @property
    def claim(self) -> bool | None:
        """Whether it has heard another child say yes."""
        return getattr(self.memory, "claim", None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.number}: {self.answer}>"
