"""The child: it sees, listens, remembers and answers."""

from typing import Any

import mesa

from agents.temperaments import network_of
from logic.answers import WORDS, read
from logic.errors import BadInput
from logic.mind import Mind
from logic.transcript import Transcript
from logic.view import View


class Child(mesa.Agent):  # type: ignore[misc]
    """One player. It holds its view, and so never its own forehead.

    Attributes:
        number: counted from 1.
        view: what it sees and has heard.
        memory: what its mind keeps of the broadcasts.
        answer: "yes", "no" or "unknown". A yes or no is final.
        output: the number behind its answer in this round; NaN if it was not asked.
    """

    def __init__(self, model: mesa.Model, view: View, mind: Mind) -> None:
        super().__init__(model)
        self.number: int = view.seat + 1
        self.view, self.mind = view, mind
        self.memory = mind.start(view)
        self.answer, self.output = "unknown", float("nan")
        self.held_learner: Any = None

    def step(self) -> None:
        """Answer from what was known before this round."""
        # The classroom runs all the minds in one pass, each on its own child's view and memory.
        self.output = self.model.outputs[self.number - 1]
        if self.answer == "unknown":
            self.answer = WORDS[read(self.output)]

    def hear(self, broadcast: Transcript) -> None:
        """Take in a round's answers."""
        self.view = self.view.hearing(broadcast)
        self.memory = self.mind.remember(self.view, self.memory)

    @property
    def at_least(self) -> int | None:
        """The paper's q: how many it has inferred to be muddy. Only the classic puzzle has it."""
        return getattr(self.memory, "at_least", None) if self.view.puzzle.classic else None

    @property
    def claim(self) -> bool | None:
        """Whether it has heard another child say yes."""
        return getattr(self.memory, "claim", None)

    @property
    def learner(self) -> Any:
        """Its own fitted `MLPRegressor`, or None if its mind has no network.

        Refit it or assign another regressor, and that is what answers from the next round on.
        """
        if self.held_learner is None and (network := network_of(self.mind)):
            self.held_learner = network.learners.learner(self.view.seat)
        return self.held_learner

    @learner.setter
    def learner(self, estimator: Any) -> None:
        if network_of(self.mind) is None:
            raise BadInput(f"Child {self.number} has no network to replace: its mind uses none.")
        if not hasattr(estimator, "predict"):
            raise BadInput(f"A learner needs a predict method, and {estimator!r} has none.")
        self.held_learner = estimator
