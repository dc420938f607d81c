"""The syntax tree of a formula."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from logic.errors import BadInput

MAX_NUMBER = 10**18
"""The largest size of a number. Two such numbers still add up within 64 bits."""

CONNECTIVES = ("not", "and", "or", "xor", "->", "<->")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
FUNCTIONS = ("min", "max", "abs", "gcd", "lcm", "count")
NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)


class Kind(Enum):
    """The sorts of value. A label is a named value, such as red or May."""

    TRUTH = "true or false"
    NUMBER = "a number"
    LABEL = "a name"


class Place(NamedTuple):
    """Where something was written."""

    source: str = "formula"
    line: int = 1
    column: int = 1

    def error(self, cause: str) -> BadInput:
        return BadInput(f"{self.source}, line {self.line}, column {self.column}: {cause}")


@dataclass(frozen=True)
class Formula:
    """A statement about the world and who knows what, or a value within one.

    Formulas are equal when they read the same, wherever they were written.
    """

    place: Place = field(default=Place(), compare=False, repr=False, kw_only=True)

    @property
    def parts(self) -> tuple["Formula", ...]:
        return ()

    @property
    def kind(self) -> Kind:
        return Kind.TRUTH

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    @cached_property
    def factual(self) -> bool:
        """Whether one world alone settles it, because it says nothing of knowledge."""
        return not isinstance(self, Knows | After) and all(part.factual for part in self.parts)

    @cached_property
    def divides(self) -> bool:
        """Whether evaluating it might divide by zero."""
        if isinstance(self, Operation) and self.operator in ("//", "%"):
            return True
        return any(part.divides for part in self.parts)

    def walk(self) -> Iterator["Formula"]:
        """This formula and all those within it."""
        waiting = [self]
        while waiting:
            yield (formula := waiting.pop())
            waiting += formula.parts

    def __str__(self) -> str:
        from logic.formulas.printing import written

        return written(self)


@dataclass(frozen=True)
class Number(Formula):
    value: int

    @property
    def kind(self) -> Kind:
        return Kind.NUMBER


@dataclass(frozen=True)
class Truth(Formula):
    value: bool


@dataclass(frozen=True)
class Name(Formula):
    """A name as written. Checking turns it into a `Variable`, a `Label` or `Muddy`."""

    text: str


@dataclass(frozen=True)
class Variable(Formula):
    """The variable in column `index` of a world."""

    name: str
    index: int
    holds: Kind

    @property
    def kind(self) -> Kind:
        return self.holds


@dataclass(frozen=True)
class Label(Formula):
    """A named value. A world holds its `code`."""

    name: str
    code: int

    @property
    def kind(self) -> Kind:
        return Kind.LABEL


@dataclass(frozen=True)
class Muddy(Formula):
    """How many children are muddy."""

    @property
    def kind(self) -> Kind:
        return Kind.NUMBER


@dataclass(frozen=True)
class Bound(Formula):
    """That "at least", "at most" or "exactly" `count` children are muddy."""

    bound: str
    count: int


@dataclass(frozen=True)
class Operation(Formula):
    """An operator or function. More than two operands are taken from the left."""

    operator: str
    operands: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.operands

    @property
    def kind(self) -> Kind:
        return Kind.TRUTH if self.operator in CONNECTIVES + COMPARISONS else Kind.NUMBER


@dataclass(frozen=True)
class Who:
    """Some agents: "everyone", "someone", "nobody", or "each" of the `names`.

    Checking fills in the `seats` of the named agents.
    """

    quantifier: str
    names: tuple[Name, ...] = ()
    seats: tuple[int, ...] = ()

    def among(self, agents: int) -> tuple[int, ...]:
        """The seats that this speaks of, in a puzzle with that many agents."""
        return self.seats or tuple(range(agents))


@dataclass(frozen=True)
class Knows(Formula):
    """A claim of knowledge.

    Attributes:
        together: "commonly", "jointly", or "" for each agent alone.
        that: True for knowing that the one formula in `about` is true. False for knowing the
            value of everything in `about`, which for a formula is knowing whether.
    """

    who: Who
    together: str
    that: bool
    about: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.about


@dataclass(frozen=True)
class After(Formula):
    """That `then` holds once `announced` has been announced, or that `announced` is false."""

    announced: Formula
    then: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.announced, self.then


def children_named(formula: Formula) -> set[int]:
    """The seats that a formula about muddy children singles out, by forehead or as knowers."""
    seats: set[int] = set()
    for part in formula.walk():
        if isinstance(part, Variable):
            seats.add(part.index)
        elif isinstance(part, Knows):
            seats.update(part.who.seats)
    return seats
