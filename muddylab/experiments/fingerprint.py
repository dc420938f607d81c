"""Telling whether two requests are the same experiment.

Settings and files can be compared. A user's own code cannot, since it may read anything, so it is
only named here, and its work is reused only when the user asks for that.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from agents.temperaments import TEMPERAMENTS
from environment.seating import MINDS, mind_names
from environment.settings import Settings
from learners.listeners import LISTENERS
from learners.mappings import MAPPINGS
from learners.networks import Networks
from learners.teachers import TEACHERS
from learners.trained import TrainedClass
from logic.file_puzzle import FilePuzzle
from muddylab.experiments.record import PACKAGES

REGISTRIES: dict[str, dict[str, Any]] = {
    "mind": MINDS,
    "mapping": MAPPINGS,
    "teacher": TEACHERS,
    "temperament": TEMPERAMENTS,
    "listener": LISTENERS,
}
"""Where users can add their own parts, by the setting that names them."""

LISTED_TWICE = (
    "lists one value twice, or two objects that print alike. "
    "To tell objects apart, give their class a __repr__ that shows how they differ."
)
"""The refusal of two values with the same `label`, after the setting's name."""

_LONGEST_SHOWN = 64
_CASE_MATTERS = ("learner", "announce", "puzzle", "trained", "rules")


def fingerprint(settings: Settings) -> dict[str, Any]:
    """The settings by what they mean: a file by its contents, and an object by its name."""
    puzzle = settings.puzzle
    meaning = {name: label(name, value) for name, value in settings.given.items()} | {
        "children": puzzle.children,
        "sight": _digest(puzzle.sees),
        "hearing": _digest(puzzle.hears),
        "puzzle": _digest([puzzle.text]) if isinstance(puzzle, FilePuzzle) else None,
        "announce": puzzle.announcement,
        "turns": _digest(puzzle.turns),
        "temperament": _digest(settings.temperaments),
        "trained": settings.saved and _digest(_class_contents(settings.saved)),
        "rules": settings.program and _digest([settings.program.text]),
        "registered": {name: _full_name(part) for name, part in _registered(settings)} or None,
    }
    return {name: value for name, value in meaning.items() if value is not None}


def own_code(settings: Settings) -> set[str]:
    """The settings through which a user's own code takes part, by name or as an object."""
    passed = {
        name: settings.given.get(name)
        for name in (*REGISTRIES, "learner", "channel", "child_class")
    }
    passed["temperament"] = list(settings.temperaments.values())
    found = {name for name, value in passed.items() if not _is_text(value)}
    found |= {name for name, part in _registered(settings) if not _is_built_in(part)}
    if saved := settings.saved:
        plain = isinstance(saved.learners, Networks) and _is_built_in(type(saved.mapping))
        if not plain:
            found.add("trained")
    return {name.split()[0] for name in found}


def label(setting: str, value: Any) -> Any:
    """A setting's value as tables and records show it."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, int | float) or value is None:
        return value
    if isinstance(value, str):
        if setting in ("sight", "hearing") and Path(value).suffix:
            return value
        text = " ".join(value.split())
        counting = re.fullmatch(r"(at least|at most|exactly) \w+|none", text.lower())
        return text if setting in _CASE_MATTERS and not counting else text.lower()
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, default=lambda part: label(setting, part), skipkeys=True)
    if " at 0x" in str(value) or isinstance(value, type):
        return getattr(value, "__name__", type(value).__name__)
    return " ".join(str(value).split())


def _registered(settings: Settings) -> Iterator[tuple[str, Any]]:
    """Each registered part that the settings use, as ("mind rules", RulesMind)."""
    used: dict[str, list[Any]] = {
        "mind": mind_names(settings.given.get("mind")),
        "listener": [settings.listener],
        "temperament": list(settings.temperaments.values()),
    }
    if settings.trains:
        used["mapping"] = [settings.given.get("mapping") or settings.chosen_mapping.name]
        used["teacher"] = [
            settings.given.get("teacher", "random" if "lessons" in settings.given else "tutor")
        ]
    for setting, values in used.items():
        for text in sorted({value.strip().lower() for value in values if isinstance(value, str)}):
            name = re.split(r"[\s:=]", text)[0] if setting == "temperament" else text
            if name in REGISTRIES[setting]:
                yield f"{setting} {name}", REGISTRIES[setting][name]


def _is_text(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    values = value if isinstance(value, list) else [value]
    return all(one is None or isinstance(one, str) for one in values)


def _is_built_in(part: Any) -> bool:
    """Whether this is one of muddylab's own classes or functions."""
    return hasattr(part, "__qualname__") and part.__module__.partition(".")[0] in PACKAGES


def _full_name(part: Any) -> str:
    return str(getattr(part, "__qualname__", type(part).__name__))


def _class_contents(trained: TrainedClass) -> list[Any]:
    weights = hashlib.sha256()
    if isinstance(trained.learners, Networks):
        for child in range(trained.puzzle.children):
            for layer in trained.learners.layers(child):
                weights.update(np.asarray(layer).tobytes())
    program = getattr(trained.mapping, "program", None)
    return [
        trained.mapping.name,
        program and program.text,
        trained.seed,
        trained.lessons,
        trained.thresholds,
        weights.hexdigest(),
    ]


def _digest(value: Any) -> str | None:
    if value is None:
        return None
    text = json.dumps(value, default=lambda part: label("", part))
    return text if len(text) <= _LONGEST_SHOWN else hashlib.sha256(text.encode()).hexdigest()
