"""From the settings that describe a puzzle to the puzzle, and to a deal of it."""

from typing import Any

import numpy as np

from environment.graphs import load_graph, parse_agents, resolve_graph
from environment.puzzle_files import load_puzzle
from environment.wording import world_in_words
from logic.answers import Array
from logic.errors import BadInput, whole
from logic.file_puzzle import FilePuzzle
from logic.muddy import MuddyChildren
from logic.numbering import Numbers, numbers_of, parse_children
from logic.puzzle import MAX_CHILDREN, Puzzle

PUZZLE_SETTINGS = ("children", "sight", "hearing", "announce", "turns", "puzzle")
_DEFAULT = MuddyChildren(5)


def build_puzzle(base: Puzzle | None = None, **settings: Any) -> Puzzle:
    """The puzzle that some of the `PUZZLE_SETTINGS` ask for. What they leave out is as in `base`.

    >>> print(build_puzzle(children=3, sight="line", announce="at most 2"))
    3 children, "at most 2" muddy, limited sight
    """
    given = {name: value for name, value in settings.items() if value is not None}
    if "puzzle" in given:
        base = load_puzzle(given["puzzle"])
    if not given:
        return base or _DEFAULT
    if isinstance(base, FilePuzzle):
        return _from_file(base, given)
    return _muddy_children(base if isinstance(base, MuddyChildren) else _DEFAULT, given)


def _from_file(base: FilePuzzle, given: dict[str, Any]) -> Puzzle:
    if names := [name for name in given if name in ("children", "sight", "announce")]:
        raise BadInput(
            f"{names[0]} does not apply to a puzzle file, which says that itself. Edit the file."
        )
    hears, turns = base.hears, base.turns or ()
    if "hearing" in given:
        graph = load_graph("hearing", given["hearing"], base.names)
        hears = resolve_graph("hearing", graph, base.children)
    if "turns" in given:
        turns = tuple(parse_agents(given["turns"], base.names, "turns"))
    return FilePuzzle(base.text, base.source, turns, hears)


def _muddy_children(base: MuddyChildren, given: dict[str, Any]) -> Puzzle:
    graphs = {name: load_graph(name, given[name]) for name in ("sight", "hearing") if name in given}
    implied = [max(graph) for graph in graphs.values() if isinstance(graph, dict)]
    children = given.get("children", implied[0] if implied else base.children)
    children = whole("children", children, 1, MAX_CHILDREN)
    if children != base.children and (base.sees or base.hears or base.turns):
        raise BadInput(
            f"The saved class was trained for {base}, and so cannot play among {children:,}. "
            "Train a class of that size."
        )
    tables = {"sight": base.sees, "hearing": base.hears}
    tables |= {name: resolve_graph(name, graph, children) for name, graph in graphs.items()}
    turns = base.turns
    if "turns" in given:
        turns = tuple(parse_children(given["turns"], children, "turns")) or None
    announced = given.get("announce", base.announcements)
    return MuddyChildren(children, tables["sight"], announced, turns, tables["hearing"])


def deal(
    puzzle: Puzzle, seed: int, game: int, muddy: Numbers | None = None, world: Any = None
) -> Array:
    """The world that was asked for, or else that of the seed's game with that number."""
    if muddy is not None and world is not None:
        raise BadInput("Give muddy or world, not both.")
    if muddy is not None:
        if not isinstance(puzzle, MuddyChildren):
            raise BadInput('muddy does not fit a puzzle file. Give world, such as "x=4, y=13".')
        return puzzle.mud(muddy)
    if world is None:
        return np.asarray(puzzle.deal(seed, np.array([game]))[0])
    if not isinstance(world, np.ndarray):
        return puzzle.world(world)
    if isinstance(puzzle, MuddyChildren):
        return puzzle.mud(numbers_of(world))
    return puzzle.world(puzzle.describe(world))


def deal_option(puzzle: Puzzle, world: Array) -> dict[str, Any]:
    """The option of `play` that asks for this world."""
    if isinstance(puzzle, MuddyChildren):
        return {"muddy": numbers_of(world)}
    return {"world": world_in_words(puzzle, world)}


def puzzle_summary(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle, for JSON output."""
    return {
        "puzzle": puzzle.settings().get("puzzle"),
        "agents": puzzle.names,
        "sees": puzzle.sees_by_child(),
        "hears": puzzle.hears_by_child(),
        "announcement": puzzle.announcement,
        "turns": puzzle.turns,
    }
