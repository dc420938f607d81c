"""Finding a list of rules that gives the same answers as a table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logic.answers import Array

_CAREFUL_WORK = 30_000_000
"""How many table entries are looked at in choosing rules one by one, which gives short lists."""
_LEAST_WORK = 2000
"""Looking at a feature costs as much as this many entries, however few it has."""


class Condition(NamedTuple):
    """That a feature is at least, or else at most, some value."""

    feature: str
    at_least: bool
    value: float

    def holds(self, features: dict[str, Array]) -> Array:
        values = features[self.feature]
        return values >= self.value if self.at_least else values <= self.value


Rule = tuple[list[Condition], int]
"""Conditions that must all hold, and the code of the answer that they give."""


def decision_list(features: dict[str, Array], said: Array) -> list[Rule]:
    """Rules that carve out every answer but the commonest, which is left for last.

    Each rule takes several passes over the table. Answers with no short description would need
    thousands, so after the broadest rules a decision tree describes all that is left at once.
    """
    commonest, rules, work = int(np.bincount(said).argmax()), [], 0
    while (said != commonest).any():
        if work > _CAREFUL_WORK:
            rules += [rule for rule in _tree_rules(features, said) if rule[1] != commonest]
            break
        answer = int(said[said != commonest].min())
        conditions, covered = [], np.ones(len(said), bool)
        while (said[covered] != answer).any():
            rest = {name: values[covered] for name, values in features.items()}
            conditions.append(_best_condition(rest, said[covered] == answer))
            work += len(features) * max(int(covered.sum()), _LEAST_WORK)
            covered &= conditions[-1].holds(features)
        rules.append((_tightest(conditions), answer))
        features, said = {name: v[~covered] for name, v in features.items()}, said[~covered]
    return [*rules, ([], commonest)]


def _tightest(conditions: list[Condition]) -> list[Condition]:
    """Without those that a later one, on the same side of the same feature, makes needless."""
    return list({condition[:2]: condition for condition in conditions}.values())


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


def _tree_rules(features: dict[str, Array], said: Array) -> Iterator[Rule]:
    """A rule for each leaf of a tree that fits the table exactly. No two of them overlap."""
    from sklearn.tree import DecisionTreeClassifier  # Slow to import, and seldom needed.

    names = list(features)
    # The tree is given each value's rank, so that its single precision cannot merge two values.
    values, ranks = zip(
        *(np.unique(features[name], return_inverse=True) for name in names), strict=True
    )
    fitted = DecisionTreeClassifier(random_state=0).fit(np.column_stack(ranks), said)
    tree = fitted.tree_
    answers = fitted.classes_[tree.value[:, 0].argmax(axis=1)]
    waiting: list[tuple[int, list[Condition]]] = [(0, [])]
    while waiting:
        node, conditions = waiting.pop()
        if tree.children_left[node] < 0:
            yield _tightest(conditions), int(answers[node])
            continue
        feature, rank = tree.feature[node], int(tree.threshold[node])
        below = Condition(names[feature], False, values[feature][rank])
        above = Condition(names[feature], True, values[feature][rank + 1])
        waiting.append((tree.children_right[node], [*conditions, above]))
        waiting.append((tree.children_left[node], [*conditions, below]))
