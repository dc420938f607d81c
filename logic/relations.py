"""Tables of who sees whom, and of who hears whom."""

import numpy as np

from logic.answers import Array
from logic.errors import BadInput

Sees = tuple[tuple[int, ...], ...]
"""For each child in order, the numbers of the children it sees, or of those it hears."""


def matrix_of(others: Sees | None, children: int) -> Array:
    """(n, n) booleans from a table of who sees or hears whom, in which None means all others."""
    if others is None:
        return ~np.eye(children, dtype=bool)
    matrix = np.zeros((children, children), bool)
    for row, numbers in zip(matrix, others, strict=True):
        row[np.array(numbers, int) - 1] = True
    return matrix


def tidy_table(others: Sees | None, children: int, what: str) -> Sees | None:
    """A table of who sees or hears whom in its one form: sorted, and None if it leaves none out."""
    if others is None:
        return None
    rows = tuple(tuple(sorted(set(row))) for row in others)
    numbers = set(range(1, children + 1))
    if len(rows) != children or any(
        n in row or set(row) - numbers for n, row in enumerate(rows, 1)
    ):
        raise BadInput(f"{what} must list, for each of the {children} agents, some of the others.")
    return None if all(len(row) == children - 1 for row in rows) else rows


def by_child(others: Sees | None) -> dict[str, list[int]] | None:
    if others is None:
        return None
    return {str(child): list(row) for child, row in enumerate(others, 1)}
