"""What each child was given, and what it output, round by round."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from agents.cohort import Group
from logic.answers import Array, Batch
from logic.mind import Mind, take_memory
from logic.view import View


class Moment(NamedTuple):
    """One child in one round. `output` is NaN if it was not asked."""

    mind: Mind
    view: View
    memory: Any
    output: float


class Round(NamedTuple):
    """Every child in one round: the child in seat s thought as part of `groups[belongs[s]]`."""

    groups: list[Group]
    belongs: Array
    outputs: Array

    @classmethod
    def of(cls, each: list[Group], outputs: list[float]) -> "Round":
        """The round in which each child had that group and that output."""
        if each.count(each[0]) == len(each):  # As it is when nobody has been changed.
            return cls(each[:1], np.zeros(len(each), np.int16), np.array(outputs))
        groups = {id(group): group for group in each}
        places = {key: place for place, key in enumerate(groups)}
        belongs = np.array([places[id(group)] for group in each], np.int16)
        return cls(list(groups.values()), belongs, np.array(outputs))

    def members(self) -> Iterator[tuple[Group, Array]]:
        """Each group, with which of its rows are those of children who were still in it."""
        for place, group in enumerate(self.groups):
            yield group, self.belongs[group.seats] == place

    def moment(self, seat: int) -> Moment:
        mind, view, memory = group = self.groups[self.belongs[seat]]
        row = int(np.searchsorted(group.seats, seat))
        return Moment(mind, view.take(row), take_memory(memory, row), float(self.outputs[seat]))

    def each(self, read: Callable[[Group], Batch], dtype: type) -> Array:
        """(n,) what `read` finds for each child in its group."""
        values: Array = np.zeros(len(self.outputs), dtype)
        for group, present in self.members():
            values[group.seats[present]] = np.broadcast_to(read(group), present.shape)[present]
        return values
