"""The three answers, and how a mind's number is read as one."""

from typing import Any, TypeAlias

import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Batch: TypeAlias = Any
"""An array over a view's batch axes, or a plain number when the view is one child's."""

# An answer's code is twice the output that stands for it: 0, 0.5 and 1.
NO, UNKNOWN, YES = 0, 1, 2
WORDS = ("no", "unknown", "yes")
NO_UP_TO, YES_FROM = 0.25, 0.75


def read(output: Batch) -> Batch:
    """The code of the answer that an output stands for, by the paper's thresholds."""
    return UNKNOWN + (output >= YES_FROM) - (output <= NO_UP_TO)
