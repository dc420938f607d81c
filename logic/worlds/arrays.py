"""What the worlds that are held in NumPy arrays have in common."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from logic.answers import Array
from logic.formulas.arithmetic import calculate
from logic.formulas.tree import Place
from logic.worlds.base import NOWHERE, Value, Worlds


class ArrayWorlds(Worlds):
    """A value is an array of booleans or 64-bit numbers that broadcasts over the worlds."""

    def constant(self, value: int | bool) -> Value:
        return np.bool_(value) if isinstance(value, bool) else np.int64(value)

    def how_many(self, truths: Iterable[Value]) -> Value:
        return sum(truths, np.int64(0))

    def calculate(
        self,
        operator: str,
        left: Value,
        right: Value,
        needed: Value | None = None,
        place: Place = NOWHERE,
    ) -> Value:
        result, failed, cause = calculate(operator, left, right)
        if failed is not None:
            self._refuse_failure(failed, needed, cause, place)
        return result


def components(nodes: int, starts: Array, ends: Array) -> Array:
    """For each node of a graph with the given edges, the number of its connected part."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(nodes, nodes))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1])


def same_within(classes: Array, values: Iterable[Array]) -> Array:
    """For each world, whether each of the values is the same throughout the world's class."""
    size = int(classes.max(initial=-1)) + 1
    same = np.ones(size, bool)
    for value in values:
        same[classes[_odd_ones(classes, size, value)]] = False
    return same[classes]


def split(classes: Array, value: Array) -> Array:
    """Finer classes, in each of which the value is the same. The same array if none splits."""
    size = int(classes.max(initial=-1)) + 1
    odd = _odd_ones(classes, size, value)
    if not len(odd):
        return classes
    moved = value[odd].astype(np.int64)
    if moved.min() < 0 or moved.max() >= 2**31:
        moved = renumbered(moved)
    finer = classes.copy()
    finer[odd] = size + renumbered(classes[odd] * (moved.max() + 1) + moved)
    return finer


def renumbered(values: Array) -> Array:
    """Numbers from 0 with no gaps, in the same order as the values."""
    if len(values) and values.min() >= 0 and values.max() < 2**12 + 8 * len(values):
        present = np.zeros(values.max() + 1, bool)
        present[values] = True
        return np.asarray((present.cumsum() - 1)[values])
    return np.unique(values, return_inverse=True)[1]


def _odd_ones(classes: Array, size: int, value: Array) -> Array:
    """The worlds whose value differs from that of one chosen world in their class."""
    chosen = np.empty(size, value.dtype)
    chosen[classes] = value
    return np.flatnonzero(chosen[classes] != value)


class RowIndex:
    """Finds rows of whole numbers in a table, as one number a row wherever they fit in one.

    Attributes:
        kinds: for each row of the table, which of the distinct rows it is.
        first: for each distinct row, where it first stands.
    """

    def __init__(self, table: Array) -> None:
        self.low = table.min(axis=0, initial=0).astype(np.int64)
        self.high = table.max(axis=0, initial=1).astype(np.int64)
        sizes = self.high - self.low + 1
        self.packs = np.log2(sizes).sum() < 62
        self.weights = np.cumprod(sizes) // sizes if self.packs else sizes
        keys = self._keys(table)
        kinds = renumbered(keys) if self.packs else np.unique(keys, return_inverse=True)[1]
        self.kinds = kinds.astype(np.int32)
        self.first = np.full(kinds.max(initial=-1) + 1, len(table), np.int32)
        np.minimum.at(self.first, kinds, np.arange(len(table), dtype=np.int32))
        self.keys = keys[self.first]

    @cached_property
    def _lookup(self) -> Array | None:
        """The kind of every possible key, where there are few enough."""
        size = int((self.high - self.low) @ self.weights) + 1 if self.packs else None
        if size is None or size > 2**16 + 16 * len(self.keys):
            return None
        lookup = np.full(size, -1, np.int32)
        lookup[self.keys] = np.arange(len(self.keys))
        return lookup

    def kind_of(self, rows: Array) -> Array:
        """For (..., columns) rows, which of the table's distinct rows each is, or -1."""
        if rows.dtype == bool:
            return self._kind_of(self._keys(rows))
        inside = ((rows >= self.low) & (rows <= self.high)).all(axis=-1)
        clipped = np.clip(rows, self.low, self.high).astype(np.int64)
        return np.where(inside, self._kind_of(self._keys(clipped)), -1)

    def _kind_of(self, keys: Array) -> Array:
        if self._lookup is not None:
            return np.asarray(self._lookup[keys], np.int64)
        if not len(self.keys):
            return np.full(keys.shape, -1)
        kinds = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[kinds] == keys, kinds, -1)

    def _keys(self, rows: Array) -> Array:
        if self.packs:
            # Unlike `@`, einsum makes no copy of the rows in 64-bit numbers.
            return np.asarray(np.einsum("...j,j", rows, self.weights) - self.low @ self.weights)
        rows = np.ascontiguousarray(rows, np.int64)
        return rows.view(np.dtype((np.void, 8 * rows.shape[-1])))[..., 0]
