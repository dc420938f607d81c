"""What each child was given, and what it output, round by round."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from logic.answers import Array, Batch
from logic.mind import Mind, take_memory
from logic.view import View


class Moment(NamedTuple):
    """One child in one round. `output` is NaN if it was not asked."""

    mind: Mind
    view: View
    memory: Any
    output: float


class Group(NamedTuple):
    """Children who share a mind, with their views and memories stacked along one batch axis."""

    seats: Array
    mind: Mind
    view: View
    memory: Any


class Round(NamedTuple):
    """Every child in one round. If a seat is in two groups, the later one tells what it used."""

    groups: list[Group]
    outputs: Array

    def moment(self, seat: int) -> Moment:
        group = next(group for group in reversed(self.groups) if seat in group.seats)
        place = int(np.searchsorted(group.seats, seat))
        view, memory = group.view.take(place), take_memory(group.memory, place)
        return Moment(group.mind, view, memory, float(self.outputs[seat]))

    def each(self, read: Callable[[Group], Batch], dtype: type) -> Array:
        """(n,) what `read` finds in each child's group."""
        values: Array = np.zeros(len(self.outputs), dtype)
        for group in self.groups:
            values[group.seats] = read(group)
        return values
