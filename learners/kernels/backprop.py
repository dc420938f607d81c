"""Full-batch Adam on scikit-learn's loss, with a network's lessons side by side in lanes.

The loss is (sum of w (output - target)^2 / 2 + alpha |W|^2 / 2) / sum of w, averaged over the
outputs, with biases unpenalised. A network's result depends on nothing but its own start and its
own lessons.
"""

from typing import Any

import numpy as np

from learners.kernels.arguments import Descent, Rows, Weights
from learners.kernels.lanes import (
    LANE_BYTES,
    larger,
    load,
    repeat,
    root,
    smaller,
    store,
    tanh,
    total,
)
from learners.kernels.running import inline, kernel
from logic.answers import Array

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


@kernel
def _aligned(size: int, like: Array) -> Array:
    """Zeros that start on a cache line, with room to round the size up to whole lanes."""
    room = np.zeros(size + 2 * LANE_BYTES, like.dtype)
    return room[(LANE_BYTES - np.intp(room.ctypes.data % LANE_BYTES)) // like.itemsize :]


@inline
def _swap(flat: Array, first: Array, second: Array, bias: Array, hidden: int) -> None:
    """Exchange one network's weights with `flat`: hidden units first, then outputs, bias last."""
    at = 0
    for j in range(hidden):
        for i in range(len(first)):
            flat[at], first[i, j] = first[i, j], flat[at]
            at += 1
    for k in range(len(bias)):
        for j in range(hidden):
            flat[at], second[k, j] = second[k, j], flat[at]
            at += 1
        flat[at], bias[k] = bias[k], flat[at]
        at += 1


@kernel
def descend(networks: Weights, rows: Rows, descent: Descent, losses: Array) -> None:
    """Train network n in place on its own rows, in the precision of their inputs.

    `losses[n]` receives the loss before the last step. With any `slack`, an output costs nothing
    within that distance of its target, below a target of 0, or above a target of 1.
    """
    first, second, bias, hidden = networks
    x, y, weights, starts = rows
    epochs, rate, alpha, slack = descent
    lanes = LANE_BYTES // x.itemsize
    width, outputs = x.shape[1], y.shape[1]
    stride = (width + 2 * outputs + 1) * lanes  # A block of lessons: inputs, target ranges, weight.
    for net in range(len(first)):
        units, lessons = hidden[net], starts[net + 1] - starts[net]
        top = units * (width + 1)
        size = top + outputs * (units + 1)
        blocks = (lessons + lanes - 1) // lanes
        mass = 0.0
        for row in range(starts[net], starts[net + 1]):
            mass += weights[row]
        data = _aligned(blocks * stride, x)
        for lesson in range(lessons):
            row, at = starts[net] + lesson, lesson // lanes * stride + lesson % lanes
            for i in range(width):
                data[at + i * lanes] = x[row, i]
            for k in range(outputs):
                low = -np.inf if slack and y[row, k] <= 0 else y[row, k] - slack
                high = np.inf if slack and y[row, k] >= 1 else y[row, k] + slack
                data[at + (width + 2 * k) * lanes], data[at + (width + 2 * k + 1) * lanes] = (
                    low,
                    high,
                )
            data[at + (width + 2 * outputs) * lanes] = weights[row] / mass

        w, gradient, decay = _aligned(size, x), _aligned(size, x), _aligned(size, x)
        mean, spread = _aligned(size, x), _aligned(size, x)
        sums, active = _aligned(size * lanes, x), _aligned(units * lanes, x)
        errors = _aligned((outputs + 1) * lanes, x)
        _swap(w, first[net], second[net], bias[net], units)
        for at in range(size):
            is_bias = (at + 1) % (width + 1) == 0 if at < top else (at - top + 1) % (units + 1) == 0
            decay[at] = 0.0 if is_bias else alpha / mass

        power_1 = power_2 = 1.0
        for epoch in range(epochs):
            store(errors, outputs * lanes, 0.0)
            for block in range(blocks):
                _accumulate(data, block * stride, w, sums, active, errors, width, units, outputs)
            for at in range(size):
                gradient[at] = total(load(sums, at * lanes))
                store(sums, at * lanes, 0.0)
            if epoch == epochs - 1:
                losses[net] = total(load(errors, outputs * lanes)) / outputs / 2
                for at in range(size):
                    losses[net] += decay[at] * w[at] * w[at] / 2
            power_1, power_2 = power_1 * BETA_1, power_2 * BETA_2
            step = rate * np.sqrt(1 - power_2) / (1 - power_1)
            for at in range(0, size, lanes):
                slope = load(gradient, at) + load(decay, at) * load(w, at)
                m = BETA_1 * load(mean, at) + (1 - BETA_1) * slope
                v = BETA_2 * load(spread, at) + (1 - BETA_2) * slope * slope
                store(mean, at, m)
                store(spread, at, v)
                store(w, at, load(w, at) - step * m / (root(v) + EPSILON))
        _swap(w, first[net], second[net], bias[net], units)


@inline
def _accumulate(
    data: Array,
    start: int,
    w: Array,
    sums: Array,
    active: Array,
    errors: Array,
    width: int,
    units: int,
    outputs: int,
) -> Any:
    """Add one block of lessons to the gradient's `sums`, and its loss to the last of `errors`."""
    lanes, top = LANE_BYTES // data.itemsize, units * (width + 1)
    for j in range(units):
        drive = repeat(w, j * (width + 1) + width)
        for i in range(width):
            drive += repeat(w, j * (width + 1) + i) * load(data, start + i * lanes)
        store(active, j * lanes, drive)
    for j in range(units):
        store(active, j * lanes, tanh(load(active, j * lanes)))
    for k in range(outputs):
        at = top + k * (units + 1)
        output, target = repeat(w, at + units), start + (width + 2 * k) * lanes
        for j in range(units):
            output += repeat(w, at + j) * load(active, j * lanes)
        miss = output - smaller(larger(output, load(data, target)), load(data, target + lanes))
        error = miss * load(data, start + (width + 2 * outputs) * lanes)
        store(errors, k * lanes, error)
        _add(errors, outputs * lanes, error * miss)
        _add(sums, (at + units) * lanes, error)
    for j in range(units):
        activation = load(active, j * lanes)
        blame = activation * 0.0
        for k in range(outputs):
            at, error = top + k * (units + 1) + j, load(errors, k * lanes)
            blame += error * repeat(w, at)
            _add(sums, at * lanes, error * activation)
        blame *= 1.0 - activation * activation
        at = j * (width + 1) * lanes
        for i in range(width):
            _add(sums, at + i * lanes, blame * load(data, start + i * lanes))
        _add(sums, at + width * lanes, blame)


@inline
def _add(array: Array, at: int, lanes: Any) -> None:
    store(array, at, load(array, at) + lanes)
