"""Settings that give each seat its own value, such as "2=liar, 3-5=slips:0.1"."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from agents.temperaments import NAMED
from environment.graphs import parse_agents
from learners.programs.compiler import CompiledProgram
from logic.errors import BadInput, look_up
from logic.exact import ExactMind
from logic.mind import Mind
from logic.programs.interpreter import Engine, Interpreter
from logic.programs.mind import ProgramMind
from logic.programs.program import Program
from logic.puzzle import Puzzle
from logic.rules import RulesMind

MINDS: dict[str, Callable[[], Mind]] = {"rules": RulesMind, "exact": ExactMind}
"""The minds that need no training. "network" is the default."""

_ENGINES: dict[str, Callable[[Program], Engine]] = {
    "rules": Interpreter,
    "compiled": CompiledProgram,
}
"""The minds that run a rule file."""

_EXAMPLES = {"temperament": "2=liar or all=slips:0.1", "mind": "exact, or 2=exact for one child"}
_ENTRY = re.compile(rf"[\s,;]*(\w[\w\s,.-]*?)\s*[=:]\s*({NAMED})\s*(?:[,;]|$)")


def by_seat(setting: str, given: Any, puzzle: Puzzle) -> dict[int, Any]:
    """The value for each child that has one. A child that is named is an exception to "all"."""
    everyone: list[Any] = []
    named: dict[int, Any] = {}
    for who, value in _entries(setting, given):
        if who == "all":
            everyone.append(value)
            continue
        for child in parse_agents(who, puzzle.names, setting):
            if child in named:
                raise BadInput(f"{setting}: child {child} is given two.")
            named[child] = value
    if len(everyone) > 1:
        raise BadInput(f"{setting}: all is given two.")
    return {child: one for one in everyone for child in range(1, puzzle.children + 1)} | named


def _entries(setting: str, given: Any) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return [(str(who).strip().lower(), value) for who, value in given.items()]
    text = "; ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    text, entries = text.strip().lower(), []
    while text.strip(" ,;") not in ("", "none"):
        if not (match := _ENTRY.match(text)):
            raise BadInput(f"{setting}: cannot read {text.strip()!r}. Write {_EXAMPLES[setting]}.")
        entries.append((match[1], match[2]))
        text = text[match.end() :]
    return entries


def _mind_entries(given: Any) -> dict[str, Any]:
    """The `mind` setting as who gets what. Those who are not named get the network."""
    if isinstance(given, Mapping) or (isinstance(given, str) and "=" in given):
        return {"all": "network"} | dict(_entries("mind", given))
    return {"all": "network" if given is None else given}


def _mind_name(given: Any) -> str:
    if isinstance(given, Mind):
        return type(given).__name__
    return look_up("mind", given, {name: name for name in ("network", *MINDS, *_ENGINES)})


def mind_names(given: Any) -> list[str]:
    """The name of each mind that the `mind` setting asks for, that of the whole class first."""
    return [_mind_name(mind) for mind in _mind_entries(given).values()]


def ready_minds(given: Any, puzzle: Puzzle, program: Program | None) -> dict[int, Mind]:
    """The mind of each child that does not think with the class's networks."""
    chosen = by_seat("mind", _mind_entries(given), puzzle)
    minds, by_name = {}, {}  # Children with the same mind share one object, and so one pass.
    for child, one in chosen.items():
        if isinstance(one, Mind):
            minds[child] = one
        elif (name := _mind_name(one)) != "network":
            if name not in by_name:
                by_name[name] = _made(name, program)
            minds[child] = by_name[name]
    return minds


def _made(name: str, program: Program | None) -> Mind:
    if program and name in _ENGINES:
        return ProgramMind(_ENGINES[name](program))
    if name == "compiled":
        raise BadInput("The compiled mind needs a rule file: give rules.")
    return MINDS[name]()


def mind_name_by_child(given: Any, puzzle: Puzzle) -> dict[int, str]:
    """The name of each child's mind."""
    entries = _mind_entries(given)
    return by_seat("mind", {who: _mind_name(mind) for who, mind in entries.items()}, puzzle)
