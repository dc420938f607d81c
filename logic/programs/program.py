"""A logic program, reduced to rules over true-or-false signals."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from logic.errors import BadInput


class Atom(NamedTuple):
    """Something that can be yes, no or unknown. `agent` is 0 for a plain atom."""

    agent: int
    name: str

    def __str__(self) -> str:
        return f"K{self.agent} {self.name}" if self.agent else self.name


class Signal(NamedTuple):
    """That an atom is yes (`K1 p`, `wet`), or that it is no (`K1 ~p`, the head `~wet`)."""

    atom: Atom
    yes: bool

    @property
    def opposite(self) -> "Signal":
        return Signal(self.atom, not self.yes)

    def __str__(self) -> str:
        return str(self.atom if self.yes else self.atom._replace(name=f"~{self.atom.name}"))


class Literal(NamedTuple):
    """A signal that must be on or, if `absent`, off; and where the file says so."""

    signal: Signal
    absent: bool
    line: int
    column: int


class Rule(NamedTuple):
    label: str
    body: tuple[Literal, ...]
    head: Literal
    next: bool


@dataclass(frozen=True, eq=False)
class Program:
    """`rules` are ordered so that each comes after those that feed it, with `next` rules last.

    `opening` holds the `start` lines, and `children` the number that the file declares, if any.
    """

    source: str
    text: str
    rules: tuple[Rule, ...]
    opening: tuple[Literal, ...]
    children: int | None

    @cached_property
    def literals(self) -> list[Literal]:
        """Every literal, in the order of the file."""
        in_rules = (literal for rule in self.rules for literal in (*rule.body, rule.head))
        return sorted([*self.opening, *in_rules], key=lambda literal: literal[2:])

    @cached_property
    def signals(self) -> dict[Signal, int]:
        """Every signal that the file mentions, and its column in an array of them."""
        mentioned = dict.fromkeys(literal.signal for literal in self.literals)
        return {signal: column for column, signal in enumerate(mentioned)}

    @cached_property
    def remembered(self) -> set[Atom]:
        """The atoms that `start` or a `next` rule hands to a round."""
        heads = [rule.head for rule in self.rules if rule.next]
        return {literal.signal.atom for literal in (*self.opening, *heads)}

    @cached_property
    def derived(self) -> set[Atom]:
        """The atoms that rules conclude within a round."""
        return {rule.head.signal.atom for rule in self.rules if not rule.next}

    @cached_property
    def inputs(self) -> list[Signal]:
        """The signals that rules read, and that come from outside the round's own rules."""
        read = {literal.signal for rule in self.rules for literal in rule.body}
        inside = self.derived - self.remembered
        return [signal for signal in self.signals if signal in read and signal.atom not in inside]

    @cached_property
    def conclusions(self) -> list[tuple[Atom, bool]]:
        """Each atom that a rule concludes, and whether it is for the next round."""
        in_file_order = sorted(self.rules, key=lambda rule: rule.head.line)
        return list(dict.fromkeys((rule.head.signal.atom, rule.next) for rule in in_file_order))

    @property
    def conclusion_names(self) -> list[str]:
        return [f"next {atom}" if later else str(atom) for atom, later in self.conclusions]

    def __repr__(self) -> str:
        sizes = f"rules={len(self.rules)}, inputs={len(self.inputs)}"
        return f"<Program {self.source}: {sizes}, conclusions={len(self.conclusions)}>"

    def error(self, at: Literal, message: str) -> BadInput:
        return error_at(self.source, at.line, at.column, message)


def error_at(source: str, line: int, column: int, message: str) -> BadInput:
    return BadInput(f"{source}, line {line}, column {column}: {message}")
