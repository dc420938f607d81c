"""Ways of being unreliable. A temperament is a mind wrapped round another."""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.mappings import Mapping, default_mapping
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.training import train_class
from logic.answers import UNKNOWN, YES, Batch, Thresholds
from logic.delivery import audible
from logic.errors import BadInput, fraction, look_up, whole
from logic.inbox import Inbox
from logic.mind import Mind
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

    def replacing(self, old: Mind, new: Mind) -> Mind:
        return self._around(self.mind.replacing(old, new))

    def learner(self, seat: int) -> Any:
        return self.mind.learner(seat)

    def with_learner(self, seat: int, estimator: Any) -> Mind:
        return self._around(self.mind.with_learner(seat, estimator))

    def _around(self, mind: Mind) -> Mind:
        """This temperament, with whatever parameters it has, round another mind."""
        if mind is self.mind:
            return self
        wrapped = copy.copy(self)
        wrapped.mind = mind
        return wrapped


class Slips(Temperament):
    """With some chance each round, says one of the other two answers."""

    def __init__(self, mind: Mind, chance: float = 0.05) -> None:
        super().__init__(mind)
        self.chance = fraction("The chance of a slip", chance)

    @property
    def slip_chance(self) -> float:
        return self.chance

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
        heard = view.heard
        no_news = np.where(heard.since > 0, heard.answers, UNKNOWN)
        if view.puzzle.hears is None:
            later = view.hearing(heard.after(no_news))
        else:
            later = view.hearing(Inbox.following(heard, audible(view, no_news)))
        then = self.mind.output(later, self.mind.remember(later, memory))
        return np.where((read(now) == UNKNOWN) & (read(then) == YES), then, now)


class UnderTrained(Temperament):
    """Thinks with a network that has had only a few random lessons."""

    def __init__(self, mind: Mind, lessons: int = 5) -> None:
        super().__init__(mind)
        self.lessons = whole("An under-trained child's lessons", lessons, 1, MAX_LESSONS)

    def check(self, puzzle: Puzzle) -> None:
        self._mapping(puzzle).check(puzzle)

    def prepare(self, puzzle: Puzzle, seed: int) -> Mind:
        """A class of such networks, of the same kind as any that its classmates have."""
        hidden = getattr(self.mind, "fewest_hidden", None)
        teacher, mapping = RandomTeacher(self.lessons), self._mapping(puzzle)
        return train_class(puzzle, mapping, teacher, seed, hidden, thresholds=self.thresholds).mind

    def _mapping(self, puzzle: Puzzle) -> Mapping:
        return getattr(self.mind, "mapping", None) or default_mapping(puzzle)


TEMPERAMENTS: dict[str, Callable[..., Mind]] = {
    "slips": Slips,
    "liar": Liar,
    "silent": Silent,
    "hasty": Hasty,
    "under-trained": UnderTrained,
}

Given = str | Callable[[Mind], Mind]
"""A temperament's name, perhaps with a number ("slips:0.1"), or something that wraps a mind."""

NAMED = r"([a-z][\w-]*)(?:[\s:=]+(-?[\d.]+(?:e-?\d+)?\s*%?))?"
"""A name and its number, as a regular expression."""


def wrap(mind: Mind, given: Given) -> Mind:
    """A mind with a temperament."""
    if callable(given):
        return given(mind)
    match = re.fullmatch(NAMED, str(given).strip().lower())
    if not match:
        raise BadInput(f"temperament: cannot read {given!r}. Write liar, or slips:0.1.")
    name, number = match.groups()
    kind = look_up("temperament", name, TEMPERAMENTS)
    if number is None:
        return kind(mind)
    try:
        return kind(mind, _number(number))
    except BadInput:
        raise
    except (TypeError, ValueError):
        raise BadInput(f"temperament: {name} does not take the number {number}.") from None


def _number(text: str) -> float:
    if text.endswith("%"):
        return fraction("A temperament's percentage", text)
    return int(text) if text.isdigit() else float(text)
