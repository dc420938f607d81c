"""Who sees whom, from a name, a JSON file, a dictionary or a NetworkX graph."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from environment.files import read_text
from logic.errors import BadInput, unknown
from logic.numbering import parse_children
from logic.puzzle import Sees, check_listable

SIGHTS: dict[str, Callable[[int, int, int], bool]] = {
    "full": lambda child, other, n: True,
    "line": lambda child, other, n: other > child,
    "ring": lambda child, other, n: (other - child) % n in (1, n - 1),
    "star": lambda child, other, n: 1 in (child, other),
    "blind": lambda child, other, n: child != 1,
}
"""Whether `child` sees `other` in a class of n. "blind 3" blinds child 3 instead of child 1."""

Sight = str | dict[int, Any]
"""A name from `SIGHTS`, or for each child's number the children it sees."""


def load_sight(given: Any) -> Sight:
    """A name as it stands, or the table that a file, JSON text, dictionary or graph holds."""
    if isinstance(given, str):
        name = given.strip().lower()
        if name in SIGHTS or re.fullmatch(r"blind[\s:=]*\d[\d\s,-]*", name):
            return name
        if name.startswith("{"):
            return _from_json(given, "sight")
        if not Path(given).suffix and not Path(given).exists():
            raise unknown("sight", given, SIGHTS)
    if isinstance(given, str | Path):
        return _from_json(read_text(given, "sight file", megabytes=1), str(given))
    table = getattr(given, "adj", given)  # A graph's edge u -> v says that u sees v.
    if not isinstance(table, Mapping):
        raise BadInput("sight must be a name, a JSON file, a dictionary or a NetworkX graph.")
    return _numbered(list(table.items()), "sight")


def _from_json(text: str, source: str) -> dict[int, Any]:
    try:
        pairs = json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{source} is not valid JSON: {error}.") from None
    if not isinstance(pairs, tuple):
        raise BadInput(f'{source} must hold a JSON object such as {{"1": [2], "2": []}}.')
    return _numbered(list(pairs), source)


def _numbered(pairs: list[tuple[Any, Any]], source: str) -> dict[int, Any]:
    def number(child: Any) -> int:
        if not re.fullmatch(r"\s*0*[1-9]\d{0,8}\s*", str(child)):
            raise BadInput(f"{source}: unknown child {child!r}; children are numbered from 1.")
        return int(child)

    table: dict[int, Any] = {}
    for child, seen in pairs:
        if number(child) in table:
            raise BadInput(f"{source}: child {child} has two entries.")
        if not hasattr(seen, "__iter__"):
            raise BadInput(f"{source}: child {child} needs a list of those it sees, not {seen!r}.")
        table[number(child)] = seen if isinstance(seen, str) else [number(one) for one in seen]
    if not table:
        raise BadInput(f"{source} names no children.")
    return table


def resolve_sight(sight: Sight, children: int) -> Sees | None:
    """Who sees whom in a class of that size, or None when everyone sees everyone else."""
    if sight == "full":
        return None
    check_listable(children)
    everyone = range(1, children + 1)
    if isinstance(sight, dict):
        table = sight
    elif sight in SIGHTS:
        sees = SIGHTS[sight]
        table = {c: [o for o in everyone if o != c and sees(c, o, children)] for c in everyone}
    else:
        blind = parse_children(sight.removeprefix("blind").lstrip(" :="), children, "sight")
        table = {c: [o for o in everyone if o != c and c not in blind] for c in everyone}
    parse_children(table, children, "sight")
    rows = []
    for child in everyone:
        if child not in table:
            raise BadInput(f"sight: child {child} has no entry. Write [] if it sees nobody.")
        seen = parse_children(table[child], children, f"sight of child {child}")
        if child in seen:
            raise BadInput(f"sight: child {child} sees itself, and no child sees its own forehead.")
        rows.append(tuple(sorted(seen)))
    return None if all(len(row) == children - 1 for row in rows) else tuple(rows)
