"""A story's variables as the bits of a decision diagram, in an order that keeps diagrams small."""

from collections.abc import Iterable
from functools import reduce
from operator import and_, or_
from typing import Any, TypeAlias

import numpy as np
from oxidd.bcdd import BCDDFunction, BCDDManager, BCDDSubstitution

from logic.answers import Array
from logic.story import Declaration, Story
from logic.worlds.arrays import RowIndex
from logic.worlds.limits import MAX_NODES
from logic.worlds.ordering import good_order

Diagram: TypeAlias = BCDDFunction
Cases: TypeAlias = dict[int, Diagram]
"""A number, as the worlds in which it takes each of its values."""


class Bits:
    """Each declaration is the number of one of its combinations, in binary.

    Bit b is the diagrams' variable 2b. Variable 2b + 1 is its twin, which stands for the same bit
    in a second world when two worlds are compared.

    Attributes:
        values: each variable's value, as a `Diagram` or as `Cases`.
        muddy: how many of the variables are true, once that has been needed.
        copies: diagrams that have been copied into arrays, kept until nodes run short.
        valid: where every declaration's bits stand for one of its combinations.
    """

    def __init__(self, story: Story) -> None:
        self.declarations = story.declarations
        widths = [(declaration.size - 1).bit_length() for declaration in self.declarations]
        self.count = 0
        self.places = [range(0)] * len(widths)
        for number in good_order(story):
            self.places[number] = range(self.count, self.count + widths[number])
            self.count += widths[number]
        cache_entries = 2 ** min(8 + self.count // 2, 18)  # A large cache takes long to set up.
        self.manager = BCDDManager(2 * MAX_NODES, cache_entries, 1)
        self.manager.add_vars(2 * self.count)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.valid = self.true
        self.values: list[Diagram | Cases] = []
        self.muddy: Cases | None = None
        self.copies: dict[Diagram, Any] = {}
        self._whole: dict[int, range] = {}
        for declaration, places in zip(self.declarations, self.places, strict=True):
            self._add(declaration, places)
        self._plain = all(map(_is_one_bit, self.declarations))
        self._homes = np.argsort([places.start for places in self.places])
        self._indices = [] if self._plain else [_index(one) for one in self.declarations]
        self._collect_at = MAX_NODES

    def _add(self, declaration: Declaration, places: range) -> None:
        rows = [
            self.every(self.literal(bit, row >> digit & 1) for digit, bit in enumerate(places))
            for row in range(declaration.size)
        ]
        self.valid &= self.any(rows)
        for column in declaration.columns:
            cases: Cases = {}
            for value, row in zip(column.tolist(), rows, strict=True):
                cases[value] = cases.get(value, self.false) | row
            self.values.append(cases.get(True, self.false) if column.dtype == bool else cases)
        if len(declaration.columns) == 1:
            self._whole[id(self.values[-1])] = places

    def bits_of(self, value: Diagram | Cases) -> range | None:
        """The bits that a value gives away, if it is a variable that was declared alone."""
        return self._whole.get(id(value))

    def literal(self, bit: int, value: int) -> Diagram:
        return self.manager.var(2 * bit) if value else self.manager.not_var(2 * bit)

    def every(self, truths: Iterable[Diagram]) -> Diagram:
        return reduce(and_, truths, self.true)

    def any(self, truths: Iterable[Diagram]) -> Diagram:
        return reduce(or_, truths, self.false)

    def group(self, bits: Iterable[int], twins: bool = False) -> Diagram:
        """Some bits or their twins, in the form in which oxidd quantifies over them."""
        return self.every(self.manager.var(2 * bit + twins) for bit in sorted(bits, reverse=True))

    def renaming(self, bits: Iterable[int], to_twins: bool) -> BCDDSubstitution:
        """The substitution of some bits by their twins, or of the twins by the bits."""
        old, new = (0, 1) if to_twins else (1, 0)
        return Diagram.make_substitution((2 * b + old, self.manager.var(2 * b + new)) for b in bits)

    def encode(self, rows: Array) -> tuple[Array, Array]:
        """The (worlds, bits) of (worlds, variables) rows, and whether each is within the ranges."""
        if self._plain:
            return rows[:, self._homes] != 0, ((rows == 0) | (rows == 1)).all(axis=1)
        bits, inside = np.zeros((len(rows), self.count), bool), np.ones(len(rows), bool)
        for declaration, places, index in zip(
            self.declarations, self.places, self._indices, strict=True
        ):
            kinds = index.kind_of(rows[:, [one.index for one in declaration.variables]])
            inside &= kinds >= 0
            bits[:, places] = index.first[kinds, None] >> np.arange(len(places)) & 1
        return bits, inside

    def decode(self, bits: Array) -> Array:
        """The (worlds, variables) rows that (worlds, bits) stand for."""
        columns = []
        for declaration, places in zip(self.declarations, self.places, strict=True):
            combination = bits[:, places] @ (1 << np.arange(len(places)))
            columns += [column[combination] for column in declaration.columns]
        return np.stack(columns, axis=1)

    def tidy(self) -> None:
        """Collect unused nodes when there are many, and give up if too many are still in use."""
        if self.manager.approx_num_inner_nodes() > self._collect_at and self.collect() > MAX_NODES:
            raise MemoryError

    def collect(self) -> int:
        """Free the nodes that are no longer used, and return how many are left."""
        self.copies.clear()
        self.manager.gc()
        in_use = self.manager.num_inner_nodes()
        self._collect_at = min(in_use, MAX_NODES) // 2 + MAX_NODES
        return in_use


def _index(declaration: Declaration) -> RowIndex:
    return RowIndex(np.stack(declaration.columns, axis=1))


def _is_one_bit(declaration: Declaration) -> bool:
    return [column.tolist() for column in declaration.columns] == [[False, True]]
