"""Children's numbers as people type and read them. They count from 1; seats count from 0."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from logic.answers import Array
from logic.errors import BadInput, fraction, read_whole, whole

Numbers = str | int | Iterable[int]

MAX_NUMBERS = 10_000
RANGE_SIGN = re.compile(r"\s*(?:-|\N{EN DASH}|\.\.)\s*")
"""What stands between the ends of a range, as in 1-3 or 1..3."""

_LARGEST = 10**9
# Three digits that start with 0 are the tail of "1,000", which a list cannot tell from 1 and 0.
_NUMBER = r"(?!0\d\d)\d{1,9}(?:[eE]\d)?"


def parse_children(given: Numbers, children: int, setting: str) -> list[int]:
    """Distinct child numbers, from a list or from text such as "1, 3", "2-5", "all" or "none"."""
    if isinstance(given, str) and (word := given.strip().lower()) in ("all", "none"):
        return list(range(1, children + 1)) if word == "all" else []
    numbers = parse_numbers(given, setting)
    for number, times in Counter(numbers).items():
        if not 1 <= number <= children:
            raise BadInput(f"{setting}: there is no child {number}; they run from 1 to {children}.")
        if times > 1:
            raise BadInput(f"{setting}: child {number} is listed more than once.")
    return numbers


def parse_numbers(given: Numbers, setting: str) -> list[int]:
    """Whole numbers, from a list or from text.

    >>> parse_numbers("1, 3 5-6 8..9 1e3", "children")
    [1, 3, 5, 6, 8, 9, 1000]
    """
    if not isinstance(given, str):
        listed = list(given) if isinstance(given, Iterable) else [given]
        try:
            return [whole(setting, one, -_LARGEST, _LARGEST) for one in listed]
        except BadInput:
            raise BadInput(f"{setting}: expected a list of whole numbers below 1e9.") from None
    numbers: list[int] = []
    for part in _items(RANGE_SIGN.sub("-", given)):
        match = re.fullmatch(rf"({_NUMBER})(?:-({_NUMBER}))?", part)
        if not match:
            raise BadInput(f"{setting}: cannot read {part!r:.40}. Write numbers as in 1,3 or 2-5.")
        first, last = (read_whole(setting, end) for end in (match[1], match[2] or match[1]))
        if len(numbers) + abs(last - first) > MAX_NUMBERS:
            raise BadInput(f"{setting}: a list holds at most {MAX_NUMBERS:,} numbers.")
        step = 1 if first <= last else -1
        numbers += range(first, last + step, step)
    return numbers


def parse_fractions(given: str | float | Iterable[float | str], setting: str) -> list[float]:
    """Numbers from 0 to 1, from a list or from text.

    >>> parse_fractions("0, 0.02 5%", "slips")
    [0.0, 0.02, 0.05]
    """
    if isinstance(given, str):
        given = _items(re.sub(r"\s+%", "%", given)) if given.strip() else []
    return [fraction(setting, one) for one in (given if isinstance(given, Iterable) else [given])]


def parse_names(given: str | Iterable[str]) -> list[str]:
    """Distinct names in lower case, from a list or from text such as "Tutor, random"."""
    names = _items(given) if isinstance(given, str) else given
    return list(dict.fromkeys(str(name).strip().lower() for name in names))


def _items(text: str) -> list[str]:
    return re.split(r"[\s,;]+", text.strip(" \t\r\n[](),"))


def numbers_of(chosen: Array) -> list[int]:
    """The numbers of the children marked in a row of booleans."""
    return [int(seat) + 1 for seat in np.flatnonzero(chosen)]
