"""The game as a competent user would write it on the stock stack: one `predict` an answer."""

import mesa
import numpy as np


class PlainChild(mesa.Agent):
    def __init__(self, model, learner, seen):
        super().__init__(model)
        self.learner, self.seen = learner, seen
        self.at_least, self.claim, self.answer, self.output = 1, False, "unknown", np.nan

    def decide(self):
        if self.answer == "unknown":
            inputs = np.array([[self.seen, self.at_least, self.claim]], float)
            self.output = float(self.learner.predict(inputs)[0])
            self.answer = (
                "yes" if self.output >= 0.75 else "no" if self.output <= 0.25 else "unknown"
            )

    def hear(self, claims):
        if self.model.loss and self.random.random() < self.model.loss:
            return
        self.at_least += claims == 0
        self.claim = claims > (self.answer == "yes")


class PlainClassroom(mesa.Model):
    def __init__(self, learners, mud, collect, seed=0, loss=0.0, misread=0.0):
        super().__init__(rng=seed)
        self.loss, muddy = loss, sum(mud)
        for seat, (learner, own) in enumerate(zip(learners, mud, strict=True)):
            seen = muddy - own
            if misread:
                others = np.delete(mud, seat)
                seen = int((others ^ (self.rng.random(len(others)) < misread)).sum())
            PlainChild(self, learner, seen)
        reporters = {name: name for name in ("answer", "output", "at_least")}
        self.datacollector = mesa.DataCollector(agent_reporters=reporters) if collect else None

    def step(self):
        self.agents.do("decide")
        answers = self.agents.get("answer")
        if self.datacollector:
            self.datacollector.collect(self)
        self.agents.do("hear", answers.count("yes"))
        self.running = "unknown" in answers and self.steps <= len(answers)


def plain_game(learners, mud, collect=False):
    """The number of rounds, once the answers have been checked."""
    room = PlainClassroom(learners, mud, collect)
    room.run_model()
    assert room.agents.get("answer") == ["yes" if muddy else "no" for muddy in mud]
    return room.steps


def plain_solved(learners, mud, seed, **accident):
    """Whether a game with `loss` or `misread` ends with everyone right."""
    room = PlainClassroom(learners, mud, False, seed, **accident)
    room.run_model()
    return room.agents.get("answer") == ["yes" if muddy else "no" for muddy in mud]
