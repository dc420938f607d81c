"""Children's numbers as people type and read them. They count from 1; seats count from 0."""

import re
from collections import Counter
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from logic.answers import Array
from logic.errors import BadInput

Numbers = str | int | Iterable[int]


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
    """Whole numbers, from a list or from text such as "1, 3 5-8"."""
    if not isinstance(given, str):
        listed = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(one, Integral) and not isinstance(one, bool) for one in listed):
            raise BadInput(f"{setting}: expected a list of whole numbers, not {given!r}.")
        return [int(one) for one in listed]
    numbers: list[int] = []
    for part in re.split(r"[\s,;]+", re.sub(r"\s*-\s*", "-", given).strip(" \t\r\n[],")):
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,4}))?", part)
        if not match or len(numbers) + abs(int(match[2] or match[1]) - int(match[1])) > 10_000:
            raise BadInput(f"{setting}: cannot read {part!r}. Write numbers as in 1,3 or 2-5.")
        first, last = int(match[1]), int(match[2] or match[1])
        step = 1 if first <= last else -1
        numbers += range(first, last + step, step)
    return numbers


def numbers_of(chosen: Array) -> list[int]:
    """The numbers of the children marked in a row of booleans."""
    return [int(seat) + 1 for seat in np.flatnonzero(chosen)]
