"""How long jobs say how far they are."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the work done so far and the work in all."""


def quietly(done: int, total: int) -> None:
    """Report progress to nobody."""
