"""Turning the parser's matches into trees, one method for each alternative of the grammar."""

import re
from contextvars import ContextVar
from itertools import groupby
from typing import Any, TypeVar

from lark import Token, Transformer, v_args

from logic.errors import unknown
from logic.formulas import statements, tree
from logic.formulas.grammar import SPELLINGS
from logic.formulas.tree import Formula, Knows, Name, Operation, Place, Who

MAX_DEPTH = 100

origin: ContextVar[Place] = ContextVar("origin")
"""Where the text being parsed begins. One parser serves every text and every thread."""

Knower = tuple[Who, str, Place]
F = TypeVar("F", bound=Formula)


def place_of(line: int | None, column: int | None) -> Place:
    """A place within the text being parsed, as a place in its source."""
    start = origin.get()
    return Place(start.source, start.line + (line or 1) - 1, column or 1)


def _at(token: Token) -> Place:
    return place_of(token.line, token.column)


def _spelling(token: Token) -> str:
    return SPELLINGS.get(token, token.lower())


def _integer(token: Token) -> int:
    digits = token.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > tree.MAX_NUMBER:
        raise _at(token).error("overflow: a number is at most 10^18.")
    return int(digits)


def _shallow(formula: F) -> F:
    if formula.depth > MAX_DEPTH:
        raise formula.place.error(f"a formula nests at most {MAX_DEPTH} deep.")
    return formula


def _knows(knower: Knower, that: bool, about: tuple[Formula, ...]) -> Knows:
    who, together, place = knower
    return _shallow(Knows(who, together, that, about, place=place))


def _audience(who: tuple[Who, Place]) -> Who:
    if who[0].quantifier in ("someone", "nobody"):
        raise who[1].error("name the agents here, or write everyone.")
    return who[0]


@v_args(inline=True)
class Build(Transformer[Token, Any]):
    def number(self, token: Token) -> Formula:
        return tree.Number(_integer(token), place=_at(token))

    def integer(self, minus: Token | None, token: Token) -> Formula:
        return tree.Number(-_integer(token) if minus else _integer(token), place=_at(token))

    def truth(self, token: Token) -> Formula:
        return tree.Truth(token.type == "TRUE", place=_at(token))

    def name(self, token: Token) -> Name:
        return Name(str(token), place=_at(token))

    agent = name

    def bound(self, words: Token, count: Token) -> Formula:
        bound = re.sub(r"[\s_-]", "", words.lower()).replace("at", "at ")
        if count.type == "NUMBER":
            return tree.Bound(bound, _integer(count), place=_at(words))
        if count.lower() not in tree.NUMBER_WORDS:
            raise _at(count).error(f'write "{bound} K" with a number for K, not {str(count)!r}.')
        return tree.Bound(bound, tree.NUMBER_WORDS.index(count.lower()), place=_at(words))

    def call(self, name: Token, *operands: Formula) -> Formula:
        function = name.lower()
        if function not in tree.FUNCTIONS:
            raise _at(name).error(str(unknown("function", str(name), tree.FUNCTIONS)))
        if function == "abs" and len(operands) != 1:
            raise _at(name).error("abs takes one number.")
        if function not in ("abs", "count") and len(operands) < 2:
            raise _at(name).error(f"{function} takes two numbers or more.")
        return _shallow(Operation(function, operands, place=_at(name)))

    def prefixed(self, operator: Token, operand: Formula) -> Formula:
        return _shallow(Operation(_spelling(operator), (operand,), place=_at(operator)))

    def chain(self, result: Formula, *rest: Any) -> Formula:
        """Operands with operators between them. A run of one operator is one node, however long."""
        pairs = zip(rest[::2], rest[1::2], strict=True)
        for operator, run in groupby(pairs, lambda pair: _spelling(pair[0])):
            tokens, operands = zip(*run, strict=True)
            result = _shallow(Operation(operator, (result, *operands), place=_at(tokens[0])))
        return result

    def comparisons(self, *parts: Any) -> Formula:
        """As in mathematics, `a < b < c` says that `a < b and b < c`."""
        each = tuple(self.chain(*parts[at : at + 3]) for at in range(0, len(parts) - 1, 2))
        return each[0] if len(each) == 1 else _shallow(Operation("and", each, place=each[0].place))

    def after(self, word: Token, announced: Formula, then: Formula) -> Formula:
        return _shallow(tree.After(announced, then, place=_at(word)))

    def quantified(self, word: Token) -> tuple[Who, Place]:
        return Who(word.type.lower()), _at(word)

    def each(self, *names: Name) -> tuple[Who, Place]:
        return Who("each", names), names[0].place

    def knower(self, who: tuple[Who, Place], together: Token | None) -> Knower:
        if together is None:
            return who[0], "", who[1]
        return _audience(who), together.lower(), who[1]

    def k(self, token: Token, claim: Formula) -> Formula:
        agent = Name(token[1:].lstrip("_"), place=_at(token))
        return _knows((Who("each", (agent,)), "", agent.place), True, (claim,))

    def knows_that(self, knower: Knower, claim: Formula) -> Formula:
        return _knows(knower, True, (claim,))

    def knows_whether(self, knower: Knower, claim: Formula) -> Formula:
        return _knows(knower, False, (claim,))

    def knows_value(self, knower: Knower, about: Formula | tuple[Formula, ...]) -> Formula:
        return _knows(knower, False, about if isinstance(about, tuple) else (about,))

    def knows_unclear(self, knower: Knower, left: Formula, *rest: Any) -> Formula:
        raise left.place.error('write "knows that" or "knows whether" before a comparison.')

    def several(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    agents = row = several

    def values(self, *parts: Any) -> tuple[Formula, ...]:
        return parts[0] if isinstance(parts[0], tuple) else parts

    def names(self, *tokens: Token) -> tuple[Name, ...]:
        return tuple(map(self.name, tokens))

    def span(self, first: tree.Number, last: tree.Number) -> statements.Span:
        return statements.Span(first.value, last.value, first.place)

    def declare_agents(self, names: tuple[Name, ...]) -> statements.Statement:
        return statements.Agents(names, place=origin.get())

    def ranges(self, names: tuple[Name, ...], *values: Any) -> statements.Statement:
        return statements.Ranges(names, values, place=origin.get())

    def combinations(self, names: tuple[Name, ...], *rows: Any) -> statements.Statement:
        return statements.Combinations(names, rows, place=origin.get())

    def announce(self, formula: Formula) -> statements.Statement:
        return statements.Announce(formula, place=origin.get())

    def sees(self, who: tuple[Who, Place], shown: tuple[Formula, ...]) -> statements.Statement:
        return statements.Sees(_audience(who), shown, place=origin.get())

    def asked(self, who: tuple[Who, Place], about: tuple[Formula, ...]) -> statements.Statement:
        return statements.Asked(_audience(who), about, place=origin.get())

    def check(self, formula: Formula) -> statements.Statement:
        return statements.Check(formula, place=origin.get())

    def turns(self, names: tuple[Name, ...]) -> statements.Statement:
        return statements.Turns(names, place=origin.get())

    def repeat(self, times: Token) -> statements.Statement:
        return statements.Repeat(_integer(times), place=origin.get())

    def end(self) -> statements.Statement:
        return statements.End(place=origin.get())
