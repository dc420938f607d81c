"""Forward passes, in double precision, with a network's hidden units side by side in lanes.

`first` is (networks, inputs + 1, units), its last row the biases; `second` is (networks, outputs,
units); `bias` is (networks, outputs). `units` is padded with zeros to a multiple of `UNITS`.
"""

from typing import Any

import numpy as np

from learners.kernels.lanes import LANE_BYTES, larger, load, repeat, smaller, tanh, total
from learners.kernels.running import inline, kernel
from logic.answers import NO, NO_UP_TO, YES, YES_FROM, Array

UNITS = LANE_BYTES // 8
_RUN = 32


@inline
def _output(first: Array, second: Array, bias: Array, net: int, x: Array, row: int, k: int) -> Any:
    width, units = x.shape[1], first.shape[2]
    result = bias[net, k]
    for unit in range(0, units, UNITS):
        at = net * (width + 1) * units + unit
        drive = load(first, at + width * units)
        for i in range(width):
            drive += load(first, at + i * units) * repeat(x, row * width + i)
        result += total(tanh(drive) * load(second, (net * bias.shape[1] + k) * units + unit))
    return result


@kernel
def forward(first: Array, second: Array, bias: Array, nets: Array, x: Array, out: Array) -> None:
    """Write to each row of `out` what network `nets[row]` makes of that row of `x`."""
    for row in range(len(x)):
        for k in range(bias.shape[1]):
            out[row, k] = _output(first, second, bias, nets[row], x, row, k)


@inline
def _miss(output: float, answer: int) -> float:
    """How far an output lies outside the range that is read as this answer; negative if inside."""
    if answer == YES:
        return YES_FROM - output
    if answer == NO:
        return output - NO_UP_TO
    return max(output - YES_FROM, NO_UP_TO - output)


@inline
def _bounds(first: Array, second: Array, bias: Array, net: int, box: Array, k: int) -> Any:
    """The least and the most that an output can be for inputs from `box[0]` to `box[1]`."""
    width, units = box.shape[1], first.shape[2]
    least = most = bias[net, k]
    for unit in range(0, units, UNITS):
        at = net * (width + 1) * units + unit
        low = high = load(first, at + width * units)
        for i in range(width):
            weight = load(first, at + i * units)
            one, other = weight * repeat(box, i), weight * repeat(box, width + i)
            low, high = low + smaller(one, other), high + larger(one, other)
        weight = load(second, (net * bias.shape[1] + k) * units + unit)
        one, other = weight * tanh(low), weight * tanh(high)
        least, most = least + total(smaller(one, other)), most + total(larger(one, other))
    return least, most


@kernel
def worst_misses(
    first: Array,
    second: Array,
    bias: Array,
    nets: Array,
    x: Array,
    answers: Array,
    margin: float,
    worst: Array,
) -> None:
    """For each network and each correct answer, the row of `x` that it misses by most, or -1.

    An output misses unless it lies more than `margin` inside the range read as its answer. A run
    of rows with one answer is passed whole if interval arithmetic proves the network right on the
    box that holds them, and is otherwise tried row by row.
    """
    largest, box = np.empty((len(nets), 3)), np.empty((2, x.shape[1]))
    for place in range(len(nets)):
        for answer in range(3):
            largest[place, answer], worst[place, answer] = -margin, -1
    for k in range(bias.shape[1]):
        stop = 0
        while stop < len(x):
            start, answer = stop, answers[stop, k]
            while stop < min(start + _RUN, len(x)) and answers[stop, k] == answer:
                for i in range(x.shape[1]):
                    box[0, i] = min(box[0, i], x[stop, i]) if stop > start else x[stop, i]
                    box[1, i] = max(box[1, i], x[stop, i]) if stop > start else x[stop, i]
                stop += 1
            for place in range(len(nets)):
                if stop - start > 4:
                    least, most = _bounds(first, second, bias, nets[place], box, k)
                    if max(_miss(least, answer), _miss(most, answer)) < -margin - 1e-9:
                        continue
                for row in range(start, stop):
                    miss = _miss(_output(first, second, bias, nets[place], x, row, k), answer)
                    if not miss < largest[place, answer]:
                        largest[place, answer], worst[place, answer] = miss, row
