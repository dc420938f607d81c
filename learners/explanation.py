"""Reading a network back as a short list of rules, from its behaviour alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learners.decision_list import Condition, decision_list
from learners.estimators import as_networks
from learners.trained import TrainedClass
from learners.units import describe_units
from logic.answers import WORDS, Array
from logic.errors import BadInput, whole
from logic.transcript import distinct_rows

MOST_DEPARTURES = 200
_BOUNDS = ("at_least", "at_most")
_HEARD = ("claim", "denial")


@dataclass(frozen=True)
class Explanation:
    """The first of `rules` that applies gives the child's answer, on every one of its situations.

    Attributes:
        situations, wrong: how many situations it has, and in how many its answer is incorrect.
        departures: the simplest of the wrong ones, each with `inputs`, `said` and `required`.
        units: what each hidden unit does, if the network is simple enough for that.

    Example:
        >>> from muddylab import explain, train
        >>> explain(train(4, seed=0)).rules
        ['a claim was heard: no', 'at_least > seen: yes', 'otherwise: unknown']
    """

    child: int
    situations: int
    rules: list[str]
    wrong: int
    departures: list[dict[str, Any]]
    units: list[str]

    def __repr__(self) -> str:
        sizes = f"rules={len(self.rules)}, situations={self.situations}, wrong={self.wrong}"
        return f"<Explanation of child {self.child}: {sizes}>"


def explain_child(trained: TrainedClass, child: int) -> Explanation:
    seat = whole("child", child, 1, trained.puzzle.children) - 1
    if not trained.puzzle.asked[seat]:
        asked = np.flatnonzero(trained.puzzle.asked)[0] + 1
        raise BadInput(
            f"Child {child} is never asked anything, so it has learned nothing to explain. "
            f"Choose one that is asked, such as child {asked}."
        )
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
    units = []
    if (networks := as_networks(pupils)) is not None:
        units = describe_units(networks.layers(seat), labels, inputs)
    return Explanation(child, len(inputs), rules, len(wrong), departures, units)


def features_of(labels: list[str], inputs: Array, said: Array) -> dict[str, Array]:
    """Counts and their comparison; and who is muddy only if the answers depend on it."""
    given = dict(zip(labels, inputs.T, strict=True))
    foreheads = {name: given.pop(name) for name in labels if name.endswith(" muddy")}
    if foreheads:
        given.setdefault("seen", np.sum(list(foreheads.values()), axis=0))
    # Among equally good conditions the first is chosen, so the most telling features lead.
    heard = {name: given[name] for name in _HEARD if name in given}
    gaps = {
        f"{bound} - seen": given[bound] - given["seen"]
        for bound in _BOUNDS
        if {bound, "seen"} <= given.keys()
    }
    given = heard | gaps | given
    if foreheads:
        first, kind = distinct_rows(np.column_stack(list(given.values())))
        if (said != said[first][kind]).any():
            return given | foreheads
    return given


def _in_words(condition: Condition) -> str:
    feature, at_least, value = condition
    if feature in _HEARD:
        return f"{'a' if at_least else 'no'} {feature} was heard"
    if feature.endswith(" muddy"):
        return f"child {feature.split()[0]} is {'muddy' if at_least else 'clean'}"
    bound, sign = feature.removesuffix(" - seen"), ">" if at_least else "<"
    if bound == feature:
        return f"{feature} {sign}= {value:g}"
    if value == (1 if at_least else -1):
        return f"{bound} {sign} seen"
    offset = f" {'-' if value < 0 else '+'} {abs(value):g}" if value else ""
    return f"{bound} {sign}= seen{offset}"
