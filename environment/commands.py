"""Writing settings back as the command that asks for them."""

import json
import shlex
from pathlib import Path
from typing import Any

from environment.puzzle_files import EXAMPLES, load_example
from environment.settings import Settings


def play_command(settings: Settings, more: dict[str, Any]) -> str | None:
    """The `play` command with these settings and options, or None if one is a Python object."""
    words = ["muddylab", "play"]
    for name, value in (settings.given | more).items():
        repeated = name == "announce" and isinstance(value, list | tuple)
        for one in value or ["none"] if repeated else [value]:
            if (text := _as_typed(name, one, settings)) is None:
                return None
            words += [f"--{name}", text]
    return shlex.join(words)


def _as_typed(name: str, value: Any, settings: Settings) -> str | None:
    if isinstance(value, str | int | float | Path) or name == "thresholds":
        return str(value)
    if name == "puzzle":
        return (
            value.source
            if value.source in EXAMPLES and value == load_example(value.source)
            else None
        )
    if name in ("sight", "hearing"):
        table = settings.puzzle.settings()[name]
        return json.dumps(table, separators=(",", ":")) if table else "full"
    if name in ("temperament", "mind"):
        each = settings.own_temperaments if name == "temperament" else value
        if not isinstance(each, dict) or not all(isinstance(one, str) for one in each.values()):
            return None
        return ",".join(f"{who}={one}" for who, one in each.items()) or "none"
    if name in ("turns", "muddy"):
        return ",".join(map(str, value)) or "none"
    return None
