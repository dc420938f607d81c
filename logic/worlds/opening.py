"""Listing the worlds of a story without ever holding those that its opening facts rule out."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from logic.answers import Array
from logic.formulas.meaning import evaluate, steps_in
from logic.formulas.statements import Announce, Check, Sees
from logic.formulas.tree import Bound, Formula, Muddy, Operation, Variable
from logic.story import Declaration, Story
from logic.worlds.limits import MAX_CELLS, MAX_WORLDS, Effort, NoWorldLeft, TooLarge
from logic.worlds.listed import ListedWorlds

_BLOCK = 2**17
"""How many combinations are tried at once, so that the arrays stay in the processor's cache."""


class _Fact(NamedTuple):
    """A conjunct of an opening `step`, which can be tested once `declaration` has been taken in."""

    formula: Formula
    step: int
    declaration: int


def list_opening(story: Story, effort: Effort) -> tuple[ListedWorlds, list[int]]:
    """The worlds that fit a story's opening, and how many were left after each of its steps.

    The opening is the steps before the first that checks or speaks of knowledge. Its facts are
    tested as the variables are taken in, one declaration at a time. Nobody has seen anything yet.
    """
    facts, steps = _opening_facts(story)
    sizes = [declaration.size for declaration in story.declarations]
    most = min(MAX_WORLDS, MAX_CELLS // (len(story.variables) + len(story.agents)))
    left: dict[int, int] = {}
    columns: list[Array] = []
    for number, declaration in enumerate(story.declarations):
        now = [fact for fact in facts if fact.declaration == number]
        columns, counts = _joined(columns, declaration, [f.formula for f in now], most, effort)
        for fact, count in zip(now, counts, strict=True):
            if not count:
                raise NoWorldLeft.at(story.steps[fact.step].statement.place)
            left[fact.step] = count * prod(sizes[number + 1 :])
    totals = [prod(sizes)]
    for step in range(steps):
        totals.append(left.get(step, totals[-1]))
    return ListedWorlds.unseen(columns, len(story.agents)), totals[1:]


def _opening_facts(story: Story) -> tuple[list[_Fact], int]:
    """The facts of the opening in their order, and how many steps it has."""
    home = story.homes
    facts, latest = [], 0
    for step, (statement, _) in enumerate(story.steps):
        match statement:
            case Announce(formula) if formula.factual:
                both = isinstance(formula, Operation) and formula.operator == "and"
                for part in formula.parts if both else [formula]:
                    latest = max(latest, _last_needed(part, home))
                    facts.append(_Fact(part, step, latest))
            case Sees(_, shown) if all(formula.factual for formula in shown):
                pass
            case Announce() | Sees() | Check():
                return facts, step
    return facts, len(story.steps)


def _last_needed(formula: Formula, home: list[int]) -> int:
    if any(isinstance(part, Muddy | Bound) for part in formula.walk()):
        return home[-1]
    return max((home[v.index] for v in formula.walk() if isinstance(v, Variable)), default=0)


def _joined(
    columns: Sequence[Array],
    declaration: Declaration,
    facts: Sequence[Formula],
    most: int,
    effort: Effort,
) -> tuple[list[Array], list[int]]:
    """Each world with each new combination that fits the facts, and the count after each fact."""
    worlds, place = len(columns[0]) if columns else 1, declaration.variables[0].place
    effort.spend(worlds * declaration.size * sum(steps_in(fact, 0) for fact in facts), place)
    counts = [0] * len(facts)
    old_rows, new_rows, kept = [], [], 0
    rows_at_once = max(1, _BLOCK // declaration.size)
    for start in range(0, worlds, rows_at_once):
        old = [column[start : start + rows_at_once, None] for column in columns]
        block = ListedWorlds([*old, *(column[None, :] for column in declaration.columns)])
        fits = block.constant(True)
        for number, fact in enumerate(facts):
            fits = fits & evaluate(fact, block, fits)
            counts[number] += block.count(fits)
        old_row, new_row = np.divmod(np.flatnonzero(block.spread(fits)), declaration.size)
        old_rows.append(start + old_row)
        new_rows.append(new_row)
        if (kept := kept + len(new_row)) > most:
            cause = (
                f"with {declaration.variables[0].name} there are more than {most:,} worlds, which "
                "is the limit. Use smaller ranges, or put more of what is given at the top."
            )
            raise TooLarge(str(place.error(cause)))
    old_row, new_row = np.concatenate(old_rows), np.concatenate(new_rows)
    joined = [column[old_row] for column in columns]
    return joined + [column[new_row] for column in declaration.columns], counts
