"""The child: it sees, listens, remembers and answers."""

from typing import Any

import mesa
import numpy as np

from agents.cohort import Cohort, Group
from logic.errors import BadInput
from logic.mind import Mind, holds_arrays, stack_memories
from logic.transcript import Transcript
from logic.view import View

NOT_ASKED = float("nan")


class Child(mesa.Agent):  # type: ignore[misc]
    """One player. It holds its view, and so never its own forehead.

    Override `decide` to change how it thinks, and give the class to `Classroom(child_class=...)`.
    Its `mind`, `view`, `memory` and `learner` can be replaced at any time. Until one of them is,
    it shares a `Cohort` with the children who have the same mind, which is only quicker.

    Attributes:
        number: its place, counted from 1.
        answer: "yes", "no" or "unknown". A yes or no is final.
        output: the number behind its answer in this round; NaN if it was not asked.
        used: the mind, view and memory that `decide` used in this round, if it has been called.

    >>> class Patient(Child):
    ...     def decide(self):
    ...         return 0.5 if self.view.round < 3 else super().decide()
    """

    def __init__(self, model: mesa.Model, view: View, mind: Mind) -> None:
        super().__init__(model)
        self._seat: int = view.seat
        self.number = self._seat + 1
        self._mind, self._counts = mind, view.puzzle.classic
        self.begin(view)

    def begin(self, view: View) -> None:
        """Start a game with this opening view."""
        self._view, self._memory = view, self._mind.start(view)
        self._cohort: Cohort | None = None
        self._place, self._changed = 0, False
        self.answer, self.output = "unknown", NOT_ASKED
        self.used: Group | None = None

    def step(self) -> None:
        """If it is asked, decide from what it knew before this round, and answer."""
        if not self.model.asked[self._seat]:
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
            self.answer = self._mind.thresholds.word(self.output)

    def decide(self) -> float:
        """Its mind's number for its view and memory: 0 for no, 0.5 for unknown, 1 for yes."""
        if self._cohort:
            self.used = self._cohort.group
            return self._cohort.outputs[self._place]
        mind, view, memory = self.used = self.group()
        return float(np.ravel(mind.output(view, memory))[0])

    def hear(self, broadcast: Transcript) -> None:
        """Take in a round's answers, as far as they reached it."""
        if self._cohort:
            if broadcast.complete:
                self._cohort = self._cohort.after(broadcast)
                return
            if broadcast is self.model.inboxes[self._seat]:
                self._cohort = self._cohort.after(self.model.views.heard)
                return
            self._go_alone()
        self._view = self._view.hearing(broadcast)
        self._memory = self._mind.remember(self._view, self._memory)

    @property
    def view(self) -> View:
        """What it sees and has heard."""
        return self._cohort.view(self._place) if self._cohort else self._view

    @view.setter
    def view(self, view: View) -> None:
        if not (isinstance(view, View) and np.array_equal(view.seat, self._seat)):
            raise BadInput(
                f"Child {self.number} needs a view from its own seat. Make one from the view that "
                "it has, with view.seeing(...) or view.hearing(...)."
            )
        self._go_alone()
        self._view = view

    @property
    def memory(self) -> Any:
        """What its mind keeps of the broadcasts."""
        if holds_arrays(self._peek()):
            self._go_alone()  # An array can be changed in place.
        return self._peek()

    @memory.setter
    def memory(self, memory: Any) -> None:
        self._go_alone()
        self._memory = memory

    @property
    def mind(self) -> Mind:
        """What it thinks with. If a new mind cannot read its memory, it works a new one out from
        its inbox."""
        return self._mind

    @mind.setter
    def mind(self, mind: Mind) -> None:
        if not isinstance(mind, Mind):
            raise BadInput(f"A child's mind must be a Mind object, not {mind!r}.")
        view = self.view
        mind.check(view.puzzle)
        self._go_alone()
        memory = mind.start(view.hearing(view.heard.until(0)))
        # Named fields mean the same to every mind. A network's own numbers mean nothing to another.
        readable = hasattr(memory, "_fields") or mind.sincere is self._mind.sincere
        self._mind = mind
        if not (readable and type(memory) is type(self._memory)):
            for rounds in range(1, view.heard.rounds + 1):
                memory = mind.remember(view.hearing(view.heard.until(rounds)), memory)
            self._memory = memory

    @property
    def learner(self) -> Any:
        """Its own fitted `MLPRegressor`, or None if its mind has no network.

        Refit it or assign another regressor, and that is what gives its next answer.
        """
        estimator = self._mind.learner(self._seat)
        if estimator is not None:
            self.learner = estimator  # From now on its mind reads this very object.
        return estimator

    @learner.setter
    def learner(self, estimator: Any) -> None:
        mind = self._mind.with_learner(self._seat, estimator)
        if not hasattr(estimator, "predict"):
            raise BadInput(f"A learner needs a predict method, and {estimator!r} has none.")
        self._go_alone()
        self._mind = mind

    @property
    def at_least(self) -> int | None:
        """The paper's q: how many it has inferred to be muddy. Only the classic puzzle has it."""
        return getattr(self._peek(), "at_least", None) if self._counts else None

    @property
    def claim(self) -> bool | None:
        """Whether it has heard another child say yes."""
        return getattr(self._peek(), "claim", None)

    def group(self) -> Group:
        """Its mind, view and memory as they are now, stacked with its cohort's or else alone."""
        if self._cohort:
            return self._cohort.group
        return Group(self._mind, self._view.as_batch(), stack_memories([self._memory]))

    def join(self, cohort: Cohort, place: int) -> None:
        """Share a cohort from the start of a game, unless it has been changed already."""
        if not self._changed:
            self._cohort, self._place = cohort, place

    def _peek(self) -> Any:
        return self._cohort.memories[self._place] if self._cohort else self._memory

    def _go_alone(self) -> None:
        self._view, self._memory = self.view, self._peek()
        self._cohort, self._changed = None, True

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.number}: {self.answer}>"
