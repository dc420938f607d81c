"""From the paper's notation to a `Program`."""

import re
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from logic.programs.collector import without_collection
from logic.programs.program import Atom, Literal, Program, Rule, Signal, error_at

MAX_RULES = 20_000
MAX_BODY = 100

_EXPECTED = {
    "ATOM": "an atom",
    "_AND": "'&'",
    "_IMPLIES": "'->'",
    "_NEWLINE": "the end of the line",
}


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    def start(self, *statements: Any) -> tuple[Any, ...]:
        return statements

    def body(self, *literals: Literal) -> tuple[Literal, ...]:
        return literals

    def known(self, outer: Token | None, knows: Token, inner: Token | None, name: Token) -> Literal:
        # K0 would pass for a plain atom, so it is kept apart to be refused.
        atom = Atom(int(knows[1:].lstrip("_")) or -1, _name(name))
        return Literal(Signal(atom, inner is None), outer is not None, *_place(outer or knows))

    def plain(self, negated: Token | None, name: Token) -> Literal:
        signal = Signal(Atom(0, _name(name)), True)
        return Literal(signal, negated is not None, *_place(negated or name))

    def rule(self, label: Token | None, body: Any, later: Token | None, head: Literal) -> Rule:
        name = label[:-1].strip() if label else f"line {head.line}"
        return Rule(name, body, _as_head(head), later is not None)

    def opening(self, *parts: Any) -> Literal:
        return _as_head(parts[-1])

    def children(self, declared: Token) -> Token:
        return declared


def _name(token: Token) -> str:
    return re.sub(r"^([pq])_(?=\d+$)", r"\1", token.lower())


def _place(token: Token) -> tuple[int, int]:
    return token.line or 1, token.column or 1


def _as_head(literal: Literal) -> Literal:
    """In a head, `~x` concludes no."""
    if literal.absent and not literal.signal.atom.agent:
        return literal._replace(signal=literal.signal.opposite, absent=False)
    return literal


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Build())


@without_collection()
def parse_program(text: str, source: str = "rules") -> Program:
    """Read the text of a rule file.

    Args:
        text: one rule a line, as `docs/rules.md` describes.
        source: what to call the text in an error, which also gives the line and the column.

    Example:
        >>> parse_program("rain & ~umbrella -> wet").conclusion_names
        ['wet']
    """
    lines = text.splitlines()
    _check_size(lines, source)
    statements: Any
    try:
        statements = _parser().parse("\n".join([*lines, ""]))
    except UnexpectedCharacters as error:
        raise error_at(source, error.line, error.column, f"unexpected {error.char!r}.") from None
    except UnexpectedToken as error:
        found = "end of line" if error.token.type == "_NEWLINE" else repr(str(error.token))
        accepted = error.accepts or error.expected
        wanted = " or ".join(words for name, words in _EXPECTED.items() if name in accepted)
        message = f"unexpected {found}; expected {wanted}."
        raise error_at(source, error.line, error.column, message) from None
    rules = [one for one in statements if isinstance(one, Rule)]
    if not rules:
        raise error_at(source, 1, 1, "the file has no rules.")
    declared = [one for one in statements if isinstance(one, Token)]
    if len(declared) > 1:
        raise error_at(source, *_place(declared[1]), "the number of children is given twice.")
    opening = tuple(one for one in statements if isinstance(one, Literal))
    children = int(declared[0].split()[1]) if declared else None
    program = Program(source, text, _in_order(rules, source), opening, children)
    _check_literals(program)
    return program


def parse_signal(text: str) -> Signal | None:
    """The signal that some text names, as a rule would read it; None if it names no one signal."""
    try:
        statements: Any = _parser().parse(f"{text.strip()} -> x\n")
    except (UnexpectedCharacters, UnexpectedToken):
        return None
    match statements:
        case [Rule(body=[Literal(signal=signal, absent=False)])]:
            return signal
    return None


def _check_size(lines: list[str], source: str) -> None:
    rules = 0
    for number, line in enumerate(lines, 1):
        code = line.partition("#")[0]
        rules += "->" in code or "→" in code
        if rules > MAX_RULES:
            raise error_at(source, number, 1, f"a file holds at most {MAX_RULES:,} rules.")
        if code.count("&") + code.count("∧") >= MAX_BODY:
            raise error_at(source, number, 1, f"a rule has at most {MAX_BODY} conditions.")


def _check_literals(program: Program) -> None:
    for head in (*program.opening, *(rule.head for rule in program.rules)):
        if head.absent:
            atom = head.signal.atom
            raise program.error(
                head, f"not knowing cannot be concluded. For no, write {Signal(atom, False)}."
            )
    for literal in program.literals:
        agent, children = literal.signal.atom.agent, program.children
        if agent < 0:
            raise program.error(literal, "unknown agent 0; agents are numbered from 1.")
        if children is not None and agent > children:
            raise program.error(
                literal, f"unknown agent {agent}; the file has {children} children."
            )


def _in_order(rules: list[Rule], source: str) -> tuple[Rule, ...]:
    concluding: dict[Atom, list[Rule]] = defaultdict(list)
    order: TopologicalSorter[Atom] = TopologicalSorter()
    for rule in rules:
        if not rule.next:
            concluding[rule.head.signal.atom].append(rule)
            order.add(rule.head.signal.atom, *(literal.signal.atom for literal in rule.body))
    try:
        ordered = [rule for atom in order.static_order() for rule in concluding[atom]]
    except CycleError as error:
        cycle = error.args[1]
        at = next(
            literal
            for rule in concluding[cycle[-1]]
            for literal in rule.body
            if literal.signal.atom == cycle[-2]
        )
        path = " -> ".join(map(str, cycle if len(cycle) < 9 else [*cycle[:4], "...", cycle[-1]]))
        message = f"a cycle within a round ({path}). Break it with next."
        raise error_at(source, at.line, at.column, message) from None
    return (*ordered, *(rule for rule in rules if rule.next))
