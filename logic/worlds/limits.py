"""The limits of exact reasoning, and the refusals past them."""

from collections.abc import Iterator
from contextlib import contextmanager

from logic.errors import BadInput
from logic.formulas.tree import Place

MAX_WORLDS = 2**21
"""The most worlds that are listed."""
MAX_CELLS = 50_000_000
"""The most numbers in a list of worlds: one for each variable and each agent, in each world."""
MAX_EFFORT = 4 * 10**9
"""The most steps that a story, a question or a game may take. A step is one operation in one
world, and takes about a nanosecond."""
CALL_STEPS = 3000
"""What starting an operation costs, in steps, however few the worlds."""
MAX_NODES = 500_000
"""The most nodes that a puzzle's decision diagrams may hold at once."""


class TooLarge(BadInput):
    """A puzzle or a question is past one of the limits of exact reasoning."""


class NoWorldLeft(BadInput):
    """An announcement is false in every world that was still possible."""

    @classmethod
    def at(cls, place: Place) -> "NoWorldLeft":
        return cls(*place.error("this line leaves no world: it is false in all that remain.").args)


class Effort:
    """Counts steps before they are taken, and refuses to go past `MAX_EFFORT`."""

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int, place: Place | None = None) -> None:
        self.spent += steps
        if self.spent > MAX_EFFORT:
            cause = f"this takes more than the limit of {MAX_EFFORT:,} steps. Try fewer worlds."
            raise TooLarge(str(place.error(cause)) if place else f"Too much to work out: {cause}")


@contextmanager
def within_memory() -> Iterator[None]:
    """Turn the error with which decision diagrams run out of room into a refusal."""
    try:
        yield
    except MemoryError:
        raise TooLarge(
            f"The puzzle is too large: its decision diagrams pass the limit of {MAX_NODES:,} "
            "nodes. Try fewer variables, or less that is hidden from each agent."
        ) from None
