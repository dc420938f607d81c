"""What every way of holding possible worlds offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any, Self, TypeAlias

from logic.answers import Array
from logic.formulas.tree import Place

Value: TypeAlias = Any
"""A number or a truth for each world, in a form that suits the way the worlds are held.

Truths combine with `&`, `|`, `^` and `~`."""

Seats: TypeAlias = Sequence[int]
NOWHERE = Place()


class Worlds(ABC):
    """The worlds that are still possible, and which of them look alike to each agent.

    One world is a row with a value for each variable. An agent knows some values when they are the
    same in all the worlds that look alike to it. Nothing here changes once it is made.
    """

    agents: int

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many steps one operation on these worlds takes, to count against the limit."""

    @abstractmethod
    def constant(self, value: int | bool) -> Value:
        """The same value in every world."""

    @abstractmethod
    def variable(self, index: int) -> Value:
        """One variable's value."""

    @property
    @abstractmethod
    def muddy(self) -> Value:
        """How many of the variables are true."""

    @abstractmethod
    def how_many(self, truths: Iterable[Value]) -> Value:
        """How many of some truths hold."""

    @abstractmethod
    def calculate(
        self,
        operator: str,
        left: Value,
        right: Value,
        needed: Value | None = None,
        place: Place = NOWHERE,
    ) -> Value:
        """An operation on two numbers. Failing where it is `needed` is an error at `place`."""

    def _refuse_failure(
        self, failed: Value, needed: Value | None, cause: str, place: Place
    ) -> None:
        if self.count(failed if needed is None else failed & needed):
            raise place.error(f"{cause} in a world that is still possible.")

    @abstractmethod
    def jointly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        """Where some agents would know the values if they pooled all that they know."""

    @abstractmethod
    def commonly_know(self, seats: Seats, values: Sequence[Value]) -> Value:
        """Where the values are the same along every chain of worlds that look alike to them."""

    def could_be(self, seat: int, truth: Value) -> Value:
        """Where an agent thinks something possible."""
        return truth | ~self.jointly_know([seat], [truth])

    def each_knows(self, seats: Seats, values: Sequence[Value]) -> Value:
        return reduce(and_, (self.jointly_know([seat], values) for seat in seats))

    def someone_knows(self, values: Sequence[Value]) -> Value:
        return reduce(or_, (self.jointly_know([seat], values) for seat in range(self.agents)))

    @abstractmethod
    def keep(self, truth: Value) -> Self:
        """The worlds after a public announcement."""

    def widened(self, kept: Value, truth: Value) -> Value:
        """A truth about `keep(kept)` as one about these worlds. It means nothing in the others."""
        return truth

    def carried(self, earlier: Self, value: Value) -> Value:
        """A value about earlier worlds, which include these, as one about these."""
        return value

    def show(self, seats: Seats, values: Sequence[Value]) -> Self:
        """The worlds after some agents are shown values, and all know that they are."""
        raise NotImplementedError

    @abstractmethod
    def count(self, truth: Value | None = None) -> int:
        """How many worlds there are, or in how many something is true."""

    def anywhere(self, truth: Value) -> bool:
        """Whether something is true in any world."""
        return self.count(truth) > 0

    @abstractmethod
    def rows(self, most: int, truth: Value | None = None) -> Array:
        """(worlds, variables): the first `most` worlds, of all or of those where it is true."""

    @abstractmethod
    def contains(self, rows: Array) -> Array:
        """Whether each of some (..., variables) worlds is still possible."""

    @abstractmethod
    def at(self, value: Value, rows: Array) -> Array:
        """A value in each of some (..., variables) worlds, which must be possible."""

    @abstractmethod
    def look_alike(self, seats: Seats, row: Array, truth: Value) -> Array | None:
        """A world where something is true, and that none of the agents can tell from `row`."""

    def doubter(self, seats: Seats, row: Array, truth: Value) -> tuple[int, Array] | None:
        """One of the agents that has a `look_alike` of `row` where something is true, with it."""
        for seat in seats:
            if (other := self.look_alike([seat], row, truth)) is not None:
                return seat, other
        return None

    def sample(self, keys: Array) -> Array:
        """For each key of `logic.chance`, a world drawn uniformly."""
        raise NotImplementedError

    @abstractmethod
    def by_muddy(self) -> dict[int, int]:
        """How many worlds there are for each number of muddy children that is possible."""
