"""What the kernels are given."""

from typing import NamedTuple

from logic.answers import Array

LANE_BYTES = 64
"""The size of the values that the kernels work on all at once. See `lanes.py`."""
UNITS = LANE_BYTES // 8
"""Hidden layers are padded to a multiple of this many units."""


class Weights(NamedTuple):
    """Stacked networks, with their hidden units padded with zeros to fill whole lanes.

    Attributes:
        first: (networks, inputs + 1, units), its last row the biases.
        second: (networks, outputs, units).
        bias: (networks, outputs).
        hidden: (networks,) how many of the units each network uses.
    """

    first: Array
    second: Array
    bias: Array
    hidden: Array


class Rows(NamedTuple):
    """Weighted rows to train on. Network n has those from `starts[n]` to `starts[n + 1]`."""

    inputs: Array
    targets: Array
    weights: Array
    starts: Array


class Descent(NamedTuple):
    """Passes over the rows, Adam's learning rate, the weight penalty, and the slack in the loss."""

    epochs: int
    rate: float
    alpha: float
    slack: float


class Exam(NamedTuple):
    """Rows of inputs, and the (rows, outputs) codes of their correct answers.

    An output is right if it lies strictly between `lowest[answer]` and `highest[answer]`.
    """

    inputs: Array
    answers: Array
    lowest: Array
    highest: Array


class Chains(NamedTuple):
    """Says that rows follow one another, as the rounds of a game do.

    A network's last output, times its pace, is added to a sum that is carried down the chain. That
    sum starts at 0, and is added to each row's last input.

    Attributes:
        links: (rows,) each row's place in its chain. 0 starts a new chain.
        paces: (networks,).
    """

    links: Array
    paces: Array
