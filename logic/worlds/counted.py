"""The worlds of a class of any size in which all see each other, held by counting."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations, islice
from math import comb

import numpy as np

from logic.answers import Array
from logic.worlds.arrays import ArrayWorlds, components, same_within
from logic.worlds.base import Seats, Value
from logic.worlds.limits import CALL_STEPS

MAX_GROUPS = 2**20


class CountedWorlds(ArrayWorlds):
    """Worlds in groups that no formula about the `named` children can tell apart.

    A group is the foreheads of the named children, which are the bits of its row, and how many of
    the others are muddy, which is its column. A child doubts only its own forehead. So a named
    child looks to another row, and one of the others looks one column to the left or the right.

    Args:
        allowed: for each number of muddy children, 0 to n, whether it is possible.
        named: the seats that formulas may single out.
    """

    def __init__(self, allowed: Array, named: Seats = ()) -> None:
        self.agents, self.named = len(allowed) - 1, list(named)
        self.others = np.delete(np.arange(self.agents), np.array(self.named, int))
        self.row = np.arange(2 ** len(self.named))[:, None]
        self.column = np.arange(len(self.others) + 1)
        self.possible = allowed[self.muddy]

    @staticmethod
    def can_hold(children: int, named: int) -> bool:
        return bool(2**named * (children - named + 1) <= MAX_GROUPS)

    @property
    def size(self) -> int:
        # All the children who are not named are worked out together, as if they were two.
        return (self.possible.size + CALL_STEPS) * (len(self.named) + 2) // self.agents + 1

    def _spread(self, value: Value) -> Array:
        return np.broadcast_to(value, self.possible.shape)

    def variable(self, index: int) -> Value:
        return self.row >> self.named.index(index) & 1 == 1

    @property
    def muddy(self) -> Value:
        return np.bitwise_count(self.row) + self.column

    def _doubts(self, seats: Seats) -> Iterator[tuple[Array, Array, Array]]:
        """For each sort of child: the row and column it doubts, and where there is such a child."""
        for bit, seat in enumerate(self.named):
            if seat in seats:
                yield self.row ^ (1 << bit), self.column, np.array(True)
        if len(seats) == self.agents and (last := len(self.others)):
            yield self.row, np.maximum(self.column - 1, 0), self.column > 0
            yield self.row, np.minimum(self.column + 1, last), self.column < last

    def _unsure(self, row: Array, column: Array, values: Sequence[Value]) -> Array:
        differs = np.zeros(self.possible.shape, bool)
        for value in map(self._spread, values):
            differs |= value != value[row, column]
        return np.asarray(differs & self.possible[row, column])

    def each_knows(self, seats: Seats, values: Sequence[Value]) -> Value:
        known = self.constant(True)
        for row, column, _ in self._doubts(seats):
            known = known & ~self._unsure(row, column, values)
        return known

    def someone_knows(self, values: Sequence[Value]) -> Value:
        known = self.constant(False)
        for row, column, present in self._doubts(range(self.agents)):
            known = known | (present & ~self._unsure(row, column, values))
        return known

    def jointly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        # Any two children see every forehead between them.
        return self.each_knows(seats, values) if len(seats) == 1 else self.constant(True)

    def commonly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        groups = np.arange(self.possible.size).reshape(self.possible.shape)
        starts, ends = [], []
        for row, column, _ in self._doubts(seats):
            both = self.possible & self.possible[row, column]
            starts.append(groups[both])
            ends.append(groups[row, column][both])
        parts = components(groups.size, np.concatenate(starts), np.concatenate(ends))
        same = same_within(parts, (self._spread(value).ravel() for value in values))
        return same.reshape(groups.shape)

    def keep(self, truth: Value) -> "CountedWorlds":
        kept = copy(self)
        kept.possible = self.possible & truth
        return kept

    def count(self, truth: Value | None = None) -> int:
        groups = (self.possible if truth is None else self.possible & truth).sum(axis=0).tolist()
        total, ways = 0, 1
        for muddy, rows in enumerate(groups):
            total += rows * ways
            ways = ways * (len(self.others) - muddy) // (muddy + 1)
        return total

    def by_muddy(self) -> dict[int, int]:
        counts: dict[int, int] = {}
        for row, column in np.argwhere(self.possible).tolist():
            muddy = row.bit_count() + column
            counts[muddy] = counts.get(muddy, 0) + comb(len(self.others), column)
        return counts

    def rows(self, most: int, truth: Value | None = None) -> Array:
        chosen = self.possible if truth is None else self.possible & truth
        return np.array(list(islice(self._each(chosen), most)), bool).reshape(-1, self.agents)

    def _each(self, groups: Array) -> Iterator[Array]:
        for column, row in np.argwhere(groups.T).tolist():
            for muddy in combinations(self.others.tolist(), column):
                world = np.zeros(self.agents, bool)
                world[list(muddy)] = True
                world[self.named] = row >> np.arange(len(self.named)) & 1
                yield world

    def contains(self, rows: Array) -> Array:
        return self.at(self.possible, rows)

    def at(self, value: Value, rows: Array) -> Array:
        row = rows[..., self.named] @ (1 << np.arange(len(self.named)))
        return np.asarray(self._spread(value)[row, rows[..., self.others].sum(axis=-1)])

    def look_alike(self, seats: Seats, row: Array, truth: Value) -> Array | None:
        candidates = np.stack([row, row])
        if len(seats) == 1:
            candidates[1, seats[0]] ^= True
        found = candidates[self.at(self.possible & truth, candidates)]
        return found[0] if len(found) else None

    def doubter(self, seats: Seats, row: Array, truth: Value) -> tuple[int, Array] | None:
        if len(seats) == self.agents:
            # One muddy child and one clean one stand for all those who are not named.
            muddy = row[self.others]
            seats = [
                *self.named,
                *self.others[muddy][:1].tolist(),
                *self.others[~muddy][:1].tolist(),
            ]
        return super().doubter(seats, row, truth)
