"""Which setting applies to what. Settings refuse by this table; plans and the page drop by it."""

from collections.abc import Callable, Mapping
from typing import Any

from environment.seating import mind_names

Request = Mapping[str, Any]
Objection = Callable[[Request], str | None]
"""Names what a setting does not apply to, if the request has that; and says what to do."""


def _word(value: object) -> str:
    return str(value).strip().lower()


def _puzzle_file(request: Request) -> str | None:
    if "puzzle" in request:
        return "a puzzle file, which says that itself. Edit the file instead"
    return None


def _no_network(request: Request) -> str | None:
    names = mind_names(request.get("mind"))
    if "network" in names:
        return None
    return f"the {names[0]} mind. Leave it out, or use the network mind"


def _no_rules(request: Request) -> str | None:
    names = mind_names(request.get("mind"))
    if {"network", "rules", "compiled"} & set(names):
        return None
    return f"the {names[0]} mind. Leave it out, or use the network, rules or compiled mind"


def _already_trained(request: Request) -> str | None:
    if "trained" in request:
        return "a class that is already trained. Give it to train instead"
    return None


def _other_teacher(request: Request) -> str | None:
    teacher = request.get("teacher", "random")
    if _word(teacher) == "random" or hasattr(teacher, "lessons"):
        return None
    return "this teacher, which decides its own. Leave it out, or use the random teacher"


def _rule_file(request: Request) -> str | None:
    if "rules" in request:
        return "a rule file, which gives its own. Leave it out"
    return None


def _taught_by_play(request: Request) -> str | None:
    if _word(request.get("teacher")) == "play":
        return "the play teacher, which uses no rules. Leave it out, or use the tutor"
    return None


def _own_learner(request: Request) -> str | None:
    if "learner" in request:
        return "your own learner. Size that yourself, as in MLPRegressor(hidden_layer_sizes=10)"
    return None


_TRAINING = _no_network, _already_trained

OBJECTIONS: dict[str, tuple[Objection, ...]] = {
    "children": (_puzzle_file,),
    "sight": (_puzzle_file,),
    "hearing": (),
    "announce": (_puzzle_file,),
    "turns": (),
    "puzzle": (),
    "mind": (),
    "teacher": _TRAINING,
    "lessons": (*_TRAINING, _other_teacher),
    "mapping": (*_TRAINING, _rule_file),
    "hidden": (*_TRAINING, _own_learner),
    "learner": _TRAINING,
    "thresholds": _TRAINING,
    "trained": (_no_network,),
    "rules": (_no_rules, _already_trained, _taught_by_play),
    "temperament": (),
    "slip": (),
    "listener": (),
    "loss": (),
    "misread": (),
    "channel": (),
    "child_class": (),
}
"""Every setting, with what it does not apply to."""


def why_unused(name: str, request: Request) -> str | None:
    """A sentence on why a setting would have no effect among the others; None if it applies.

    >>> why_unused("lessons", {"lessons": 20, "mind": "exact"})
    'lessons does not apply to the exact mind. Leave it out, or use the network mind.'
    """
    given = {key: value for key, value in request.items() if value is not None}
    for objection in OBJECTIONS.get(name, ()):
        if (what := objection(given)) is not None:
            return f"{name} does not apply to {what}."
    return None
