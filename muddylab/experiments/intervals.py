"""95% confidence intervals."""

import numpy as np
from scipy.special import stdtrit

from logic.answers import Array, Batch

Z = 1.959963984540054


def wilson(rate: Batch, trials: Batch) -> tuple[Batch, Batch]:
    """Wilson's score interval for a rate."""
    pull = Z**2 / trials
    centre, reach = rate + pull / 2, np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return np.clip(low, 0, rate), np.clip(high, rate, 1)


def student(values: Array) -> tuple[Batch, Batch]:
    """Student's interval for the mean along the last axis; NaN for fewer than two values."""
    count = values.shape[-1]
    if count < 2:
        blank = np.full(values.shape[:-1], np.nan)
        return blank, blank
    reach = stdtrit(count - 1, 0.975) * values.std(axis=-1, ddof=1) / np.sqrt(count)
    return values.mean(axis=-1) - reach, values.mean(axis=-1) + reach


def rate_interval(rates: Array, trials: Batch) -> tuple[Batch, Batch]:
    """For the mean of replicates' rates: Student's interval, but never narrower than Wilson's on
    all their `trials`, since replicates that happen to agree do not make a rate certain."""
    (low, high), (least, most) = student(rates), wilson(rates.mean(axis=-1), trials)
    return np.fmin(low, least).clip(0, 1), np.fmax(high, most).clip(0, 1)
