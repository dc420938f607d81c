"""Ways of being unreliable. A temperament is a mind wrapped round another."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learners.mappings import default_mapping
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.training import train_class
from logic.answers import UNKNOWN, YES, Batch, read
from logic.errors import BadInput, fraction, look_up, whole
from logic.mind import Mind
from logic.numbering import parse_children
from logic.puzzle import Puzzle
from logic.view import View


@dataclass(frozen=True, eq=False)
class Temperament(Mind):
    """Remembers as `mind` does. A subclass overrides `output` to change what is said."""

    mind: Mind

    def check(self, puzzle: Puzzle) -> None:
        self.mind.check(puzzle)

    def prepare(self, puzzle: Puzzle, seed: int) -> Mind:
        return replace(self, mind=self.mind.prepare(puzzle, seed))

    def start(self, view: View) -> Any:
        return self.mind.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.mind.remember(view, memory)

    def output(self, view: View, memory: Any) -> Batch:
        return self.mind.output(view, memory)


@dataclass(frozen=True, eq=False)
class Slips(Temperament):
    """With some chance each round, says one of the other two answers."""

    chance: float = 0.05

    def __post_init__(self) -> None:
        fraction("The chance of a slip", self.chance)

    def output(self, view: View, memory: Any) -> Batch:
        meant, draw = self.mind.output(view, memory), view.draw("slip")
        other = (read(meant) + 1 + (draw < self.chance / 2)) % 3
        return np.where(draw < self.chance, other / 2, meant)


class Liar(Temperament):
    """Swaps yes and no."""

    def output(self, view: View, memory: Any) -> Batch:
        return 1 - self.mind.output(view, memory)


class Silent(Temperament):
    """Always says unknown."""

    def output(self, view: View, memory: Any) -> Batch:
        return view.full(0.5)


class Hasty(Temperament):
    """Says yes already if one more round with no news would make it say yes."""

    def check(self, puzzle: Puzzle) -> None:
        if puzzle.turns:
            raise BadInput("hasty does not fit turns: a child is not asked in the round before.")
        super().check(puzzle)

    def output(self, view: View, memory: Any) -> Batch:
        now = self.mind.output(view, memory)
        later = view.hearing(view.heard.after(view.heard.answers))
        then = self.mind.output(later, self.mind.remember(later, memory))
        return np.where((read(now) == UNKNOWN) & (read(then) == YES), then, now)


@dataclass(frozen=True, eq=False)
class UnderTrained(Temperament):
    """Thinks with a network that has had only a few random lessons."""

    lessons: int = 5

    def __post_init__(self) -> None:
        whole("An under-trained child's lessons", self.lessons, 1, MAX_LESSONS)

    def check(self, puzzle: Puzzle) -> None:
        if not isinstance(self.mind, NetworkMind):
            default_mapping(puzzle).check(puzzle)

    def prepare(self, puzzle: Puzzle, seed: int) -> Mind:
        mapping, hidden = default_mapping(puzzle), None
        if isinstance(self.mind, NetworkMind):
            mapping, learners = self.mind.mapping, self.mind.learners
            hidden = int(learners.hidden.min()) if isinstance(learners, Networks) else None
        return train_class(puzzle, mapping, RandomTeacher(self.lessons), seed, hidden).mind


TEMPERAMENTS: dict[str, Callable[..., Mind]] = {
    "slips": Slips,
    "liar": Liar,
    "silent": Silent,
    "hasty": Hasty,
    "under-trained": UnderTrained,
}
STEADY = Liar, Silent, Hasty
"""The temperaments known to leave nothing to chance."""

Given = str | Callable[[Mind], Mind]
"""A temperament's name, perhaps with a number ("slips:0.1"), or something that wraps a mind."""

_NAMED = r"([a-z][\w-]*)(?:[\s:=]+(-?[\d.]+(?:e-\d+)?))?"
_ENTRY = re.compile(rf"[\s,;]*(all|\d[\d\s,-]*?)\s*[=:]\s*({_NAMED})\s*(?:[,;]|$)")


def wrap(mind: Mind, given: Given) -> Mind:
    """A mind with a temperament."""
    if callable(given):
        return given(mind)
    match = re.fullmatch(_NAMED, str(given).strip().lower())
    if not match:
        raise BadInput(f"temperament: cannot read {given!r}. Write liar, or slips:0.1.")
    kind = look_up("temperament", match[1], TEMPERAMENTS)
    if match[2] is None:
        return kind(mind)
    try:
        return kind(mind, int(match[2]) if match[2].isdigit() else float(match[2]))
    except BadInput:
        raise
    except (TypeError, ValueError):
        raise BadInput(f"temperament: {match[1]} does not take the number {match[2]}.") from None


def assign(
    given: str | Iterable[str] | Mapping[Any, Given], children: int, first: int = 1
) -> dict[int, Given]:
    """Each child's temperament, from text such as "2=liar, 3-5=slips:0.1" or a dictionary.

    A child named by number is an exception to "all". Those before `first` may not be named.
    """
    if isinstance(given, Mapping):
        entries = [(str(who).strip().lower(), one) for who, one in given.items()]
    else:
        text = "; ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        text, entries = text.strip().lower(), []
        while text.strip(" ,;") not in ("", "none"):
            if not (match := _ENTRY.match(text)):
                raise BadInput(
                    f"temperament: cannot read {text.strip()!r}. Write 2=liar or all=slips:0.1."
                )
            entries.append((match[1], match[2]))
            text = text[match.end() :]
    named: dict[int, Given] = {}
    for who, one in entries:
        for child in [0] if who == "all" else parse_children(who, children, "temperament"):
            if child in named:
                raise BadInput(f"temperament: {f'child {child}' if child else who} is given two.")
            if 0 < child < first:
                raise BadInput(f"temperament: child {child} is the listener, and can have none.")
            named[child] = one
    everyone = dict.fromkeys(range(1, children + 1), named.pop(0)) if 0 in named else {}
    return everyone | named


def network_of(mind: Mind) -> NetworkMind | None:
    """The network mind under any temperaments, if there is one."""
    while isinstance(mind, Temperament):
        mind = mind.mind
    return mind if isinstance(mind, NetworkMind) else None


def with_learners(mind: Mind, own: dict[int, Any]) -> Mind:
    """The same mind, with these estimators answering for their seats."""
    if isinstance(mind, Temperament):
        return replace(mind, mind=with_learners(mind.mind, own))
    return replace(mind, own=own) if isinstance(mind, NetworkMind) else mind
