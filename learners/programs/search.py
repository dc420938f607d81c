"""Proving a learned network right on more situations than can be listed, or finding where it errs.

This is branch and bound. A partial situation stands for every way of filling it in. It is done
with once the rules' answer is the same throughout it and bounds keep the network's output in that
answer's range. Otherwise it is split on one open input.
"""

from typing import NamedTuple

import numpy as np

from learners.population import right_ranges
from learners.regressors import Layers
from logic.answers import PAPER, Array
from logic.programs.interpreter import Interpreter
from logic.programs.partial import Partial, PartialInterpreter
from logic.programs.program import Program
from logic.programs.situations import opposites
from logic.transcript import distinct_rows

BUDGET = 25_000_000
"""The most partial situations that a proof examines, for a small file and network."""
_SMALL = 100
"""Past this size, each one counts for more in proportion, so that the time stays the same."""
_AT_ONCE = 2048
_NEAR = 0.12
"""An output this close to a threshold is a near miss. Teaching these too makes a proof shorter."""
_FLOORS, _CEILINGS = right_ranges(PAPER, margin=0)
_ROUNDING = 1e-9
"""Of the weights' size: far more than floating point can move a bound or an output."""


class Search(NamedTuple):
    """Whether the network is `proved` right, and (rows, inputs) situations met on the way."""

    proved: bool
    mistakes: Array
    near_misses: Array


def search(program: Program, layers: Layers, enough: int = 1, budget: int = BUDGET) -> Search:
    """Search until the network is proved right, `enough` mistakes are found or `budget` is gone."""
    width, interpreter = len(program.inputs), Interpreter(program)
    mistakes = near_misses = np.zeros((0, width), bool)
    left, unsure = float(budget), False
    for conclusion in range(len(program.conclusions)):
        rules, output = PartialInterpreter(program, conclusion), _Output(layers, conclusion)
        size = width + 6 * len(output.weights) + rules.conditions / 20
        waiting = [Partial(np.zeros((1, width), bool), np.ones((1, width), bool))]
        while waiting:
            if left <= 0 or len(mistakes) >= enough:
                return Search(False, mistakes, near_misses)
            partial = _next_batch(waiting)
            left -= max(len(partial.surely), _AT_ONCE / 16) * max(1, size / _SMALL)
            partial, suspects, priority = _examine(rules, output, partial)
            wrong, near = _tried(interpreter, output, conclusion, suspects)
            mistakes, near_misses = _added(mistakes, wrong), _added(near_misses, near[:16])
            if len(wrong):  # No proof can come now, so only a few more mistakes are sought.
                left = min(left, budget / 100)
            is_open = np.asarray(partial.open.any(axis=1))
            # A whole situation that is still here is wrong, or too near a threshold to call.
            unsure |= not is_open.all()
            if is_open.any():
                waiting.append(_split(program, partial.take(is_open), priority[is_open]))
    return Search(not unsure and not len(mistakes), mistakes, near_misses)


def _added(rows: Array, more: Array) -> Array:
    if not len(more):
        return rows
    joined = np.concatenate([rows, more])
    distinct: Array = joined[np.sort(distinct_rows(joined)[0])]
    return distinct


class _Output:
    """One output of a network, with the hidden units that feed it."""

    def __init__(self, layers: Layers, output: int) -> None:
        weights, biases, out_weights, out_biases = (np.asarray(part, float) for part in layers)
        used = out_weights[:, output] != 0
        self.first, self.biases = weights[:, used], biases[used]
        self.weights, self.bias = out_weights[used, output], out_biases[output]
        drives = 1 + np.abs(self.first).sum(axis=0) + np.abs(self.biases)
        self.margin = _ROUNDING * (1 + drives @ np.abs(self.weights))

    def at(self, situations: Array) -> Array:
        outputs: Array = np.tanh(situations @ self.first + self.biases) @ self.weights + self.bias
        return outputs

    def bounds(self, partial: Partial) -> tuple[Array, Array, Array, Array]:
        """The least and most output; each open input's slope; and how much it loosens the bounds.

        Each unit lies between two lines parallel to its chord. Adding up lines lets units cancel,
        which adding up their ranges does not. Whichever bound is tighter is kept.
        """
        half = partial.open / 2
        centre = (partial.surely + half) @ self.first + self.biases
        reach = half @ np.abs(self.first)
        low, high = np.tanh(centre - reach), np.tanh(centre + reach)
        middle, swing = (high + low) / 2, (high - low) / 2
        slope = np.clip(swing / np.maximum(reach, 1e-12), 1e-12, 1)
        # tanh is furthest from the chord where its own slope is the chord's.
        touch = np.arccosh(1 / np.sqrt(slope))
        gaps = []
        for point in touch, -touch:
            point = np.clip(point, centre - reach, centre + reach)
            gaps.append(np.tanh(point) - middle - slope * (point - centre))
        end = np.abs(swing - slope * reach)
        above, below = np.maximum(gaps[0], end), np.minimum(gaps[1], -end)

        sizes = np.abs(self.weights)
        slopes = (slope * self.weights) @ self.first.T * half
        plain, plain_reach = middle @ self.weights + self.bias, swing @ sizes
        linear = plain + (above + below) / 2 @ self.weights
        linear_reach = np.abs(slopes).sum(axis=1) + (above - below) / 2 @ sizes
        least = np.maximum(plain - plain_reach, linear - linear_reach)
        most = np.minimum(plain + plain_reach, linear + linear_reach)
        return least, most, slopes, (slope * sizes) @ np.abs(self.first.T)


