"""Reading a network back as a short list of rules, from its behaviour alone."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from learners.training import TrainedClass
from logic.answers import WORDS, Array, read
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


class Condition(NamedTuple):
    """That a feature is at least, or else at most, some value."""

    feature: str
    at_least: bool
    value: float

    def holds(self, features: dict[str, Array]) -> Array:
        values = features[self.feature]
        return values >= self.value if self.at_least else values <= self.value

    def __str__(self) -> str:
        if self.feature == "claim":
            return "a claim was heard" if self.at_least else "no claim was heard"
        if self.feature.endswith(" muddy"):
            return f"child {self.feature.split()[0]} is {'muddy' if self.at_least else 'clean'}"
        if self.feature != _GAP:
            return f"{self.feature} {'>=' if self.at_least else '<='} {self.value:g}"
        if self.value == (1 if self.at_least else -1):
            return f"at_least {'>' if self.at_least else '<'} seen"
        offset = f" {'-' if self.value < 0 else '+'} {abs(self.value):g}" if self.value else ""
        return f"at_least {'>=' if self.at_least else '<='} seen{offset}"


def explain_child(trained: TrainedClass, child: int) -> Explanation:
    seat = whole("child", child, 1, trained.puzzle.children) - 1
    inputs, correct = trained.mapping.syllabi(trained.puzzle)[seat].everything()
    said = read(trained.learners.predict(np.full(len(inputs), seat), inputs))[:, 0]
    labels = trained.mapping.labels(trained.puzzle, seat)
    rules = [
        f"{' and '.join(map(str, conditions)) or 'otherwise'}: {WORDS[answer]}"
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


def decision_list(features: dict[str, Array], said: Array) -> list[tuple[list[Condition], int]]:
    """Rules that carve out every answer but the commonest, which is left for last."""
    commonest, rules = int(np.bincount(said).argmax()), []
    while (said != commonest).any():
        answer = int(said[said != commonest].min())
        conditions, covered = [], np.ones(len(said), bool)
        while (said[covered] != answer).any():
            rest = {name: values[covered] for name, values in features.items()}
            conditions.append(_best_condition(rest, said[covered] == answer))
            covered &= conditions[-1].holds(features)
        tightest = {condition[:2]: condition for condition in conditions}
        rules.append((list(tightest.values()), answer))
        features, said = {name: v[~covered] for name, v in features.items()}, said[~covered]
    return [*rules, ([], commonest)]


def _best_condition(features: dict[str, Array], wanted: Array) -> Condition:
    """The condition that keeps many wanted rows and few others, by FOIL's gain."""
    best, most = None, -np.inf
    for name, column in features.items():
        values, kind = np.unique(column, return_inverse=True)
        for at_least, order in (True, slice(None, None, -1)), (False, slice(None)):
            kept = np.bincount(kind, wanted)[order].cumsum()[:-1]
            covered = np.bincount(kind)[order].cumsum()[:-1]
            gains = np.where(
                kept > 0, kept * np.log(kept.clip(1) / covered / wanted.mean()), -np.inf
            )
            if len(gains) and gains.max() > most:
                best, most = Condition(name, at_least, values[order][gains.argmax()]), gains.max()
    assert best is not None, "situations with different answers differ in some input"
    return best
