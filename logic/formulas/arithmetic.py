"""Operations on arrays of whole numbers, which say where they fail and never wrap around."""

from typing import Any, NamedTuple

import numpy as np

from logic.answers import Array
from logic.formulas.tree import MAX_NUMBER

_OPERATIONS: dict[str, Any] = {
    **{"=": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal},
    **{">": np.greater, ">=": np.greater_equal, "+": np.add, "-": np.subtract},
    **{"*": np.multiply, "//": np.floor_divide, "%": np.mod},
    **{"min": np.minimum, "max": np.maximum, "gcd": np.gcd, "lcm": np.lcm},
}


class Calculation(NamedTuple):
    """A `result`, which means nothing where the operation `failed`, if it failed anywhere."""

    result: Array
    failed: Array | None = None
    cause: str = ""


def calculate(operator: str, left: Array, right: Array) -> Calculation:
    """Apply an operator to two arrays that broadcast together."""
    operation = _OPERATIONS[operator]
    if operator in ("//", "%") and not np.all(right):
        zero = right == 0
        return Calculation(operation(left, right + zero), zero, "division by zero")
    if operator in ("+", "-") and _largest(left) + _largest(right) > MAX_NUMBER:
        result = operation(left, right)
        return _overflowing(result, np.abs(result) > MAX_NUMBER)
    if operator in ("*", "lcm") and _largest(left) * _largest(right) > MAX_NUMBER:
        factor = left if operator == "*" else left // np.maximum(np.gcd(left, right), 1)
        too_large = np.abs(factor) > MAX_NUMBER // np.maximum(np.abs(right), 1)
        return _overflowing(operation(np.where(too_large, 0, left), right), too_large)
    return Calculation(operation(left, right))


def _largest(values: Array) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)))


def _overflowing(result: Array, too_large: Array) -> Calculation:
    return Calculation(np.where(too_large, 0, result), too_large, "overflow past 10^18")
