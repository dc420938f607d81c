"""Forward passes, in double precision, with a network's hidden units side by side in lanes."""

from typing import Any

import numpy as np

from learners.kernels.arguments import UNITS, Exam, Weights
from learners.kernels.lanes import larger, load, repeat, smaller, tanh, total
from learners.kernels.running import inline, kernel
from logic.answers import Array

_LEAF = 8
"""Rows in the smallest box."""
_DEPTH = 9
"""The most times that a run of rows is halved."""
_ROUNDING = 1e-9
"""How far inside its range a bound must lie, to allow for rounding in working it out."""


@inline
def output_of(networks: Weights, net: int, x: Array, row: int, k: int) -> Any:
    """Output k of one network, for one row of inputs."""
    first, second, bias, _ = networks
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
def forward(networks: Weights, nets: Array, x: Array, out: Array) -> None:
    """Write to each row of `out` what network `nets[row]` makes of that row of `x`."""
    for row in range(len(x)):
        for k in range(out.shape[1]):
            out[row, k] = output_of(networks, nets[row], x, row, k)


@inline
def _bounds(networks: Weights, net: int, boxes: Array, box: int, k: int) -> Any:
    """The least and the most that an output can be for inputs inside one box."""
    first, second, bias, _ = networks
    width, units = boxes.shape[2], first.shape[2]
    least = most = bias[net, k]
    for unit in range(0, units, UNITS):
        at = net * (width + 1) * units + unit
        low = high = load(first, at + width * units)
        for i in range(width):
            weight = load(first, at + i * units)
            one = weight * repeat(boxes, 2 * box * width + i)
            other = weight * repeat(boxes, (2 * box + 1) * width + i)
            low, high = low + smaller(one, other), high + larger(one, other)
        weight = load(second, (net * bias.shape[1] + k) * units + unit)
        one, other = weight * tanh(low), weight * tanh(high)
        least, most = least + total(smaller(one, other)), most + total(larger(one, other))
    return least, most


@inline
def _enclose(x: Array, start: int, stop: int, boxes: Array) -> int:
    """Fill in a binary tree of boxes round these rows, and return how many leaves it has.

    Box 1 holds all the rows, and boxes 2b and 2b + 1 hold the two halves of box b's.
    """
    leaves = 1
    while leaves * _LEAF < stop - start:
        leaves *= 2
    for leaf in range(leaves):
        top = min(start + leaf * _LEAF, stop - 1)
        for i in range(x.shape[1]):
            low = high = x[top, i]
            for row in range(top + 1, min(top + _LEAF, stop)):
                low, high = min(low, x[row, i]), max(high, x[row, i])
            boxes[leaves + leaf, 0, i], boxes[leaves + leaf, 1, i] = low, high
    for box in range(leaves - 1, 0, -1):
        for i in range(x.shape[1]):
            boxes[box, 0, i] = min(boxes[2 * box, 0, i], boxes[2 * box + 1, 0, i])
            boxes[box, 1, i] = max(boxes[2 * box, 1, i], boxes[2 * box + 1, 1, i])
    return leaves


@kernel
def worst_misses(networks: Weights, nets: Array, exam: Exam, worst: Array) -> None:
    """For each network and each correct answer, the row that it misses by most, or -1.

    A run of rows with one answer is passed whole if interval arithmetic proves the network right
    on the box that holds them. Otherwise its halves are tried, and in the end its rows.
    """
    x, answers, lowest, highest = exam
    largest, boxes = np.zeros((len(nets), 3)), np.empty((2 << _DEPTH, 2, x.shape[1]))
    # Those still in doubt on reaching each depth of the tree, by their places in `nets`.
    doubted, counts = np.empty((_DEPTH + 2, len(nets)), np.int64), np.empty(_DEPTH + 2, np.int64)
    counts[0] = len(nets)
    for place in range(len(nets)):
        doubted[0, place] = place
        for answer in range(3):
            worst[place, answer] = -1
    for k in range(answers.shape[1]):
        stop = 0
        while stop < len(x):
            start, answer = stop, answers[stop, k]
            while stop < min(start + (_LEAF << _DEPTH), len(x)) and answers[stop, k] == answer:
                stop += 1
            leaves, low, high = _enclose(x, start, stop, boxes), lowest[answer], highest[answer]
            box, depth = 1, 0
            while box:
                top = start + (box * (leaves >> depth) - leaves) * _LEAF
                # All networks take each box together, so that the processor can overlap them.
                left = 0
                for place in doubted[depth, : counts[depth] if top < stop else 0]:
                    doubted[depth + 1, left] = place
                    if stop - start > 2:  # Fewer rows are quicker to try than to bound.
                        least, most = _bounds(networks, nets[place], boxes, box, k)
                        # One that is proved right is overwritten. A branch would stall the rest.
                        left -= (low + _ROUNDING < least) & (most < high - _ROUNDING)
                    left += 1
                if left and box < leaves:
                    counts[depth + 1] = left
                    box, depth = 2 * box, depth + 1
                    continue
                for place in doubted[depth + 1, :left]:
                    for row in range(top, min(top + _LEAF, stop)):
                        output = output_of(networks, nets[place], x, row, k)
                        miss = max(low - output, output - high)
                        if not miss < largest[place, answer]:  # So written, NaN misses too.
                            largest[place, answer], worst[place, answer] = miss, row
                while box % 2:  # Up out of every box that is now finished, and on to the next.
                    box, depth = box // 2, depth - 1
                if box:
                    box += 1
