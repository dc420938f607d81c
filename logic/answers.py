"""The three answers, and how a mind's number is read as one."""

from typing import Any, NamedTuple, TypeAlias

import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Batch: TypeAlias = Any
"""An array over a view's batch axes, or a plain number when the view is one child's."""

# An answer's code is twice the output that stands for it: 0, 0.5 and 1.
NO, UNKNOWN, YES = 0, 1, 2
WORDS = ("no", "unknown", "yes")
NOT_HEARD = 3
"""Stands in a child's inbox for an answer that did not reach it. It is not the same as unknown."""


class Thresholds(NamedTuple):
    """Where a mind's number turns from no to unknown, and from unknown to yes."""

    no_up_to: float
    yes_from: float

    def read(self, output: Batch) -> Batch:
        """The code of the answer that an output stands for."""
        return UNKNOWN + (output >= self.yes_from) - (output <= self.no_up_to)

    def word(self, output: float) -> str:
        """The same for one output, as a word."""
        return "yes" if output >= self.yes_from else "no" if output <= self.no_up_to else "unknown"

    def __str__(self) -> str:
        return f"{self.no_up_to},{self.yes_from}"


PAPER = Thresholds(0.25, 0.75)
read = PAPER.read
