"""Reading a network back as a short list of rules, from its behaviour alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.decision_list import Condition, decision_list
from learners.trained import TrainedClass
from logic.answers import WORDS, Array
from logic.errors import whole
from logic.transcript import distinct_rows

MOST_DEPARTURES = 200
_GAP = "at_least - seen"


@dataclass(frozen=True)
class Explanation:
    """The first of `rules` that applies gives the child's answer, on every one of its situations.

    `departures` lists the simplest of the `wrong` situations in which that answer is incorrect.
    """

    child: int
    situations: int
    rules: list[str]
    wrong: int
    departures: list[dict[str, Any]]

    def __repr__(self) -> str:
        sizes = f"rules={len(self.rules)}, situations={self.situations}, wrong={self.wrong}"
        return f"<Explanation of child {self.child}: {sizes}>"


def explain_child(trained: TrainedClass, child: int) -> Explanation:
    seat = whole("child", child, 1, trained.puzzle.children) - 1
    inputs, correct = trained.mapping.syllabi(trained.puzzle)[seat].everything()
    pupils = trained.mapping.pupils(trained.learners)
    said = trained.thresholds.read(pupils.predict(np.full(len(inputs), seat), inputs))[:, 0]
    labels = trained.mapping.ledger.labels(trained.puzzle, seat)
    rules = [
        f"{' and '.join(map(_in_words, conditions)) or 'otherwise'}: {WORDS[answer]}"
        for conditions, answer in decision_list(features_of(labels, inputs, said), said)
    ]
    wrong = np.flatnonzero(said != correct[:, 0])
    departures = [
        {
            "inputs": dict(zip(labels, inputs[row].tolist(), strict=True)),
            "said": WORDS[said[row]],
            "required": WORDS[correct[row, 0]],
        }
        for row in wrong[:MOST_DEPARTURES]
    ]
    return Explanation(child, len(inputs), rules, len(wrong), departures)


def features_of(labels: list[str], inputs: Array, said: Array) -> dict[str, Array]:
    """Counts and their comparison; and who is muddy only if the answers depend on it."""
    given = dict(zip(labels, inputs.T, strict=True))
    foreheads = {name: given.pop(name) for name in labels if name.endswith(" muddy")}
    if foreheads or "at_least" in given:
        given.setdefault("seen", sum(foreheads.values(), np.zeros(len(inputs))))
    if "at_least" in given:
        given = {
            "claim": given.get("claim", said * 0),
            _GAP: given["at_least"] - given["seen"],
        } | given
    if foreheads:
        first, kind = distinct_rows(np.column_stack(list(given.values())))
        if (said != said[first][kind]).any():
            return given | foreheads
    return given


def _in_words(condition: Condition) -> str:
    feature, at_least, value = condition
    if feature == "claim":
        return "a claim was heard" if at_least else "no claim was heard"
    if feature.endswith(" muddy"):
        return f"child {feature.split()[0]} is {'muddy' if at_least else 'clean'}"
    if feature != _GAP:
        return f"{feature} {'>=' if at_least else '<='} {value:g}"
    if value == (1 if at_least else -1):
        return f"at_least {'>' if at_least else '<'} seen"
    offset = f" {'-' if value < 0 else '+'} {abs(value):g}" if value else ""
    return f"at_least {'>=' if at_least else '<='} seen{offset}"
