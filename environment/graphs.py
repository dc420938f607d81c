"""Who sees or hears whom, from a name, a JSON file, a dictionary or a NetworkX graph."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from environment.files import read_text
from logic.errors import BadInput, unknown
from logic.numbering import Numbers, parse_children
from logic.puzzle import check_listable
from logic.relations import Sees, tidy_table

GRAPHS: dict[str, Callable[[int, int, int], bool]] = {
    "full": lambda child, other, n: True,
    "line": lambda child, other, n: other > child,
    "ring": lambda child, other, n: (other - child) % n in (1, n - 1),
    "star": lambda child, other, n: 1 in (child, other),
    "blind": lambda child, other, n: child != 1,
}
"""Whether `child` sees or hears `other` in a class of n."""

Graph = str | dict[int, Any]
"""A name from `GRAPHS`, "blind" with some children, or the others that each child sees or hears."""

_VERBS = {"sight": "sees", "hearing": "hears"}


def parse_agents(given: Numbers | Sequence[str], names: Sequence[str], setting: str) -> list[int]:
    """Distinct agents' numbers, each given by its number or by one of the `names`."""
    if isinstance(given, list | tuple) and any(isinstance(one, str) for one in given):
        given = ",".join(map(str, given))
    if isinstance(given, str) and not names[0].isdigit():
        numbers = {name.lower(): str(number) for number, name in enumerate(names, 1)}
        given = re.sub(r"[^\W\d]\w*", lambda word: numbers.get(word[0], word[0]), given.lower())
    return parse_children(given, len(names), setting)  # type: ignore[arg-type]


def load_graph(setting: str, given: Any, names: Sequence[str] = ()) -> Graph:
    """A name as it stands, or the table that a file, JSON text, dictionary or graph holds.

    Args:
        setting: "sight" or "hearing".
        names: the agents' names, which a table may use in place of their numbers.
    """
    if isinstance(given, str):
        name = given.strip().lower()
        if setting == "hearing":
            name = re.sub(r"^deaf\b", "blind", name)
        if name in GRAPHS or re.fullmatch(r"blind[\s:=]*\d[\d\s,.-]*", name):
            return name
        if name.startswith("{"):
            return _numbered(setting, _json_pairs(given, setting), setting, names)
        if not Path(given).suffix and not Path(given).exists():
            raise unknown(setting, given, GRAPHS)
    if isinstance(given, str | Path):
        pairs = _json_pairs(read_text(given, f"{setting} file", megabytes=1), str(given))
        return _numbered(setting, pairs, str(given), names)
    table = getattr(given, "adj", given)  # A graph's edge u -> v says that u sees or hears v.
    if not isinstance(table, Mapping):
        raise BadInput(f"{setting} must be a name, a JSON file, a dictionary or a NetworkX graph.")
    return _numbered(setting, list(table.items()), setting, names)


def _json_pairs(text: str, source: str) -> list[tuple[Any, Any]]:
    """The entries of a JSON object, with any that is repeated kept twice."""
    try:
        pairs = json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{source} is not valid JSON: {error}.") from None
    if not isinstance(pairs, tuple):
        raise BadInput(f'{source} must hold a JSON object such as {{"1": [2], "2": []}}.')
    return list(pairs)


def _numbered(
    setting: str, pairs: list[tuple[Any, Any]], source: str, names: Sequence[str]
) -> dict[int, Any]:
    named = {name.lower(): number for number, name in enumerate(names, 1)}

    def number(child: Any) -> int:
        if (name := str(child).strip().lower()) in named:
            return named[name]
        if not re.fullmatch(r"0*[1-9]\d{0,8}", name):
            raise BadInput(f"{source}: unknown child {child!r}; children are numbered from 1.")
        return int(name)

    table: dict[int, Any] = {}
    for child, others in pairs:
        if number(child) in table:
            raise BadInput(f"{source}: child {child} has two entries.")
        if not hasattr(others, "__iter__"):
            raise BadInput(
                f"{source}: child {child} needs a list of those it {_VERBS[setting]}, "
                f"not {others!r}."
            )
        table[number(child)] = others if isinstance(others, str) else list(map(number, others))
    if not table:
        raise BadInput(f"{source} names no children.")
    return table


def resolve_graph(setting: str, graph: Graph, children: int) -> Sees | None:
    """Whom each child sees or hears in a class of that size, or None if that is everyone."""
    if graph == "full":
        return None
    check_listable(children)
    table = graph if isinstance(graph, dict) else _named_table(setting, graph, children)
    parse_children(table, children, setting)
    rows = []
    for child in range(1, children + 1):
        if child not in table:
            raise BadInput(
                f"{setting}: child {child} has no entry. Write [] if it {_VERBS[setting]} nobody."
            )
        others = parse_children(table[child], children, f"{setting} of child {child}")
        if child in others and setting == "sight":
            raise BadInput(f"sight: child {child} sees itself, and no child sees its own forehead.")
        rows.append(tuple(other for other in others if other != child))
    return tidy_table(tuple(rows), children, setting)


def _named_table(setting: str, name: str, children: int) -> dict[int, list[int]]:
    everyone = range(1, children + 1)
    if name in GRAPHS:
        linked = GRAPHS[name]
        return {c: [o for o in everyone if o != c and linked(c, o, children)] for c in everyone}
    cut_off = parse_children(name.removeprefix("blind").lstrip(" :="), children, setting)
    return {c: [o for o in everyone if o != c and c not in cut_off] for c in everyone}
