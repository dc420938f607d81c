"""Looking up a formula's names, and making sure that each value is of the kind that is needed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import ClassVar

from logic.errors import BadInput
from logic.formulas import tree
from logic.formulas.tree import Formula, Kind, Label, Name, Operation, Variable, Who

_MOST_LISTED = 12
"""An error lists the names to choose from only when there are no more than this."""


@dataclass
class Vocabulary:
    """The names of one puzzle, keyed in lower case.

    Agents have names of their own, so agent A may look at variable a.
    """

    agents: dict[str, str] = field(default_factory=dict)
    values: dict[str, Variable | Label] = field(default_factory=dict)
    example: ClassVar[str] = ""

    def read(self, formula: str | Formula, source: str = "formula") -> Formula:
        """A formula that is true or false, checked, from text or from a tree."""
        if isinstance(formula, str):
            from logic.formulas.parser import parse_formula

            formula = parse_formula(formula, source, self.example)
        if not isinstance(formula, Formula):
            raise BadInput(f"{source} must be the text of a formula, not {formula!r}.")
        return self.check(formula, Kind.TRUTH)

    def check(self, formula: Formula, kind: Kind | None = None) -> Formula:
        """The formula with its names looked up, refused if it is not of the kind wanted."""
        checked = self._looked_up(formula)
        if kind is not None and checked.kind is not kind:
            raise checked.place.error(_wrong_kind(checked, kind))
        return checked

    def who(self, who: Who) -> Who:
        named = dict(map(self.agent, who.names))
        names = tuple(Name(text) for text in named.values())
        return Who(who.quantifier, names, tuple(named))

    def agent(self, name: Name) -> tuple[int, str]:
        """An agent's seat, and its name as it was declared."""
        key = name.text.lower()
        if key not in self.agents:
            raise unknown_name("agent", name, self.agents.values())
        return list(self.agents).index(key), self.agents[key]

    def value(self, name: Name) -> Formula:
        if name.text.lower() not in self.values:
            raise unknown_name("name", name, (known.name for known in self.values.values()))
        return replace(self.values[name.text.lower()], place=name.place)

    def bound(self, bound: tree.Bound) -> Formula:
        raise bound.place.error(
            f'"{bound}" counts muddy children. In a puzzle file, write count(...) >= 2 or the like.'
        )

    def _looked_up(self, formula: Formula) -> Formula:
        match formula:
            case Name(text) | Variable(text) | Label(text):
                return self.value(Name(text, place=formula.place))
            case tree.Muddy():
                return self.value(Name("muddy", place=formula.place))
            case tree.Bound():
                return self.bound(formula)
            case tree.After():
                announced, then = (self.check(part, Kind.TRUTH) for part in formula.parts)
                return replace(formula, announced=announced, then=then)
            case tree.Knows(who, _, that, about):
                who = self.who(who)
                about = tuple(self.check(part, Kind.TRUTH if that else None) for part in about)
                return replace(formula, who=who, about=about)
            case Operation("=" | "!=", (left, right)):
                left = self.check(left)
                return replace(formula, operands=(left, self.check(right, left.kind)))
            case Operation(operator, operands):
                kind = Kind.TRUTH if operator in (*tree.CONNECTIVES, "count") else Kind.NUMBER
                return replace(formula, operands=tuple(self.check(one, kind) for one in operands))
        return formula


class MuddyVocabulary(Vocabulary):
    """The names among muddy children: agents 1 to n, p1 to pn, and muddy."""

    example = (
        'Formulas read like "p2" (child 2 is muddy), "at least 1", "1 knows that p2" and '
        '"everyone commonly knows that at least 1".'
    )

    def __init__(self, children: int) -> None:
        super().__init__()
        self.children = children

    def agent(self, name: Name) -> tuple[int, str]:
        if not re.fullmatch(r"[0-9]{1,9}", name.text) or not 1 <= int(name.text) <= self.children:
            raise name.place.error(
                f"there is no child {name.text[:40]}; they run from 1 to {self.children}."
            )
        return int(name.text) - 1, str(int(name.text))

    def value(self, name: Name) -> Formula:
        if name.text.lower() == "muddy":
            return tree.Muddy(place=name.place)
        if match := re.fullmatch(r"p_?([0-9]+)", name.text.lower()):
            seat, number = self.agent(Name(match[1], place=name.place))
            return Variable(f"p{number}", seat, Kind.TRUTH, place=name.place)
        near = _suggestion(name, ["muddy", *(f"p{n}" for n in re.findall(r"\d+", name.text))])
        raise name.place.error(
            f"unknown name {name.text[:40]!r}.{near} Write p1 to p{self.children}, muddy, "
            '"at least K", "at most K" or "exactly K".'
        )

    def bound(self, bound: tree.Bound) -> Formula:
        return bound


def unknown_name(kind: str, name: Name, known: Iterable[str]) -> BadInput:
    """The error for a name that is not among those `known`, with the nearest suggested."""
    names = list(known)
    cause = f"unknown {kind} {name.text[:40]!r}.{_suggestion(name, names)}"
    if not names:
        cause += " None has been declared above this line."
    elif len(names) <= _MOST_LISTED:
        cause += f" Choose from {', '.join(names)}."
    return name.place.error(cause)


def _suggestion(name: Name, known: list[str]) -> str:
    spelling = {one.lower(): one for one in known}
    near = get_close_matches(name.text.lower()[:40], spelling, 1, 0.5)
    return f" Did you mean {spelling[near[0]]!r}?" if near else ""


def _wrong_kind(formula: Formula, wanted: Kind) -> str:
    text = str(formula) if len(str(formula)) <= 40 else "this"
    cause = f"{text} is {formula.kind.value}, where {wanted.value} is needed."
    if wanted is Kind.TRUTH:
        return f"{cause} Compare it with something, using = or !=."
    if wanted is Kind.NUMBER and formula.kind is Kind.TRUTH:
        return f"{cause} To count truths, write count(...)."
    return cause
