"""Keyed random draws: each is a function of its keys, so order and chunking change nothing."""

import secrets
import zlib

import numpy as np

from logic.answers import Array, Batch
from logic.errors import whole

MAX_SEED = 2**63 - 1


def settle_seed(seed: int | str | None) -> int:
    """The seed as a plain integer, drawn afresh when absent."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole("seed", seed, 0, MAX_SEED)


def key(*parts: Batch | str) -> Array:
    """Hash seeds, labels and index arrays, broadcast together, to 64 bits (SplitMix64)."""
    state = np.zeros((), np.uint64)
    with np.errstate(over="ignore"):
        for part in parts:
            number = zlib.crc32(part.encode()) if isinstance(part, str) else part
            state = state + (np.asarray(number, np.uint64) + 1) * 0x9E3779B97F4A7C15
            state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
            state = (state ^ (state >> 27)) * 0x94D049BB133111EB
            state ^= state >> 31
    return state


def uniform(*parts: Batch | str) -> Array:
    """One draw from [0, 1) for each combination of keys."""
    return (key(*parts) >> 11) * 2.0**-53


def derive_seed(*parts: int | str) -> int:
    """A seed of its own for one part of a larger job."""
    return int(key(*parts)) >> 33


def weighted(log_weights: Array, draws: Array) -> Array:
    """Turn uniform draws into indices, each as likely as the exponential of its log weight."""
    total = np.exp(log_weights - log_weights.max()).cumsum()
    return np.asarray(np.searchsorted(total, draws * total[-1], side="right"))


def log_choices(size: int) -> Array:
    """log C(size, k) for k from 0 to size."""
    k = np.arange(1, size + 1)
    return np.concatenate([[0.0], np.log((size + 1 - k) / k).cumsum()])


def subsets(keys: Array, sizes: Array, among: int) -> Array:
    """For each key, a uniformly drawn subset of the given size, as (..., among) booleans."""
    order = key(keys[..., None], np.arange(among)).argsort(axis=-1)
    chosen = np.empty(order.shape, bool)
    np.put_along_axis(chosen, order, np.arange(among) < sizes[..., None], axis=-1)
    return chosen
