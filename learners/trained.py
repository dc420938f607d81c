"""A class that has been taught, and what can be said of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from markupsafe import Markup

from learners.course import Course, child_keys
from learners.mappings import Mapping
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.population import Population
from learners.verification import Errors, score, verify
from logic.answers import PAPER, Thresholds
from logic.errors import BadInput, whole
from logic.puzzle import Puzzle

T = TypeVar("T")
_SHOWN = 20
"""The most children in a notebook's table."""


@dataclass(frozen=True, eq=False, repr=False)
class TrainedClass:
    """A learner for each child, and how they came to be. `train` and `load_class` give one.

    Attributes:
        lessons: how many lessons each child was given.
        temperaments: those that the class was given, by child number. It plays with them unless
            told otherwise.
        origin: the class whose children these are, if they were taught in a class of another size.

    Example:
        >>> from muddylab import train
        >>> trained = train(3, seed=1)
        >>> trained.verified, trained.learner(2).hidden_layer_sizes
        (True, (6,))
    """

    puzzle: Puzzle
    mapping: Mapping
    learners: Population
    teacher: str
    seed: int
    lessons: tuple[int, ...]
    temperaments: dict[int, Any] = field(default_factory=dict)
    origin: "TrainedClass | None" = None
    _findings: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def thresholds(self) -> Thresholds:
        return self.learners.thresholds

    @property
    def verified_children(self) -> tuple[bool, ...]:
        """Whether each child's learner, as it is now, is right on every situation."""
        if self._why_unverifiable():
            return (False,) * self.puzzle.children
        return self._found("verified", lambda course: tuple(verify(course).tolist()))

    @property
    def verified(self) -> bool:
        """Whether every child's learner, as it is now, is right on every situation."""
        return all(self.verified_children)

    @property
    def errors(self) -> Errors:
        """The children's mean `error` and its `by_answer`, taken over the first 20 of them."""
        return self._found("errors", score)

    def _found(self, name: str, examine: Callable[[Course], T]) -> T:
        """The result of examining the learners, kept only while nothing can have changed."""
        now = self._as_examined()
        then, finding = self._findings.get(name, (None, None))
        if now is None or now != then:
            keys = child_keys(self.seed, np.arange(self.puzzle.children))
            pupils = self.mapping.pupils(self.learners)
            finding = examine(Course(pupils, keys, lambda: self.mapping.syllabi(self.puzzle)))
            self._findings[name] = now, finding
        return cast(T, finding)

    def _as_examined(self) -> object:
        """All that a finding depends on, or None if there is no telling when that changes."""
        weights = self.learners.fingerprint() if self.mapping.built_in else None
        return None if weights is None else (weights, self.puzzle, self.mapping)

    def _note_all_right(self) -> None:
        """Record that each learner, as it is now, has just been right on every situation."""
        self._findings["verified"] = self._as_examined(), (True,) * self.puzzle.children

    def _why_unverifiable(self) -> str:
        try:
            self.mapping.check_listed(self.puzzle)
        except BadInput:
            return "too many situations to verify"
        flaw = self.mapping.flaw(self.puzzle)
        return f"not verified: {flaw}" if flaw else ""

    @cached_property
    def mind(self) -> NetworkMind:
        return NetworkMind(self.mapping, self.learners)

    def learner(self, child: int) -> Any:
        """A copy of the learner of a child, numbered from 1, as a fitted scikit-learn estimator."""
        return self.learners.learner(whole("child", child, 1, self.puzzle.children) - 1)

    def describe(self) -> str:
        """One line on the learners, their teaching and its result."""
        children, verified = self.puzzle.children, sum(self.verified_children)
        result = self._why_unverifiable() or f"{verified:,} of {children:,} verified"
        if verified == children:
            result = "all verified"
        if self.origin:
            return (
                f"{self.origin.describe()} Taught among {self.origin.puzzle.children:,} and seated "
                f"in turn among {children:,}: {result} there."
            )
        parts = [self.learners.describe(), f"{self.mapping.name} mapping"]
        if self.thresholds != PAPER:
            parts.append(f"thresholds {self.thresholds.no_up_to} and {self.thresholds.yes_from}")
        return f"{', '.join(parts)}, {self.teacher} teacher: {_lessons(self.lessons)}, {result}."

    def summary(self) -> dict[str, Any]:
        """The same as plain values, for JSON."""
        return {
            "children": self.puzzle.children,
            "taught_among": (self.origin or self).puzzle.children,
            "mapping": self.mapping.name,
            "teacher": self.teacher,
            "lessons": list(self.lessons),
            "hidden": self._hidden(),
            "thresholds": list(self.thresholds),
            "verified": self.verified,
        }

    def _hidden(self) -> list[int] | None:
        return self.learners.hidden.tolist() if isinstance(self.learners, Networks) else None

    def __repr__(self) -> str:
        return f"<TrainedClass of {self.puzzle.children:,}: {self.describe().removesuffix('.')}>"

    def _repr_html_(self) -> str:
        children = self.puzzle.children
        columns: dict[str, Sequence[Any]] = {
            "child": range(1, children + 1),
            "lessons": self.lessons,
        }
        if hidden := self._hidden():
            columns["hidden units"] = hidden
        columns["verified"] = ["yes" if right else "no" for right in self.verified_children]
        if self.temperaments:
            given = (self.temperaments.get(child, "") for child in columns["child"])
            columns["temperament"] = [getattr(one, "__name__", one) for one in given]
        rows = [_row("td", cells) for cells in list(zip(*columns.values(), strict=True))[:_SHOWN]]
        if children > _SHOWN:
            more = Markup('<tr><td colspan="{}">and {:,} more</td></tr>')
            rows.append(more.format(len(columns), children - _SHOWN))
        table = Markup("<p>{}</p><table><thead>{}</thead><tbody>{}</tbody></table>")
        return str(table.format(self.describe(), _row("th", list(columns)), Markup().join(rows)))


def _row(tag: str, cells: Sequence[Any]) -> Markup:
    inside = Markup().join(Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
    return Markup("<tr>{}</tr>").format(inside)


def _lessons(counts: Sequence[int]) -> str:
    fewest, most = min(counts), max(counts)
    if fewest < most:
        return f"{fewest:,} to {most:,} lessons"
    return {0: "no lessons", 1: "1 lesson"}.get(most, f"{most:,} lessons")
