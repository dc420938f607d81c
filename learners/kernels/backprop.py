"""Full-batch Adam on scikit-learn's loss, by back-propagation, also through chains of rows.

The loss is (sum of w (output - target)^2 / 2 + alpha |W|^2 / 2) / sum of w, averaged over the
outputs that have targets, with biases unpenalised. A network's result depends on nothing but its
own start and its own rows. Numba drops each `if chains is not None` where there are no chains.
"""

from typing import Any, NamedTuple

import numpy as np

from learners.kernels.arguments import Chains, Descent, Rows, Weights
from learners.kernels.lanes import (
    lanes_in,
    larger,
    load,
    repeat,
    root,
    smaller,
    store,
    tanh,
    total,
)
from learners.kernels.packing import (
    Shape,
    aligned,
    block_length,
    output_weights,
    pack,
    swap_weights,
)
from learners.kernels.running import inline, kernel
from logic.answers import Array

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


class _Bench(NamedTuple):
    """What the passes of one network work on. All but `w` hold a number for each lane.

    Attributes:
        data: its blocks of rows.
        w: its flat weights.
        active: its hidden units' activations, for each link of a chain.
        errors: the slope of the loss at each output, and then the loss itself.
        sums: the gradient.
    """

    shape: Shape
    data: Array
    w: Array
    active: Array
    errors: Array
    sums: Array


@kernel
def descend(
    networks: Weights, rows: Rows, chains: Chains | None, descent: Descent, losses: Array
) -> None:
    """Train each network in place on its own rows, in the precision of their inputs.

    `losses` receives each one's loss before its last step.
    """
    x = rows.inputs
    lanes = lanes_in(x)
    for net in range(len(losses)):
        shape = Shape(x.shape[1], networks.hidden[net], networks.bias.shape[1])
        data, groups, mass = pack(rows, chains, net, shape, descent.slack)
        size, longest = output_weights(shape, shape.outputs), 1
        for group in range(len(groups) - 1):
            longest = max(longest, groups[group + 1] - groups[group])
        w, gradient, decay = aligned(size, x), aligned(size, x), aligned(size, x)
        mean, spread = aligned(size, x), aligned(size, x)
        active, sums = aligned(longest * shape.units * lanes, x), aligned(size * lanes, x)
        errors = aligned((shape.outputs + 1) * lanes, x)
        bench = _Bench(shape, data, w, active, errors, sums)
        swap_weights(w, networks, net)
        for at in range(size):
            decay[at] = 0.0 if _is_bias(shape, at) else descent.alpha / mass

        power_1 = power_2 = 1.0
        for epoch in range(descent.epochs):
            store(errors, shape.outputs * lanes, 0.0)
            for group in range(len(groups) - 1):
                if chains is None:
                    _activate(bench, group, 0)
                    _compare(bench, group, 0, shape.outputs)
                    _blame(bench, group, 0)
                else:
                    _through_chains(bench, groups[group], groups[group + 1], chains.paces[net])
            for at in range(size):
                gradient[at] = total(load(sums, at * lanes))
                store(sums, at * lanes, 0.0)
            if epoch == descent.epochs - 1:
                losses[net] = total(load(errors, shape.outputs * lanes)) / rows.targets.shape[1] / 2
                for at in range(size):
                    losses[net] += decay[at] * w[at] * w[at] / 2
            power_1, power_2 = power_1 * BETA_1, power_2 * BETA_2
            step = descent.rate * np.sqrt(1 - power_2) / (1 - power_1)
            if chains is not None:
                # A step's effect adds up along a chain, so only ever smaller steps can settle.
                step *= (1 + np.cos(np.pi * epoch / descent.epochs)) / 2
            for at in range(0, size, lanes):
                slope = load(gradient, at) + load(decay, at) * load(w, at)
                m = BETA_1 * load(mean, at) + (1 - BETA_1) * slope
                v = BETA_2 * load(spread, at) + (1 - BETA_2) * slope * slope
                store(mean, at, m)
                store(spread, at, v)
                store(w, at, load(w, at) - step * m / (root(v) + EPSILON))
        swap_weights(w, networks, net)


