"""The mapping that fits any puzzle."""

from typing import Any

import numpy as np

from learners.mappings.base import Mapping, about_others, columns
from logic.answers import UNKNOWN, Array
from logic.puzzle import Puzzle
from logic.view import View


class HistoryMapping(Mapping):
    """The foreheads seen, the round, and what each other child has said and when."""

    def inputs(self, view: View, memory: Any) -> Array:
        heard = view.heard
        decided = np.where(heard.since > 0, heard.answers - UNKNOWN, 0)
        said, since = view.others(decided), view.others(heard.since)
        return columns(view, view.others(view.foreheads), view.round, said, since)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        muddy, said, since = (
            about_others(t, puzzle, seat) for t in ("{} muddy", "{} said", "{} since")
        )
        return [*muddy, "round", *said, *since]
