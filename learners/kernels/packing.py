"""Laying one network and its rows out for training, with rows side by side in lanes.

A block holds one row in each lane: its inputs, then for each output the lowest and the highest
value that costs nothing, then its weight. The rows of a chain lie in one lane of successive blocks.
"""

from typing import NamedTuple

import numpy as np

from learners.kernels.arguments import LANE_BYTES, Chains, Rows, Weights
from learners.kernels.lanes import lanes_in
from learners.kernels.running import inline
from logic.answers import Array


class Shape(NamedTuple):
    """How many inputs, hidden units and outputs a network has."""

    width: int
    units: int
    outputs: int


@inline
def aligned(size: int, like: Array) -> Array:
    """Zeros that start on a cache line, with room to round the size up to whole lanes."""
    room = np.zeros(size + 2 * LANE_BYTES, like.dtype)
    return room[(LANE_BYTES - np.intp(room.ctypes.data % LANE_BYTES)) // like.itemsize :]


@inline
def block_length(shape: Shape) -> int:
    """How many numbers each lane of a block holds."""
    return shape.width + 2 * shape.outputs + 1


@inline
def output_weights(shape: Shape, k: int) -> int:
    """Where the weights into output k start, among a network's flat weights."""
    return shape.units * (shape.width + 1) + k * (shape.units + 1)


@inline
def swap_weights(flat: Array, networks: Weights, net: int) -> None:
    """Exchange one network's weights with `flat`: hidden units first, then outputs, bias last."""
    first, second, bias, hidden = networks
    at = 0
    for j in range(hidden[net]):
        for i in range(first.shape[1]):
            flat[at], first[net, i, j] = first[net, i, j], flat[at]
            at += 1
    for k in range(bias.shape[1]):
        for j in range(hidden[net]):
            flat[at], second[net, k, j] = second[net, k, j], flat[at]
            at += 1
        flat[at], bias[net, k] = bias[net, k], flat[at]
        at += 1


@inline
def pack(
    rows: Rows, chains: Chains | None, net: int, shape: Shape, slack: float
) -> tuple[Array, Array, float]:
    """One network's blocks, the block at which each group of chains starts, and the total weight.

    With any `slack`, an output costs nothing within that distance of its target, below a target of
    0, or above a target of 1.
    """
    x, y, weights, starts = rows
    lanes, first, count = lanes_in(x), starts[net], starts[net + 1] - starts[net]
    places, groups = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    lane, group, blocks, mass = lanes - 1, -1, 0, 0.0
    for row in range(count):
        link = 0 if chains is None else chains.links[first + row]
        if link == 0:
            lane = (lane + 1) % lanes
            if lane == 0:
                group += 1
                groups[group] = blocks
        blocks = max(blocks, groups[group] + link + 1)
        places[row] = (groups[group] + link) * block_length(shape) * lanes + lane
        mass += weights[first + row]
    groups[group + 1] = blocks

    data = aligned(blocks * block_length(shape) * lanes, x)
    for row in range(first, first + count):
        at = places[row - first]
        for i in range(shape.width):
            data[at + i * lanes] = x[row, i]
        at += shape.width * lanes
        for k in range(y.shape[1]):
            low = -np.inf if slack and y[row, k] <= 0 else y[row, k] - slack
            high = np.inf if slack and y[row, k] >= 1 else y[row, k] + slack
            data[at + 2 * k * lanes], data[at + (2 * k + 1) * lanes] = low, high
        if chains is not None:
            # The carried output has no target, so its place keeps the input that the sum adds to.
            data[at + 2 * (shape.outputs - 1) * lanes] = x[row, shape.width - 1]
        data[at + 2 * shape.outputs * lanes] = weights[row] / mass
    return data, groups[: group + 2], mass
