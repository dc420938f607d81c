"""Garcez and Zaverucha's C-IL2P translation: one hidden unit for each rule."""

from collections import Counter
from math import log

import numpy as np

from learners.regressors import Layers, as_regressor
from logic.answers import Array
from logic.errors import BadInput
from logic.programs.interpreter import Engine
from logic.programs.program import Program

MAX_WEIGHTS = 20_000_000
_ROUNDING = 1e-12
"""Of the weights' size: more than floating point can move an output."""


class CompiledProgram(Engine):
    """A program as an `MLPRegressor`, run again and again until nothing changes.

    `learner` takes +1 or -1 for each signal in `inputs`, and has an output for each of `outputs`,
    read by its sign. It may go on learning, and what it has become is what answers.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        heads = list(dict.fromkeys((rule.head.signal, rule.next) for rule in program.rules))
        size = len(program.rules) * (len(program.signals) + len(heads))
        if size > MAX_WEIGHTS:
            raise BadInput(
                f"{program.source} would compile to {size:,} weights; the limit is {MAX_WEIGHTS:,}."
            )
        self.inputs = [str(signal) for signal in program.signals]
        self.outputs = [f"next {signal}" if later else str(signal) for signal, later in heads]
        self._columns = np.array([program.signals[signal] for signal, _ in heads])
        self._later = np.array([later for _, later in heads])
        output = {head: index for index, head in enumerate(heads)}
        self._output_of = [output[rule.head.signal, rule.next] for rule in program.rules]
        self.layers = _translate(program, self._output_of)
        self.learner = as_regressor(self.layers)

    def settle(self, given: Array) -> Array:
        now, on = self._columns[~self._later], given.copy()
        moving = np.arange(len(given))
        for _ in range(len(now) + 1):  # No chain of rules is longer than this.
            concluded = self._fire(on[moving])[:, ~self._later] | given[moving][:, now]
            changed = (concluded != on[moving][:, now]).any(axis=1)
            on[moving[:, None], now] = concluded
            if not len(moving := moving[changed]):
                break
        return on

    def advance(self, settled: Array) -> Array:
        handed = np.zeros(settled.shape, bool)
        if self._later.any():
            handed[:, self._columns[self._later]] = self._fire(settled)[:, self._later]
        return handed

    def prove(self, layers: Layers) -> tuple[bool, Array]:
        """Whether bounds show these weights right on every situation. No mistakes are sought."""
        proved = _follows_each_rule(self.program, np.array(self._output_of), layers)
        return proved, np.zeros((0, len(self.program.inputs)), bool)

    def _fire(self, on: Array) -> Array:
        step = max(1, 2**22 // max(on.shape[1], len(self.program.rules)))
        chunks = (on[at : at + step] for at in range(0, len(on), step))
        fired = [self.learner.predict(2.0 * chunk - 1) > 0 for chunk in chunks]
        return np.concatenate(fired).reshape(len(on), -1)


def _follows_each_rule(program: Program, output_of: Array, layers: Layers) -> bool:
    """Whether, on any signals at all, each output is positive just when one of its rules fires.

    Then each pass does what the rules do, and so they settle on the same conclusions.
    """
    first, biases, second, out_biases = layers
    if len(biases) != len(program.rules):
        return False
    reach = np.abs(first).sum(axis=0)
    # Each unit's least and most drive: on any signals, when its rule fires, and when it does not.
    free = np.stack([biases - reach, biases + reach])
    firing, idle = free.copy(), free.copy()
    for unit, rule in enumerate(program.rules):
        body = {(program.signals[one.signal], -1 if one.absent else 1) for one in rule.body}
        pulls = np.array([first[column, unit] * sign for column, sign in sorted(body)])
        if len({column for column, _ in body}) == len(body):  # Or else it can never fire.
            firing[:, unit] += (pulls + np.abs(pulls)).sum(), (pulls - np.abs(pulls)).sum()
        else:
            firing[:, unit] = np.nan
        if body:
            idle[:, unit] += (np.abs(pulls) - pulls).min(), -(np.abs(pulls) + pulls).min()
        else:
            idle[:, unit] = np.nan
    units = np.arange(len(biases))
    own = second[units, output_of]
    ups, downs = np.maximum(second, 0), np.minimum(second, 0)
    free, firing, idle = np.tanh(free), np.tanh(firing), np.tanh(idle)

    least = out_biases + free[0] @ ups + free[1] @ downs
    least_if_firing = least[output_of] - (free * own).min(axis=0) + (firing * own).min(axis=0)
    most = out_biases + free[1] @ ups + free[0] @ downs
    savings = (free * own).max(axis=0) - (idle * own).max(axis=0)
    most_if_idle = most - np.bincount(output_of, savings)
    margin = _ROUNDING * (1 + (1 + reach) @ np.abs(second))
    # A case that cannot arise is not a number, and so passes both comparisons.
    fails = (least_if_firing < margin[output_of]).any() or (most_if_idle > -margin).any()
    return not fails and all(np.isfinite(part).all() for part in layers)


def _translate(program: Program, output_of: list[int]) -> Layers:
    """The weights. With k a rule's conditions and mu the rules for a head, M the largest of any:

    (M - 1) / (M + 1) < A < 1 and W >= 2 ln((1 + A) / (1 - A)) / (M (A - 1) + A + 1), for units
    tanh(x / 2). Thresholds are (1 + A)(k - 1) W / 2 and (1 + A)(1 - mu) W / 2.
    """
    bodies = [{literal[:2] for literal in rule.body} for rule in program.rules]
    mu = Counter(output_of)
    most = max(*map(len, bodies), *mu.values())
    a = most / (most + 1)
    w = 2 * log((1 + a) / (1 - a)) / (most * (a - 1) + a + 1)
    first, second = np.zeros((len(program.signals), len(bodies))), np.zeros((len(bodies), len(mu)))
    for unit, body in enumerate(bodies):
        for signal, absent in body:
            first[program.signals[signal], unit] += -w if absent else w
        second[unit, output_of[unit]] = w
    thresholds = (1 + a) * (np.array([len(body) for body in bodies]) - 1) * w / 2
    out_thresholds = (1 + a) * (1 - np.array([mu[head] for head in range(len(mu))])) * w / 2
    # scikit-learn's units are tanh(x), hence the halving. Its outputs are linear: dividing them by
    # W keeps their signs and brings them near +1 and -1, the targets of any further learning.
    return first / 2, -thresholds / 2, second / w, -out_thresholds / w