@inline
def _is_bias(shape: Shape, at: int) -> bool:
    top = output_weights(shape, 0)
    if at < top:
        return (at + 1) % (shape.width + 1) == 0
    return (at - top + 1) % (shape.units + 1) == 0


@inline
def _through_chains(bench: _Bench, start: int, stop: int, pace: float) -> None:
    """Run forward down one group of chains with the carried sum, and back up with its slope."""
    shape, data = bench.shape, bench.data
    lanes, last = lanes_in(data), shape.outputs - 1
    carried = slope = load(bench.w, 0) * 0.0
    for block in range(start, stop):
        last_input = (block * block_length(shape) + shape.width - 1) * lanes
        store(data, last_input, load(data, last_input + (1 + 2 * last) * lanes) + carried)
        _activate(bench, block, block - start)
        carried += pace * _output(bench, block - start, last)
    for block in range(stop - 1, start - 1, -1):
        _compare(bench, block, block - start, last)
        _set_error(bench, last, pace * slope)
        slope += _blame(bench, block, block - start)


@inline
def _activate(bench: _Bench, block: int, link: int) -> None:
    """Work out the hidden units for one block."""
    (width, units, _), data, w, active, _, _ = bench
    lanes = lanes_in(data)
    inputs, here = block * block_length(bench.shape) * lanes, link * units * lanes
    for j in range(units):
        drive = repeat(w, j * (width + 1) + width)
        for i in range(width):
            drive += repeat(w, j * (width + 1) + i) * load(data, inputs + i * lanes)
        store(active, here + j * lanes, drive)
    for j in range(units):
        store(active, here + j * lanes, tanh(load(active, here + j * lanes)))


@inline
def _output(bench: _Bench, link: int, k: int) -> Any:
    lanes, units = lanes_in(bench.data), bench.shape.units
    at = output_weights(bench.shape, k)
    output = repeat(bench.w, at + units)
    for j in range(units):
        output += repeat(bench.w, at + j) * load(bench.active, (link * units + j) * lanes)
    return output


@inline
def _compare(bench: _Bench, block: int, link: int, answers: int) -> None:
    """Set the errors of the first `answers` outputs from their targets, and add to the loss."""
    (width, _, outputs), data, _, _, errors, _ = bench
    lanes = lanes_in(data)
    targets = (block * block_length(bench.shape) + width) * lanes
    for k in range(answers):
        output, target = _output(bench, link, k), targets + 2 * k * lanes
        miss = output - smaller(larger(output, load(data, target)), load(data, target + lanes))
        error = miss * load(data, targets + 2 * outputs * lanes)
        _set_error(bench, k, error)
        _add(errors, outputs * lanes, error * miss)


@inline
def _set_error(bench: _Bench, k: int, error: Any) -> None:
    """Note the slope of the loss at output k, which is also the slope at that output's bias."""
    lanes = lanes_in(bench.data)
    store(bench.errors, k * lanes, error)
    _add(bench.sums, (output_weights(bench.shape, k) + bench.shape.units) * lanes, error)


@inline
def _blame(bench: _Bench, block: int, link: int) -> Any:
    """Pass the errors back, adding to the gradient. Returns the slope at the last input."""
    (width, units, outputs), data, w, active, errors, sums = bench
    lanes = lanes_in(data)
    inputs, slope = block * block_length(bench.shape) * lanes, load(errors, 0) * 0.0
    for j in range(units):
        activation = load(active, (link * units + j) * lanes)
        blame = activation * 0.0
        for k in range(outputs):
            at, error = output_weights(bench.shape, k) + j, load(errors, k * lanes)
            blame += error * repeat(w, at)
            _add(sums, at * lanes, error * activation)
        blame *= 1.0 - activation * activation
        at = j * (width + 1)
        for i in range(width):
            _add(sums, (at + i) * lanes, blame * load(data, inputs + i * lanes))
        _add(sums, (at + width) * lanes, blame)
        slope += blame * repeat(w, at + width - 1)
    return slope


@inline
def _add(array: Array, at: int, lanes: Any) -> None:
    store(array, at, load(array, at) + lanes)
