"""The syntax tree of a puzzle file: one statement a line."""

from dataclasses import dataclass, field
from typing import NamedTuple

from logic.formulas.tree import Formula, Name, Place, Who


@dataclass(frozen=True)
class Statement:
    place: Place = field(default=Place(), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Agents(Statement):
    names: tuple[Name, ...]


class Span(NamedTuple):
    """The whole numbers from `first` to `last`, both included."""

    first: int
    last: int
    place: Place


@dataclass(frozen=True)
class Ranges(Statement):
    """Variables that each take any of the `values`."""

    names: tuple[Name, ...]
    values: tuple[Formula | Span, ...]


@dataclass(frozen=True)
class Combinations(Statement):
    """Variables that together take one of the `rows`."""

    names: tuple[Name, ...]
    rows: tuple[tuple[Formula, ...], ...]


@dataclass(frozen=True)
class Announce(Statement):
    """A `given` or an `announce` line. Both keep the worlds where the formula is true."""

    formula: Formula


@dataclass(frozen=True)
class Sees(Statement):
    who: Who
    shown: tuple[Formula, ...]


@dataclass(frozen=True)
class Check(Statement):
    formula: Formula


@dataclass(frozen=True)
class Asked(Statement):
    who: Who
    about: tuple[Formula, ...]


@dataclass(frozen=True)
class Turns(Statement):
    names: tuple[Name, ...]


@dataclass(frozen=True)
class Repeat(Statement):
    times: int


@dataclass(frozen=True)
class End(Statement):
    pass
