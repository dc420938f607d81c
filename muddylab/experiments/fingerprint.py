"""Telling whether two requests are the same experiment."""

import hashlib
import json
import secrets
from functools import partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from environment.settings import Settings


def fingerprint(settings: Settings) -> dict[str, Any]:
    """The settings by what they mean: a file by its contents, an object by its code and state."""
    puzzle = settings.puzzle
    meaning = settings.given | {
        "children": puzzle.children,
        "sight": puzzle.sees,
        "announce": str(puzzle.announcement),
        "turns": puzzle.turns,
        "temperament": settings.temperaments,
        "trained": settings.saved and (settings.saved.mapping.name, settings.saved.learners),
        "rules": settings.program and [settings.program.text],
    }
    return {name: _digest(value) for name, value in meaning.items() if value is not None}


def _digest(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value.strip().lower() if isinstance(value, str) else value
    try:
        text = json.dumps(value, default=_describe, skipkeys=True)
    except (ValueError, RecursionError):
        return secrets.token_hex()  # What refers to itself cannot be compared, so never matches.
    return text if len(text) <= 64 else hashlib.sha256(text.encode()).hexdigest()


def _describe(thing: Any) -> Any:
    if isinstance(thing, np.ndarray | np.generic):
        return hashlib.sha256(thing.tobytes()).hexdigest()
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, CodeType):
        return [thing.co_code.hex(), thing.co_names, thing.co_consts]
    if isinstance(thing, FunctionType):
        cells = zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True)
        closed = [cell.cell_contents for name, cell in cells if name != "__class__"]
        return [thing.__code__, thing.__defaults__, closed]
    if isinstance(thing, type):
        scripted = thing.__module__ == "__main__" or "<locals>" in thing.__qualname__
        own = {name: part for name, part in vars(thing).items() if not name.startswith("_")}
        return [thing.__qualname__, own if scripted else None]
    return [type(thing), getattr(thing, "__dict__", None)]
