"""95% confidence intervals."""

import numpy as np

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
    return _student(values.mean(axis=-1), values.var(axis=-1), values.shape[-1])


def student_from_sums(total: int, squares: int, count: int) -> tuple[Batch, Batch]:
    """Student's interval for the mean of whole numbers, from their sum and sum of squares."""
    return _student(total / count, (squares * count - total**2) / count**2, count)


def _student(mean: Batch, variance: Batch, count: int) -> tuple[Batch, Batch]:
    from scipy.special import stdtrit

    reach = stdtrit(count - 1, 0.975) * np.sqrt(variance / (count - 1)) if count > 1 else np.nan
    return mean - reach, mean + reach


def rate_interval(student: tuple[Batch, Batch], rate: Batch, trials: Batch) -> tuple[Batch, Batch]:
    """For the mean of replicates' rates: `student`'s interval, but never narrower than Wilson's
    on all their `trials`, since replicates that happen to agree do not make a rate certain."""
    (low, high), (least, most) = student, wilson(rate, trials)
    return np.fmin(low, least).clip(0, 1), np.fmax(high, most).clip(0, 1)
