"""Worlds held as binary decision diagrams, which suits many variables of few values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from oxidd.bcdd import BCDDSubstitution
from oxidd.util import BooleanOperator

from logic.answers import Array
from logic.formulas.arithmetic import calculate
from logic.formulas.tree import COMPARISONS, Place
from logic.story import Story
from logic.worlds.base import NOWHERE, Seats, Value, Worlds
from logic.worlds.bits import Bits, Cases, Diagram
from logic.worlds.limits import CALL_STEPS, Effort, TooLarge
from logic.worlds.paths import Paths, Points

MAX_PAIRS = 100_000
"""The most pairs of values that one arithmetic operation may combine."""
_STEPS_A_NODE = 200
"""What it costs to find where one agent knows a truth, for each node of the truth's diagram."""


@dataclass(frozen=True, eq=False)
class Outlook:
    """Two worlds look alike when they differ only in `hidden` bits, and they `agree`.

    `agree` compares one world with another whose hidden bits are the twins. It says that all the
    formulas that the agent has been shown have the same values in both.
    """

    bits: Bits
    hidden: frozenset[int]
    agree: Diagram

    @cached_property
    def _sees_only_bits(self) -> bool:
        return self.agree.valid()

    @cached_property
    def _group(self) -> Diagram:
        return self.bits.group(self.hidden, twins=not self._sees_only_bits)

    @cached_property
    def _to_twins(self) -> BCDDSubstitution:
        return self.bits.renaming(self.hidden, to_twins=True)

    def alike(self, worlds: Diagram, truth: Diagram) -> Diagram:
        """What looks like one of the worlds where something is true."""
        self.bits.tidy()
        if self._sees_only_bits:
            return worlds.apply_exists(BooleanOperator.AND, truth, self._group)
        twins = (worlds & truth).substitute(self._to_twins)
        return twins.apply_exists(BooleanOperator.AND, self.agree, self._group)

    def seeing(self, bits: Iterable[int], truths: Sequence[Diagram] = ()) -> "Outlook":
        """This outlook once some bits and some formulas have been shown."""
        shown, agree = self.hidden.intersection(bits), self.agree
        if shown and not self._sees_only_bits:
            agree = agree.substitute(self.bits.renaming(shown, to_twins=False))
        clearer = Outlook(self.bits, self.hidden - shown, agree) if shown else self
        for truth in truths:
            self.bits.tidy()
            agree &= truth.equiv(truth.substitute(clearer._to_twins))
        return clearer if agree == clearer.agree else Outlook(self.bits, clearer.hidden, agree)

    def pooled(self, other: "Outlook") -> "Outlook":
        mine, theirs = (
            self.seeing(self.hidden - other.hidden),
            other.seeing(other.hidden - self.hidden),
        )
        return Outlook(self.bits, mine.hidden, mine.agree & theirs.agree)


