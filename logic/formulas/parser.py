"""From text to unchecked formulas and statements. Nothing that is read is ever executed."""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from logic.errors import BadInput
from logic.formulas.building import Build, origin, place_of
from logic.formulas.grammar import GRAMMAR
from logic.formulas.statements import Statement
from logic.formulas.tree import Formula, Place

MAX_CHARACTERS = 200_000

_TYPESET = str.maketrans("₀₁₂₃₄₅₆₇₈₉−×", "0123456789-*")  # noqa: RUF001
_WORDS = (
    *("agents", "given", "announce", "check", "turns", "repeat", "end", "in", "sees", "see"),
    *("knows", "know", "that", "whether", "after", "commonly", "jointly", "true", "false"),
    *("everyone", "someone", "nobody", "and", "or", "xor", "not", "exactly"),
)
_EXPECTED = {
    "THAT": "'that', 'whether'",
    "NUMBER": "a number",
    "NAME": "a name",
    "IN": "'in'",
    "SEES": "'sees', 'is asked'",
    "KNOWS": "'knows'",
    "AND": "an operator",
    "COMMA": "','",
    "RPAR": "')'",
    "RBRACE": "'}'",
    "$END": "the end of the line",
}
_CHARACTER_HINTS = {
    "/": "Write // to divide whole numbers.",
    ".": "Numbers are whole, a range is written 1..9, and a line needs no full stop.",
    "!": "Write not, or != for unequal.",
    "^": "Write xor, or x * x for a square.",
    ";": "Separate values with commas, and write one statement a line.",
}


def parse_formula(text: str, source: str = "formula", example: str = "") -> Formula:
    """The formula in some text, with its names not yet looked up.

    Args:
        text: such as "K1 K2 (p1 | p2)".
        source: what errors call the text, before the line and column.
        example: a sentence that ends the error if the words are in no order that can be read.

    >>> print(parse_formula("K1 p2 & ~p3"))
    (1 knows that p2) and not p3
    """
    _check_size(text, source)
    formula: Formula = _parse(text, "formula", Place(source), example)
    return formula


def parse_statements(text: str, source: str) -> list[Statement]:
    """The statements of a puzzle file, with their names not yet looked up."""
    _check_size(text, source)
    return [
        _parse(line, "line", Place(source, number, len(line) - len(line.lstrip()) + 1))
        for number, line in enumerate(lines_of(text), 1)
        if line.partition("#")[0].strip()
    ]


def lines_of(text: str) -> list[str]:
    """A file's lines, numbered as an editor numbers them."""
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def _check_size(text: str, source: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"{source} is too long: the limit is {MAX_CHARACTERS:,} characters.")


@cache
def _parser() -> Lark:
    return Lark(
        GRAMMAR, parser="lalr", lexer="basic", start=["formula", "line"], transformer=Build()
    )


def _parse(text: str, start: str, place: Place, example: str = "") -> Any:
    origin.set(place)
    text = text.translate(_TYPESET)
    try:
        return _parser().parse(text, start)
    except UnexpectedCharacters as error:
        cause = f"unexpected {error.char!r}. {_CHARACTER_HINTS.get(error.char, '')}"
        raise place_of(error.line, error.column).error(cause.strip()) from None
    except UnexpectedToken as error:
        raise BadInput(f"{_unexpected(error, text)} {example}".rstrip()) from None


def _unexpected(error: UnexpectedToken, text: str) -> BadInput:
    token, accepted = error.token, error.accepts or error.expected
    before = _tokens(text, token)[-1:]
    if token.type == "$END":
        found, place = "the text ends too soon", place_of(token.end_line, token.end_column)
    else:
        found, place = f"unexpected {str(token)[:40]!r}", place_of(token.line, token.column)
    if before and before[0].type == "BOUND":
        return place.error(f'{found}. Write "at least K", "at most K" or "exactly K".')
    if token.type in ("KNOWS", "KNOW") and "AND" in accepted:
        return place.error(f'{found}. Before a claim, write "knows that" or "knows whether".')
    if token.lower() in ("does", "do"):
        return place.error(f'{found}. To say that Ann does not know x, write "not Ann knows x".')
    wanted = [words for name, words in _EXPECTED.items() if name in accepted]
    if "GIVEN" in accepted:
        wanted = ["a statement"]
    elif "NOT" in accepted:
        wanted = ["a formula or a value"]
    cause = f"{found}; expected {_one_of(wanted or [repr('(')])}."
    if token.lower() in _WORDS and ("NAME" in accepted or token.start_pos == _indent(text)):
        return place.error(f"{cause} {str(token)!r} is a word of the language, not a name.")
    for word in token, *before:
        if word.type == "NAME" and (near := get_close_matches(word.lower(), _WORDS, 1, 0.7)):
            return place.error(f"{cause} Did you mean {near[0]!r} for {str(word)!r}?")
    if before and token.lower() == "in" and before[0].start_pos == _indent(text):
        return place.error(f"{cause} {str(before[0])!r} cannot be the name of a variable.")
    return place.error(cause)


def _tokens(text: str, until: Token) -> list[Token]:
    """The tokens before the one that the parser stopped at."""
    return list(_parser().lex(text if until.type == "$END" else text[: until.start_pos]))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _one_of(choices: list[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
