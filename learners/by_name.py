"""Learners written as text, such as "Ridge(alpha=0.1)". The text is read, and never run."""

import ast
import inspect
from difflib import get_close_matches
from functools import cache
from typing import Any

from learners.estimators import not_a_regressor
from logic.errors import BadInput, UnknownName

MAX_LENGTH = 1000
MAX_WHOLE = 1_000_000
"""The largest whole number in a parameter, apart from a seed."""
MAX_UNITS = 2000
"""The most hidden units in all of a network's layers."""
_EXAMPLE = "Write it like Ridge, or MLPRegressor(activation='relu', hidden_layer_sizes=(8, 8))."


def learner_from_text(text: str) -> Any:
    """The unfitted scikit-learn regressor that some text names.

    Args:
        text: a regressor's name in any letter case, perhaps with named parameters in brackets.
            Their values must be literals: numbers, quoted strings, True, False, None, tuples,
            lists or dictionaries.

    Example:
        >>> learner_from_text("DecisionTreeRegressor(max_depth=3)")
        DecisionTreeRegressor(max_depth=3)
    """
    name, keywords = _parsed(text)
    kind = _regressor(name)
    accepted = inspect.signature(kind).parameters
    given: dict[str, Any] = {}
    for keyword in keywords:
        parameter = str(keyword.arg)
        if parameter not in accepted:
            hint = _suggestion(parameter, list(accepted)) or f"It has {', '.join(accepted)}."
            raise UnknownName(f"learner: {kind.__name__} has no parameter {parameter!r}. {hint}")
        if parameter in given:
            raise BadInput(f"learner: {parameter} is given twice.")
        given[parameter] = _literal(parameter, keyword.value)
    for parameter, about in accepted.items():
        if about.default is about.empty and parameter not in given:
            raise BadInput(
                f"learner: {kind.__name__} needs {parameter}, which cannot be written as text. "
                "Build it in Python, and pass it as learner."
            )
    learner = kind(**given)
    try:
        learner._validate_params()  # As `fit` will, but before any work has begun.
    except ValueError as error:
        raise BadInput(f"learner: {error}") from None
    return learner


def _parsed(text: str) -> tuple[str, list[ast.keyword]]:
    if len(text) > MAX_LENGTH:
        raise BadInput(f"learner is too long: at most {MAX_LENGTH:,} characters.")
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    match tree:
        case ast.Name(name):
            return name, []
        case ast.Call(ast.Name(name), [], keywords) if all(one.arg for one in keywords):
            return name, keywords
        case ast.Call(ast.Name(name)):
            raise BadInput(f"learner: give each of {name}'s parameters by name. {_EXAMPLE}")
    raise BadInput(f"learner: cannot read {text!r}. {_EXAMPLE}")


@cache
def _estimators(kind: str) -> dict[str, type]:
    from sklearn.utils import all_estimators

    return dict(all_estimators(kind))


def _regressor(name: str) -> type:
    regressors = _estimators("regressor")
    for known, kind in regressors.items():
        if known.lower() == name.lower():
            return kind
    for known in _estimators("classifier"):
        if known.lower() == name.lower():
            twin = known.replace("Classifier", "Regressor")
            raise not_a_regressor(known, "classifier", twin if twin in regressors else "Ridge")
    hint = _suggestion(name, list(regressors)) or (
        "Use the name of a scikit-learn regressor, such as MLPRegressor, Ridge or "
        "DecisionTreeRegressor."
    )
    raise UnknownName(f"Unknown learner {name!r}. {hint}")


def _suggestion(name: str, known: list[str]) -> str:
    by_lower_case = {one.lower(): one for one in known}
    near = [one for one in by_lower_case if one.startswith(name.lower())]
    near += get_close_matches(name.lower(), by_lower_case, n=1)
    return f"Did you mean {by_lower_case[near[0]]!r}?" if near else ""


def _literal(parameter: str, node: ast.expr) -> Any:
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        hint = "Build anything else in Python, and pass it as learner."
        if isinstance(node, ast.Name):
            hint = f"For text, write {parameter}='{node.id}'."
        raise BadInput(
            f"learner: {parameter} must be a number, quoted text, True, False, None or a list of "
            f"them. {hint}"
        ) from None
    constants = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    size = sum(constant for constant in constants if isinstance(constant, int))
    most = MAX_UNITS if parameter == "hidden_layer_sizes" else MAX_WHOLE
    if size > most and parameter != "random_state":
        raise BadInput(f"learner: {parameter} is too large: at most {most:,}.")
    return value
