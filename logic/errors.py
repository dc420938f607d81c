"""The errors that users see, and the checks that several layers share."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, TypeVar

T = TypeVar("T")

_TOO_LONG = 10**30  # Far past every limit, and short enough to print.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_\s]\d{3})+")
_DECIMAL = re.compile(r"[+-]?(\d{1,99}\.?\d{0,99}|\.\d{1,99})([eE][+-]?\d{1,3})?")
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class BadInput(ValueError):
    """The request cannot be carried out as given; the message names the cause.

    >>> from muddylab import play
    >>> try:
    ...     play(children=0)
    ... except BadInput as refusal:
    ...     print(refusal)
    children must be from 1 to 2,000, not 0.
    """


class UnknownName(BadInput):
    """A name that means nothing here, whatever the other settings."""


class Failed(RuntimeError):
    """A sound request could not be completed; the message says how far it got."""


def unknown(kind: str, name: str, known: Iterable[str]) -> BadInput:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    names = list(known)
    near = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    return UnknownName(f"Unknown {kind} {name!r}. {hint}Choose from {', '.join(names)}.")


def look_up(kind: str, name: str, registry: Mapping[str, T]) -> T:
    """The registry's entry for a name, whatever its letter case or surrounding space."""
    key = str(name).strip().lower()
    if key not in registry:
        raise unknown(kind, str(name), registry)
    return registry[key]


def name_in(registry: Mapping[str, object], thing: object) -> str:
    """The name under which an object's class is registered, or else the class's own."""
    return next((n for n, kind in registry.items() if kind is type(thing)), type(thing).__name__)


def within(name: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside `low` to `high`, both included."""
    if not low <= value <= high:
        shown = "a number that large" if abs(value) >= _TOO_LONG else f"{value:,}"
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {shown}.")


def whole(name: str, value: Any, low: int, high: int) -> int:
    """A whole number from `low` to `high`, read as `read_whole` reads it, or else a refusal."""
    number = read_whole(name, value)
    within(name, number, low, high)
    return number


def read_whole(name: str, value: Any) -> int:
    """A whole number, given as one or typed as people type it.

    >>> [read_whole("games", typed) for typed in ("100,000", "1e5", 1e5)]
    [100000, 100000, 100000]
    """
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    text = str(value).strip()
    if isinstance(value, str | Real):
        if _GROUPED.fullmatch(text):
            text = re.sub(r"[,_\s]", "", text)
        # "1.000" is one to some people and a thousand to others, so it is refused.
        if _DECIMAL.fullmatch(text) and not _POINT_OR_THOUSANDS.fullmatch(text):
            number = Decimal(text)
            if number == int(number):
                return int(number)
    raise BadInput(f"{name} must be a whole number such as 5, 2,000 or 1e5, not {value!r:.40}.")


def fraction(name: str, value: Any) -> float:
    """A number from 0 to 1, given as one or typed as a decimal or a percentage.

    >>> [fraction("slip", typed) for typed in ("5%", "0.05", "5e-2")]
    [0.05, 0.05, 0.05]
    """
    number = value
    if isinstance(value, str):
        digits = value.strip().removesuffix("%").strip()
        if _DECIMAL.fullmatch(digits):
            number = float(Decimal(digits) / (100 if "%" in value else 1))
    if isinstance(number, bool) or not isinstance(number, Real):
        raise BadInput(f"{name} must be from 0 to 1, such as 0.05 or 5%, not {value!r:.40}.")
    within(name, number, 0, 1)  # type: ignore[arg-type]
    return float(number)
