"""Saying in words what each hidden unit of a simple network does."""

import numpy as np

from learners.regressors import Layers
from logic.answers import Array

MOST_UNITS = 4
LARGEST_WHOLE = 9
"""A network is simple if it uses few units, whose weights are in proportions no finer than this."""


def describe_units(layers: Layers, labels: list[str], inputs: Array) -> list[str]:
    """A line for each unit in use, as it acts on these inputs; none unless it is simple."""
    weights, biases, out_weights, _ = layers
    used = np.flatnonzero(out_weights[:, 0] * weights.any(axis=0))
    if not 0 < len(used) <= MOST_UNITS:
        return []
    lines = []
    for unit in used:
        proportions = _proportions(weights[:, unit])
        if proportions is None:
            return []
        values = np.unique(inputs @ proportions)
        scale = weights[:, unit] @ proportions / (proportions @ proportions)
        shares = out_weights[unit, 0] * np.tanh(scale * values + biases[unit])
        weighs = f"Unit {unit + 1} weighs only {_sum_of(proportions, labels)}."
        lines.append(f"{weighs} {_effect(values, shares)}")
    return lines


def _proportions(weights: Array) -> Array | None:
    """The smallest whole numbers in proportion to the weights, the last of them positive."""
    shares = weights / np.abs(weights).max() * np.sign(weights[weights != 0][-1])
    for largest in range(1, LARGEST_WHOLE + 1):
        whole: Array = np.round(shares * largest)
        if np.abs(whole - shares * largest).max() < 1e-9:
            return whole
    return None


def _sum_of(proportions: Array, labels: list[str]) -> str:
    """Such as "at_least - seen". Foreheads that all weigh the same are `seen`."""
    terms = dict(zip(labels, proportions.tolist(), strict=True))
    foreheads = [label for label in labels if label.endswith(" muddy")]
    if len({terms[label] for label in foreheads}) == 1:
        terms["seen"] = terms[foreheads[0]]
        terms = {label: times for label, times in terms.items() if label not in foreheads}
    words = []
    for label, times in sorted(terms.items(), key=lambda term: term[1] < 0):
        if times:
            name = f"[{label}]" if " " in label else label
            words.append("+" if times > 0 else "-")
            words.append(name if abs(times) == 1 else f"{abs(times):g} * {name}")
    return " ".join(words).removeprefix("+ ")


def _effect(values: Array, shares: Array) -> str:
    """What a unit does to the output, from its share of it at each value of what it weighs."""
    if len(values) == 1:
        return f"That is always {values[0]:g}."
    change, steps = shares[-1] - shares[0], np.abs(np.diff(shares))
    does = f"{'raises' if change > 0 else 'lowers'} the output by {abs(change):.2f}"
    sentence = f"As that goes from {values[0]:g} to {values[-1]:g}, it {does}"
    if len(steps) == 1:
        return f"{sentence}."
    at = steps.argmax()
    return f"{sentence}, {steps[at]:.2f} of it between {values[at]:g} and {values[at + 1]:g}."
