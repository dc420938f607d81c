"""One world as people write it: x=4, y=13."""

import re
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from logic.answers import Array
from logic.errors import BadInput
from logic.formulas import tree
from logic.formulas.checking import Vocabulary
from logic.formulas.meaning import evaluate
from logic.formulas.tree import Formula, Name, Operation, Place
from logic.worlds.base import Worlds

Setting: TypeAlias = int | bool | str

_PAIR = re.compile(r"[\s,;]*(\w+)\s*[=:]\s*(-?\w+)[\s,;]*")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def written_world(values: Mapping[str, Setting]) -> str:
    """A described world as text that `Puzzle.world` reads back.

    >>> written_world({"x": 4, "hat": "red", "coin": True})
    'x=4, hat=red, coin=true'
    """
    return ", ".join(f"{name}={written_value(value)}" for name, value in values.items())


def written_value(value: Setting) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def pick_world(given: str | Mapping[str, Setting], names: Vocabulary, worlds: Worlds) -> Array:
    """The one world with the given values. Those that follow from the others may be left out."""
    text = written_world(given) if isinstance(given, Mapping) else given
    if not isinstance(text, str):
        raise BadInput(
            f'world must be text such as "x=4, y=13" or a dictionary, not {given!r:.40}.'
        )
    fits, position = worlds.constant(True), 0
    while position < len(text) or not position:
        if not (pair := _PAIR.match(text, position)):
            raise Place("world", 1, position + 1).error("write each value as in x=4, y=13.")
        fits = fits & evaluate(_equation(pair, names), worlds)
        position = pair.end()
    found = worlds.rows(2, fits)
    if not len(found):
        raise BadInput(f"world: {text:.200} is not possible when the game starts.")
    if len(found) > 1:
        raise BadInput(f"world: {worlds.count(fits):,} worlds have {text:.200}. Give more values.")
    return np.asarray(found[0])


def _equation(pair: re.Match[str], names: Vocabulary) -> Formula:
    variable = names.value(Name(pair[1], place=Place("world", 1, pair.start(1) + 1)))
    word, place = pair[2], Place("world", 1, pair.start(2) + 1)
    value: Formula = Name(word, place=place)
    if variable.kind is tree.Kind.TRUTH:
        if word.lower() not in _TRUTHS:
            raise place.error(f"{variable} is true or false, not {word!r:.40}.")
        value = tree.Truth(_TRUTHS[word.lower()], place=place)
    elif variable.kind is tree.Kind.NUMBER:
        if not re.fullmatch(r"-?[0-9]{1,19}", word) or abs(int(word)) > tree.MAX_NUMBER:
            raise place.error(f"{variable} is a whole number up to 10^18, not {word!r:.40}.")
        value = tree.Number(int(word), place=place)
    return names.check(Operation("=", (variable, value), place=place))
