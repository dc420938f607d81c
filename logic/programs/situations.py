"""The situations that a program can be in."""

import numpy as np

from logic.answers import Array
from logic.programs.program import Program
from logic.puzzle import unpack
from logic.transcript import distinct_rows

LISTED_UP_TO = 20
"""The most inputs whose situations are all listed."""
SAMPLE = 20_000
_NEARLY_MET = 200
"""The most rules that one situation of a sample is made to just miss."""


def listable(program: Program) -> bool:
    """Whether every situation can be tried: up to 20 inputs, or fewer in a very large program."""
    rows = 2 ** len(program.inputs)
    affordable = rows * max(len(program.signals), len(program.rules) // 4) <= 2**28
    return len(program.inputs) <= LISTED_UP_TO and bool(affordable or rows <= SAMPLE)


def count_situations(program: Program) -> int:
    """How many there are. An atom that is read both ways can be yes, no or neither."""
    pairs = len(opposites(program))
    return int(3**pairs * 2 ** (len(program.inputs) - 2 * pairs))


def every_situation(program: Program) -> Array:
    """(rows, inputs) booleans: each combination in which no input is both yes and no."""
    width = len(program.inputs)
    rows = unpack(np.arange(2**width), width + 1)[:, :width]
    for one, other in opposites(program):
        rows = rows[~(rows[:, one] & rows[:, other])]
    return _simplest_first(rows)


def sample_situations(program: Program, seed: int) -> Array:
    """Distinct random situations, from sparse to dense, half of them made to suit some rule.

    Uniform draws would almost never meet the conditions of a long rule, nor just miss those of
    many rules at once, which is where networks err. So a quarter start as such near misses.
    """
    rng, column = np.random.default_rng(seed), {s: i for i, s in enumerate(program.inputs)}
    bodies = [
        {column[one.signal]: not one.absent for one in rule.body if one.signal in column}
        for rule in program.rules
    ]
    density = rng.choice([1 / len(column), 0.2, 0.5], (SAMPLE, 1))
    rows: Array = rng.random((SAMPLE, len(column)), np.float32) < density
    near = rows[::4]
    chosen = [bodies[i] for i in rng.permutation(len(bodies))[:_NEARLY_MET] if bodies[i]]
    for body in chosen:
        near[:, list(body)] = list(body.values())
    for body in chosen:
        met = np.flatnonzero((near[:, list(body)] == list(body.values())).all(axis=1))
        near[met, rng.choice(list(body), len(met))] ^= True
    for one, other in opposites(program):
        both, keep = rows[:, one] & rows[:, other], rng.random(SAMPLE) < 0.5
        rows[both & keep, other] = rows[both & ~keep, one] = False
    opposite = {one: other for pair in opposites(program) for one, other in (pair, pair[::-1])}
    suited = rng.permutation(SAMPLE)[: SAMPLE // 2]
    for row, index in zip(
        suited, np.resize(rng.permutation(len(bodies)), len(suited)), strict=True
    ):
        for place, on in bodies[index].items():
            rows[row, place] = on
            if on and place in opposite:
                rows[row, opposite[place]] = False
    return _simplest_first(rows[distinct_rows(rows)[0]])


def opposites(program: Program) -> list[tuple[int, int]]:
    """The pairs of inputs that say yes and no of one atom."""
    column = {signal: index for index, signal in enumerate(program.inputs)}
    return [(i, column[s.opposite]) for s, i in column.items() if s.yes and s.opposite in column]


def _simplest_first(rows: Array) -> Array:
    ordered: Array = rows[rows.sum(axis=1).argsort(kind="stable")]
    return ordered
