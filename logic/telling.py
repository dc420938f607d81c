"""Running a story from the top, over whichever way of holding worlds suits it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from logic.answers import Array
from logic.formulas.meaning import evaluate, steps_in
from logic.formulas.statements import Announce, Check, Sees, Statement
from logic.formulas.tree import Formula, Kind, Variable
from logic.story import Story
from logic.worlds.base import Value, Worlds
from logic.worlds.limits import Effort, NoWorldLeft, TooLarge, within_memory
from logic.worlds.listed import ListedWorlds
from logic.worlds.opening import list_opening

LISTED_UP_TO = 16
"""With more declarations than this, decision diagrams are the cheaper."""
MOST_VALUES = 512
"""The largest range that decision diagrams take."""
FEW_VALUES = 32
"""A few variables with ranges up to this go to decision diagrams if they cannot be listed."""
MAX_SHOWN = 1000
"""The most claims about knowledge that a story may show to its agents."""


class Line(NamedTuple):
    """A step of a story, the number of `worlds` left after it, and the result of a check."""

    statement: Statement
    worlds: int
    holds: bool | None = None


class Reading(NamedTuple):
    """A formula as it stood at one point of a story.

    What agents know changes as the story goes on. So unless the formula is factual, this keeps the
    worlds of that moment, `then`, and its `value` in them.
    """

    formula: Formula
    then: Worlds | None = None
    value: Value = None

    @classmethod
    def of(cls, formula: Formula, worlds: Worlds, value: Value) -> "Reading":
        return cls(formula) if formula.factual else cls(formula, worlds, value)

    def on(self, worlds: Worlds) -> Value:
        """Its value in each of some later worlds."""
        if self.then is None:
            return evaluate(self.formula, worlds)
        return worlds.carried(self.then, self.value)


@dataclass(frozen=True)
class Told:
    """A story that has been run: the `worlds` at its end, and what each agent has been `shown`."""

    story: Story
    worlds: Worlds
    lines: list[Line]
    shown: list[list[Reading]]
    questions: dict[int, list[Reading]]

    def read(self, readings: Sequence[Reading], rows: Array) -> Array:
        """(..., readings): the values of some readings in (..., variables) worlds."""
        facts = ListedWorlds([_column(rows, variable) for variable in self.story.variables])
        values = np.zeros((*facts.shape, len(readings)), np.int64)
        for place, (formula, then, value) in enumerate(readings):
            values[..., place] = evaluate(formula, facts) if then is None else then.at(value, rows)
        return values


def _column(rows: Array, variable: Variable) -> Array:
    return np.asarray(rows[..., variable.index], bool if variable.kind is Kind.TRUTH else np.int64)


def _start(story: Story, diagrams: bool | None, effort: Effort) -> tuple[Worlds, list[int]]:
    """The first worlds, and the count after each of the steps that they already take in."""
    sizes = [declaration.size for declaration in story.declarations]
    many = len(sizes) > LISTED_UP_TO
    may_choose = diagrams is None and max(sizes) <= (MOST_VALUES if many else FEW_VALUES)
    if not (diagrams or (may_choose and many)):
        try:
            return list_opening(story, effort)
        except TooLarge:
            if not may_choose:
                raise
            effort.spent = 0
    from logic.worlds.diagrams import DiagramWorlds

    return DiagramWorlds.of(story), []


@within_memory()
def tell(story: Story, diagrams: bool | None = None) -> Told:
    """Run a story, over decision diagrams or listed worlds; by default, whichever suits it."""
    effort = Effort()
    worlds, counted = _start(story, diagrams, effort)

    # Every variable is there from the start. One that is declared later changes nothing but the
    # number of worlds until then, so the numbers are divided by its share.
    sizes = [declaration.size for declaration in story.declarations]
    lines: list[Line] = []
    shown: list[list[Reading]] = [[] for _ in story.agents]
    left, claims_shown = worlds.count(), 0
    for number, (statement, declared) in enumerate(story.steps):
        in_opening, holds = number < len(counted), None
        match statement:
            case Announce(formula) if not in_opening:
                worlds = worlds.keep(_value(formula, worlds, effort))
                if not (left := worlds.count()):
                    raise NoWorldLeft.at(statement.place)
            case Check(formula):
                holds = worlds.count(_value(formula, worlds, effort)) == left
            case Sees(who, formulas):
                seats = who.among(worlds.agents)
                effort.spend(worlds.size * 8 * len(seats), statement.place)
                values = [_value(formula, worlds, effort) for formula in formulas]
                readings = [Reading.of(f, worlds, v) for f, v in zip(formulas, values, strict=True)]
                claims_shown += sum(reading.then is not None for reading in readings)
                if claims_shown > MAX_SHOWN:
                    raise statement.place.error(
                        f"a story shows at most {MAX_SHOWN:,} claims about knowledge."
                    )
                for seat in seats:
                    shown[seat] += readings
                worlds = worlds.show(seats, values)
        total = counted[number] if in_opening else left
        lines.append(Line(statement, total // prod(sizes[declared:]), holds))
    questions = {
        seat: [Reading.of(formula, worlds, _value(formula, worlds, effort)) for formula in about]
        for seat, about in story.questions.items()
    }
    return Told(story, worlds, lines, shown, questions)


def _value(formula: Formula, worlds: Worlds, effort: Effort) -> Value:
    if not isinstance(formula, Variable):
        effort.spend(worlds.size * steps_in(formula, worlds.agents), formula.place)
    return evaluate(formula, worlds)
