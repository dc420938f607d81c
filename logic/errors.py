"""The errors that users see, and the checks that several layers share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral
from typing import Any, TypeVar

T = TypeVar("T")


class BadInput(ValueError):
    """The request cannot be carried out as given; the message names the cause."""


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
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {value:,}.")


def whole(name: str, value: Any, low: int, high: int) -> int:
    """A whole number from `low` to `high`, or else a refusal."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise BadInput(f"{name} must be a whole number, not {value!r}.")
    within(name, int(value), low, high)
    return int(value)


def fraction(name: str, value: Any) -> float:
    """A number from 0 to 1, or else a refusal."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise BadInput(f"{name} must be a number from 0 to 1, not {value!r}.")
    within(name, value, 0, 1)
    return float(value)
