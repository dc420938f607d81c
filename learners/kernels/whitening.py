"""Training on centred, uncorrelated inputs, and folding that change back into the weights.

Counts in a large class run to thousands and rise together, which no single learning rate suits.
Each network therefore trains on z = L^-1 (x - mean), where L L' is the covariance of its own
lessons plus a ridge. Labels play no part in this, and the finished network takes plain x.
"""

import numpy as np

from learners.kernels.running import kernel
from logic.answers import Array

RIDGE = 0.1


@kernel
def whiten(starts: Array, x: Array, z: Array, means: Array, factors: Array) -> None:
    """Fill in each network's mean and Cholesky factor, from zeros, and its rows of `z`."""
    width = x.shape[1]
    centred = np.zeros(width)
    for net in range(len(means)):
        mean, factor = means[net], factors[net]
        share = 1.0 / (starts[net + 1] - starts[net])
        for row in range(starts[net], starts[net + 1]):
            for i in range(width):
                mean[i] += share * x[row, i]
        for row in range(starts[net], starts[net + 1]):
            for i in range(width):
                centred[i] = x[row, i] - mean[i]
                for j in range(i + 1):
                    factor[i, j] += share * centred[i] * centred[j]
        for i in range(width):
            for j in range(i + 1):
                rest = factor[i, j]
                for k in range(j):
                    rest -= factor[i, k] * factor[j, k]
                factor[i, j] = rest / factor[j, j] if j < i else np.sqrt(rest + RIDGE)
        for row in range(starts[net], starts[net + 1]):
            for i in range(width):
                rest = x[row, i] - mean[i]
                for j in range(i):
                    rest -= factor[i, j] * centred[j]
                z[row, i] = centred[i] = rest / factor[i, i]


@kernel
def change_basis(first: Array, means: Array, factors: Array, to_white: bool) -> None:
    """Rewrite each network's first layer for z if `to_white`, otherwise back for x."""
    width = means.shape[1]
    for net in range(len(first)):
        w, mean, factor = first[net], means[net], factors[net]
        for unit in range(w.shape[1]):
            if to_white:
                for i in range(width):
                    w[width, unit] += w[i, unit] * mean[i]
                    w[i, unit] *= factor[i, i]
                    for j in range(i + 1, width):
                        w[i, unit] += factor[j, i] * w[j, unit]
            else:
                for i in range(width - 1, -1, -1):
                    for j in range(i + 1, width):
                        w[i, unit] -= factor[j, i] * w[j, unit]
                    w[i, unit] /= factor[i, i]
                    w[width, unit] -= w[i, unit] * mean[i]
