"""Playing whole games through networks that carry a memory."""

import numpy as np

from learners.kernels.arguments import Weights
from learners.kernels.forward import output_of
from learners.kernels.running import kernel
from logic.answers import Array


@kernel
def replay(networks: Weights, nets: Array, games: Array, answers: Array, memories: Array) -> None:
    """Write the answer and the memory that network `nets[row]` has at the end of each row's game.

    A row of `games` is the number of muddy children seen, how many broadcasts came without a yes,
    and how many then came with one. The network is given the first, whether the latest broadcast
    had a yes, and its memory. A row that goes on from the one before is not played from the start.
    """
    x = np.zeros((1, 3))
    net, quiet, loud = -1, 0, 0
    for row in range(len(games)):
        seen, all_quiet, all_loud = games[row, 0], games[row, 1], games[row, 2]
        goes_on = (quiet == all_quiet and loud <= all_loud) if loud else quiet <= all_quiet
        if not (nets[row] == net and seen == x[0, 0] and goes_on):
            net, quiet, loud = nets[row], 0, 0
            x[0, 0], x[0, 1], x[0, 2] = seen, 0.0, 0.0
        while quiet + loud < all_quiet + all_loud:
            if quiet < all_quiet:
                quiet += 1
            else:
                loud, x[0, 1] = loud + 1, 1.0
            x[0, 2] += output_of(networks, net, x, 0, 1)
        answers[row], memories[row] = output_of(networks, net, x, 0, 0), x[0, 2]
