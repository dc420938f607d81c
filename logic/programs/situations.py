"""The situations that a program can be in."""

import numpy as np

from logic.answers import Array
from logic.programs.program import Program
from logic.puzzle import unpack
from logic.transcript import distinct_rows

LISTED_UP_TO = 20
"""The most inputs whose situations are all listed."""
SAMPLE = 20_000


def listable(program: Program) -> bool:
    """Whether every situation can be tried: up to 20 inputs, or fewer in a very large program."""
    rows = 2 ** len(program.inputs)
    affordable = rows * max(len(program.signals), len(program.rules) // 4) <= 2**28
    return len(program.inputs) <= LISTED_UP_TO and bool(affordable or rows <= SAMPLE)


def every_situation(program: Program) -> Array:
    """(rows, inputs) booleans: each combination in which no input is both yes and no."""
    width = len(program.inputs)
    rows = unpack(np.arange(2**width), width + 1)[:, :width]
    for one, other in _opposites(program):
        rows = rows[~(rows[:, one] & rows[:, other])]
    return _simplest_first(rows)


def sample_situations(program: Program, seed: int) -> Array:
    """Distinct random situations, from sparse to dense, half of them made to suit some rule.

    Uniform draws would almost never meet the conditions of a long rule.
    """
    rng, column = np.random.default_rng(seed), {s: i for i, s in enumerate(program.inputs)}
    density = rng.choice([1 / len(column), 0.2, 0.5], (SAMPLE, 1))
    rows: Array = rng.random((SAMPLE, len(column)), np.float32) < density
    for one, other in _opposites(program):
        both, keep = rows[:, one] & rows[:, other], rng.random(SAMPLE) < 0.5
        rows[both & keep, other] = rows[both & ~keep, one] = False
    for row, index in enumerate(np.resize(rng.permutation(len(program.rules)), SAMPLE // 2)):
        for signal, absent, _, _ in program.rules[index].body:
            if signal in column:
                rows[row, column[signal]] = not absent
                if not absent and signal.opposite in column:
                    rows[row, column[signal.opposite]] = False
    return _simplest_first(rows[distinct_rows(rows)[0]])


def _opposites(program: Program) -> list[tuple[int, int]]:
    column = {signal: index for index, signal in enumerate(program.inputs)}
    return [(i, column[s.opposite]) for s, i in column.items() if s.yes and s.opposite in column]


def _simplest_first(rows: Array) -> Array:
    ordered: Array = rows[rows.sum(axis=1).argsort(kind="stable")]
    return ordered