def _examine(
    rules: PartialInterpreter, output: _Output, partial: Partial
) -> tuple[Partial, Array, Array]:
    """The rows still in doubt, the likeliest mistakes among them, and each input's claim to be
    split next."""
    answer, awaited, void = rules.outlook(partial)
    waits = awaited.any(axis=1)
    settled = np.flatnonzero(~waits & ~void)
    least, most, slopes, looseness = output.bounds(partial.take(settled))
    floor, ceiling = _FLOORS[answer[settled]], _CEILINGS[answer[settled]]
    doubt = ~((least > floor + output.margin) & (most < ceiling - output.margin))
    doubted = partial.take(settled[doubt])
    upwards = (most - ceiling > floor - least)[doubt, None]
    suspects = doubted.surely | (doubted.maybe & ((slopes[doubt] > 0) == upwards))

    # Inputs that the rules wait for are split in the file's order, which finishes rule after rule.
    waiting = np.flatnonzero(waits & ~void)
    priority = np.concatenate([awaited[waiting], looseness[doubt]])
    return partial.take(np.concatenate([waiting, settled[doubt]])), suspects, priority


def _tried(
    interpreter: Interpreter, output: _Output, conclusion: int, suspects: Array
) -> tuple[Array, Array]:
    """The suspects that are mistakes, and those that are near misses, the nearest first."""
    if not len(suspects):
        return suspects, suspects
    for one, other in opposites(interpreter.program):
        suspects[:, other] &= ~suspects[:, one]
    answers, outputs = interpreter.answers(suspects)[:, conclusion], output.at(suspects)
    room = np.minimum(outputs - _FLOORS[answers], _CEILINGS[answers] - outputs)
    rows = np.flatnonzero(room < _NEAR)
    if len(rows):
        rows = rows[~interpreter.contradictions(suspects[rows])[0]]
    rows = rows[room[rows].argsort(kind="stable")]
    wrong = PAPER.read(outputs[rows]) != answers[rows]
    return suspects[rows[wrong]], suspects[rows[~wrong]]


def _split(program: Program, partial: Partial, priority: Array) -> Partial:
    """Each row twice: with its foremost open input off, and with it on."""
    rows = np.arange(len(priority))
    chosen = np.where(partial.open, priority, -1).argmax(axis=1)
    surely, maybe = (side.repeat(2, axis=0) for side in partial)
    maybe[2 * rows, chosen], surely[2 * rows + 1, chosen] = False, True
    for one, other in opposites(program):
        maybe[:, one] &= ~surely[:, other]
        maybe[:, other] &= ~surely[:, one]
    return Partial(surely, maybe)


def _next_batch(waiting: list[Partial]) -> Partial:
    """The newest rows. Going deep first keeps few waiting, and soon reaches whole situations."""
    parts = [waiting.pop()]
    while waiting and sum(len(part.surely) for part in parts) < _AT_ONCE:
        parts.append(waiting.pop())
    joined = Partial(*map(np.concatenate, zip(*parts, strict=True)))
    if len(joined.surely) > _AT_ONCE:
        waiting.append(joined.take(slice(_AT_ONCE, None)))
    return joined.take(slice(_AT_ONCE))