class DiagramWorlds(Worlds):
    """A truth is the diagram of the worlds where it holds. A number is one diagram a value."""

    def __init__(self, bits: Bits, possible: Diagram, outlooks: Sequence[Outlook]) -> None:
        self.bits, self.possible, self.outlooks = bits, possible, outlooks
        self.agents = len(outlooks)

    @classmethod
    def of(cls, story: Story) -> "DiagramWorlds":
        """All the worlds of a story's variables, before anybody has seen anything."""
        bits = Bits(story)
        blind = Outlook(bits, frozenset(range(bits.count)), bits.true)
        return cls(bits, bits.valid, [blind] * len(story.agents))

    @cached_property
    def size(self) -> int:
        return 20 * self.possible.node_count() + CALL_STEPS

    def constant(self, value: int | bool) -> Value:
        if isinstance(value, bool):
            return self.bits.true if value else self.bits.false
        return {value: self.bits.true}

    def variable(self, index: int) -> Value:
        return self.bits.values[index]

    @property
    def muddy(self) -> Value:
        if self.bits.muddy is None:
            self.bits.muddy = self.how_many(self.bits.values)
        return self.bits.muddy

    def by_muddy(self) -> dict[int, int]:
        counts = ((number, self.count(where)) for number, where in self.muddy.items())
        return {number: worlds for number, worlds in counts if worlds}

    def how_many(self, truths: Iterable[Value]) -> Value:
        # From the bottom of the diagram up, so that each step adds one node on top.
        exactly, none = [self.bits.true], self.bits.false
        for truth in sorted(truths, key=lambda truth: truth.node_level() or 0, reverse=True):
            self.bits.tidy()
            exactly = list(map(truth.ite, [none, *exactly], [*exactly, none]))
        return {number: where for number, where in enumerate(exactly) if where.satisfiable()}

    def calculate(
        self,
        operator: str,
        left: Value,
        right: Value,
        needed: Value | None = None,
        place: Place = NOWHERE,
    ) -> Value:
        if len(left) * len(right) > MAX_PAIRS:
            cause = f"this combines more than the limit of {MAX_PAIRS:,} pairs of values."
            raise TooLarge(str(place.error(cause)))
        lefts, rights = list(left.values()), list(right.values())

        def where(pairs: Array) -> Diagram:
            self.bits.tidy()
            return self.bits.any(lefts[a] & rights[b] for a, b in np.argwhere(pairs).tolist())

        numbers = np.array(list(left), np.int64)[:, None], np.array(list(right), np.int64)
        results, failed, cause = calculate(operator, *numbers)
        if failed is not None:
            failing = where(np.broadcast_to(failed, results.shape))
            self._refuse_failure(failing, needed, cause, place)
        if operator in COMPARISONS:
            return where(results) if results.mean() <= 0.5 else ~where(~results)
        cases: Cases = {}
        for first, row in zip(lefts, results.tolist(), strict=True):
            self.bits.tidy()
            for second, result in zip(rights, row, strict=True):
                if (both := first & second).satisfiable():
                    cases[result] = cases.get(result, self.bits.false) | both
        return cases or self.constant(0)

    def _truths(self, values: Iterable[Value]) -> list[Diagram]:
        """Truths that tell the same worlds apart as the values do: the digits of each number."""
        truths = []
        for value in values:
            if isinstance(value, dict):
                for digit in range((len(value) - 1).bit_length()):
                    cases = (case for n, case in enumerate(value.values()) if n >> digit & 1)
                    truths.append(self.bits.any(cases))
            else:
                truths.append(value)
        return truths

    def _outlook(self, seats: Seats) -> Outlook:
        outlook = self.outlooks[seats[0]]
        for seat in seats[1:]:
            outlook = outlook.pooled(self.outlooks[seat])
        return outlook

    def could_be(self, seat: int, truth: Diagram) -> Diagram:
        """Where an agent thinks something possible. This does not depend on what it cannot see."""
        return self.outlooks[seat].alike(self.possible, truth)

    def jointly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        alike, worlds = self._outlook(seats).alike, self.possible
        return self.bits.every(
            alike(worlds, truth).nand(alike(worlds, ~truth)) for truth in self._truths(values)
        )

    def each_knows(self, seats: Seats, values: Sequence[Value]) -> Value:
        return super().each_knows(seats, self._truths_for(len(seats), values))

    def someone_knows(self, values: Sequence[Value]) -> Value:
        return super().someone_knows(self._truths_for(self.agents, values))

    def _truths_for(self, agents: int, values: Sequence[Value]) -> list[Diagram]:
        """`_truths`, made once for several agents, and refused if they would take too long."""
        truths = self._truths(values)
        Effort().spend(agents * _STEPS_A_NODE * sum(truth.node_count() for truth in truths))
        return truths

    def commonly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        doubted, before = self.possible & ~self.each_knows(seats, values), None
        while doubted != before:
            before = doubted
            for seat in seats:
                doubted = self.possible & self.could_be(seat, doubted)
        return ~doubted

    def keep(self, truth: Value) -> "DiagramWorlds":
        self.bits.tidy()
        return DiagramWorlds(self.bits, self.possible & truth, self.outlooks)

    def show(self, seats: Seats, values: Sequence[Value]) -> "DiagramWorlds":
        bits = [bit for value in values for bit in self.bits.bits_of(value) or ()]
        truths = self._truths(value for value in values if self.bits.bits_of(value) is None)
        outlooks = list(self.outlooks)
        for seat in seats:
            outlooks[seat] = outlooks[seat].seeing(bits, truths)
        return DiagramWorlds(self.bits, self.possible, outlooks)

    def count(self, truth: Value | None = None) -> int:
        worlds = self.possible if truth is None else self.possible & truth
        return worlds.sat_count(2 * self.bits.count) >> self.bits.count

    def anywhere(self, truth: Value) -> bool:
        return bool((self.possible & truth).satisfiable())

    def rows(self, most: int, truth: Value | None = None) -> Array:
        worlds = self.possible if truth is None else self.possible & truth
        rows = self.bits.decode(Paths(worlds, self.bits.count).first(most))
        return np.asarray(rows[np.lexsort(rows.T[::-1])])

    def contains(self, rows: Array) -> Array:
        points = Points(self.bits, rows.reshape(-1, rows.shape[-1]))
        return np.asarray(points.inside & points.holds(self.possible)).reshape(rows.shape[:-1])

    def at(self, value: Value, rows: Array) -> Array:
        points = Points(self.bits, rows.reshape(-1, rows.shape[-1]))
        if isinstance(value, dict):
            found = np.sum([number * points.holds(case) for number, case in value.items()], axis=0)
        else:
            found = points.holds(value)
        return np.asarray(found).reshape(rows.shape[:-1])

    def look_alike(self, seats: Seats, row: Array, truth: Value) -> Array | None:
        bits = self.bits.encode(row[None])[0][0].tolist()
        literals = [self.bits.literal(bit, value) for bit, value in enumerate(bits)]
        world = self.bits.every(reversed(literals))
        found = self.possible & truth & self._outlook(seats).alike(world, self.bits.true)
        if not found.satisfiable():
            return None
        for literal in literals:  # Change as little as possible, so that a person can follow.
            if (nearer := found & literal).satisfiable():
                found = nearer
        return np.asarray(self.rows(1, found)[0])

    def sample(self, keys: Array) -> Array:
        rows = self.bits.decode(self._paths.sample(keys.ravel()))
        return rows.reshape(*keys.shape, rows.shape[-1])

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.possible, self.bits.count)
