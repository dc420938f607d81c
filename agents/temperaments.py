"""Ways of being unreliable. A temperament is a mind wrapped round another."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.mappings import default_mapping
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.training import train_class
from logic.answers import UNKNOWN, YES, Batch, Thresholds
from logic.errors import BadInput, fraction, look_up, whole
from logic.mind import Mind
from logic.numbering import parse_children
from logic.puzzle import Puzzle
from logic.view import View


@dataclass(eq=False, repr=False)
class Temperament(Mind):
    """Thinks and remembers as `mind` does. A subclass overrides `output` to change what is said.

    A number after its name, as in "shy:0.3", is the second argument of its constructor.

    >>> class Shy(Temperament):
    ...     def __init__(self, mind, chance=0.5):
    ...         super().__init__(mind)
    ...         self.chance = chance
    ...
    ...     def output(self, view, memory):
    ...         return np.where(view.draw("shy") < self.chance, 0.5, self.mind.output(view, memory))
    """

    mind: Mind

    def check(self, puzzle: Puzzle) -> None:
        self.mind.check(puzzle)

    def prepare(self, puzzle: Puzzle, seed: int) -> Mind:
        return self._around(self.mind.prepare(puzzle, seed))

    def start(self, view: View) -> Any:
        return self.mind.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.mind.remember(view, memory)

    def output(self, view: View, memory: Any) -> Batch:
        return self.mind.output(view, memory)

    @property
    def thresholds(self) -> Thresholds:  # type: ignore[override]
        return self.mind.thresholds

    @property
    def parts(self) -> tuple[Mind, ...]:
        return (self, *self.mind.parts)

    def learner(self, seat: int) -> Any:
        return self.mind.learner(seat)

    def with_learner(self, seat: int, estimator: Any) -> Mind:
        return self._around(self.mind.with_learner(seat, estimator))

    def _around(self, mind: Mind) -> Mind:
        """This temperament, with whatever parameters it has, round another mind."""
        if mind is self.mind:
            return self
        wrapped = copy.copy(self)
        vars(wrapped)["mind"] = mind
        return wrapped

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.mind!r})"


class Slips(Temperament):
    """With some chance each round, says one of the other two answers."""

    def __init__(self, mind: Mind, chance: float = 0.05) -> None:
        super().__init__(mind)
        self.chance = fraction("The chance of a slip", chance)

    def output(self, view: View, memory: Any) -> Batch:
        meant, draw = self.mind.output(view, memory), view.draw("slip")
        other = (self.thresholds.read(meant) + 1 + (draw < self.chance / 2)) % 3
        return np.where(draw < self.chance, other / 2, meant)


class Liar(Temperament):
    """Swaps yes and no."""

    uses_chance = False

    def output(self, view: View, memory: Any) -> Batch:
        meant, (no_up_to, yes_from) = self.mind.output(view, memory), self.thresholds
        return no_up_to + yes_from - meant


class Silent(Temperament):
    """Always says unknown."""

    uses_chance = False

    def output(self, view: View, memory: Any) -> Batch:
        return view.full(0.5)


class Hasty(Temperament):
    """Says yes already if one more round with no news would make it say yes."""

    uses_chance = False

    def check(self, puzzle: Puzzle) -> None:
        if puzzle.turns:
            raise BadInput(
                "hasty does not fit turns: a child is not asked in the round before. "
                "Leave out turns, or choose another temperament."
            )
        super().check(puzzle)

    def output(self, view: View, memory: Any) -> Batch:
        now, read = self.mind.output(view, memory), self.thresholds.read
        no_news = np.where(view.heard.since > 0, view.heard.answers, UNKNOWN)
        later = view.hearing(view.heard.after(no_news))
        then = self.mind.output(later, self.mind.remember(later, memory))
        return np.where((read(now) == UNKNOWN) & (read(then) == YES), then, now)


class UnderTrained(Temperament):
    """Thinks with a network that has had only a few random lessons."""

    def __init__(self, mind: Mind, lessons: int = 5) -> None:
        super().__init__(mind)
        self.lessons = whole("An under-trained child's lessons", lessons, 1, MAX_LESSONS)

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
