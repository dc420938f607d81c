"""Worlds listed one by one, which suits arithmetic, whispers and limited hearing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from math import prod

import numpy as np

from logic import chance
from logic.answers import Array
from logic.worlds.arrays import ArrayWorlds, RowIndex, components, renumbered, same_within, split
from logic.worlds.base import Seats, Value
from logic.worlds.limits import CALL_STEPS


class ListedWorlds(ArrayWorlds):
    """One array of values for each variable, and one array of class numbers for each agent.

    Two worlds look alike to an agent when they have the same number in its array. With no agents,
    the variables' arrays may have any shapes that broadcast together.
    """

    def __init__(self, columns: Sequence[Array], classes: Sequence[Array] = ()) -> None:
        self.columns, self.classes, self.agents = columns, classes, len(classes)
        self.shape = np.broadcast_shapes(*{column.shape for column in columns})

    @classmethod
    def unseen(cls, columns: Sequence[Array], agents: int) -> "ListedWorlds":
        """Worlds that all look alike to everyone."""
        return cls(columns, [np.zeros(len(columns[0]), np.intp)] * agents)

    @property
    def size(self) -> int:
        return prod(self.shape) + CALL_STEPS

    @cached_property
    def table(self) -> Array:
        """(worlds, variables): every world."""
        return np.stack(self.columns, axis=-1)

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.table)

    def spread(self, value: Value) -> Array:
        """A value with an entry for every world, even if it is a constant."""
        return value if value.shape == self.shape else np.broadcast_to(value, self.shape)

    def variable(self, index: int) -> Value:
        return self.columns[index]

    @cached_property
    def muddy(self) -> Value:
        return self.how_many(self.columns)

    def by_muddy(self) -> dict[int, int]:
        counts = np.bincount(self.muddy).tolist()
        return {number: worlds for number, worlds in enumerate(counts) if worlds}

    def jointly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        pooled = reduce(split, (self.classes[seat] for seat in seats))
        return same_within(pooled, map(self.spread, values))

    def commonly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        # Each world is joined to one chosen world of its class, for each agent.
        worlds = np.arange(self.shape[0])
        parts = worlds
        for classes in {id(self.classes[seat]): self.classes[seat] for seat in seats}.values():
            chosen = np.empty(classes.max(initial=-1) + 1, np.intp)
            chosen[classes] = parts
            parts = components(len(worlds), parts, chosen[classes])[parts]
        return same_within(parts, map(self.spread, values))

    def keep(self, truth: Value) -> "ListedWorlds":
        kept = np.flatnonzero(self.spread(truth))
        if len(kept) == self.shape[0]:
            return self
        distinct = {id(classes): classes for classes in self.classes}
        fewer = {key: renumbered(classes[kept]) for key, classes in distinct.items()}
        columns = [column[kept] for column in self.columns]
        return ListedWorlds(columns, [fewer[id(classes)] for classes in self.classes])

    def widened(self, kept: Value, truth: Value) -> Value:
        wide = np.zeros(self.shape, bool)
        wide[self.spread(kept)] = truth
        return wide

    def carried(self, earlier: "ListedWorlds", value: Value) -> Value:
        return value if earlier.columns is self.columns else earlier.at(value, self.table)

    def show(self, seats: Seats, values: Sequence[Value]) -> "ListedWorlds":
        shown, classes = list(packed(map(self.spread, values))), list(self.classes)
        for seat in seats:
            classes[seat] = reduce(split, shown, classes[seat])
        return ListedWorlds(self.columns, classes)

    def count(self, truth: Value | None = None) -> int:
        return prod(self.shape) if truth is None else int(np.count_nonzero(self.spread(truth)))

    def rows(self, most: int, truth: Value | None = None) -> Array:
        chosen = slice(most) if truth is None else np.flatnonzero(self.spread(truth))[:most]
        return np.stack([column[chosen] for column in self.columns], axis=-1)

    def find(self, rows: Array) -> Array:
        """Where each of some (..., variables) worlds stands in the list, or -1."""
        kinds = self._index.kind_of(rows)
        return np.where(kinds < 0, -1, self._index.first[kinds]) if self.shape[0] else kinds

    def contains(self, rows: Array) -> Array:
        return self.find(rows) >= 0

    def at(self, value: Value, rows: Array) -> Array:
        return np.asarray(self.spread(value)[self.find(rows)])

    def look_alike(self, seats: Seats, row: Array, truth: Value) -> Array | None:
        world = self.find(row)
        for seat in seats:
            truth = truth & (self.classes[seat] == self.classes[seat][world])
        found = self.table[self.spread(truth)]
        return found[(found != row).sum(axis=1).argmin()] if len(found) else None

    def sample(self, keys: Array) -> Array:
        return np.asarray(self.table[(chance.uniform(keys) * self.shape[0]).astype(np.intp)])


def packed(values: Iterable[Array]) -> Iterator[Array]:
    """Arrays that tell the same worlds apart as the values do, with up to 30 truths in each."""
    truths = []
    for value in values:
        if value.dtype == bool:
            truths.append(value)
        else:
            yield value
    for start in range(0, len(truths), 30):
        bits = np.zeros(truths[0].shape, np.int32)
        for truth in truths[start : start + 30]:
            bits += bits + truth
        yield bits
