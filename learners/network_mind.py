"""The mind that answers with a network."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from learners.estimators import Estimators
from learners.mappings import Mapping
from learners.population import Population
from logic.answers import Batch
from logic.mind import Mind
from logic.puzzle import Puzzle
from logic.view import View


@dataclass(frozen=True, eq=False)
class NetworkMind(Mind):
    """Feeds each child's inputs to that child's learner, and reports what comes out.

    The learner in seat s is number s of `learners`, unless `own` holds an estimator for it.
    """

    mapping: Mapping
    learners: Population
    own: dict[int, Any] = field(default_factory=dict)

    def check(self, puzzle: Puzzle) -> None:
        self.mapping.check(puzzle)

    def start(self, view: View) -> Any:
        return self.mapping.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.mapping.remember(view, memory)

    def output(self, view: View, memory: Any) -> Batch:
        inputs = np.asarray(self.mapping.inputs(view, memory), float)
        rows = inputs.reshape(-1, inputs.shape[-1])
        seats = np.broadcast_to(view.seat, inputs.shape[:-1]).flatten()
        outputs = self.learners.predict(seats, rows)[:, 0]
        if self.own:
            owners = sorted(self.own)
            mine = np.isin(seats, owners)
            estimators = Estimators([self.own[seat] for seat in owners])
            outputs[mine] = estimators.predict(np.searchsorted(owners, seats[mine]), rows[mine])[
                :, 0
            ]
        return outputs.reshape(inputs.shape[:-1])
