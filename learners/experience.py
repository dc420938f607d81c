"""What children meet in play, with equal inputs merged."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from logic.answers import Array
from logic.driver import Turn, games_per_pass, play_games
from logic.mind import Mind, Remembering
from logic.puzzle import Puzzle
from logic.transcript import distinct_rows
from logic.view import View


class Experience(NamedTuple):
    """A child's distinct inputs, earliest first; how often it met each, and was then muddy."""

    inputs: Array
    times: Array
    muddy_share: Array


class Newcomer(Mind):
    """Has learned nothing yet, and so always says unknown."""

    def output(self, view: View, memory: Any) -> Any:
        return view.full(0.5)


class _Observed(NamedTuple):
    mind: Any
    observer: Any


class _Watched(Mind):
    """A mind as it is, with an observer's memory kept beside its own."""

    def __init__(self, mind: Mind, observer: Remembering) -> None:
        self.mind, self.observer = mind, observer

    def start(self, view: View) -> _Observed:
        return _Observed(self.mind.start(view), self.observer.start(view))

    def remember(self, view: View, memory: _Observed) -> _Observed:
        mind, observer = memory
        return _Observed(self.mind.remember(view, mind), self.observer.remember(view, observer))

    def output(self, view: View, memory: _Observed) -> Any:
        return self.mind.output(view, memory.mind)


def gather(
    puzzle: Puzzle,
    minds: Sequence[Mind],
    observer: Remembering,
    inputs: Callable[[View, Any], Array],
    mud: Array,
    seed: int = 0,
    seats: Iterable[int] | None = None,
) -> dict[int, Experience]:
    """Play the deals, and note the `inputs` of the children in `seats` whenever they must answer.

    `inputs` is given the observer's memory. Foreheads are revealed to the record alone.
    """
    met: dict[int, list[Experience]] = {
        seat: [] for seat in (range(puzzle.children) if seats is None else seats)
    }
    truths = puzzle.truths(mud)
    watched = {id(minds[seat]): _Watched(minds[seat], observer) for seat in met}
    players = [watched.get(id(mind), mind) for mind in minds]

    def watch(turn: Turn) -> None:
        view, memory, _, asked, rows = turn
        places = [p for p, seat in enumerate(view.seat) if seat in met and asked[:, p].any()]
        if not places:
            return
        given = narrowed(inputs(view, memory.observer))
        muddy = truths[games[rows, None] - 1, view.seat]
        for place in places:
            now = asked[:, place]
            fresh = Experience(given[now, place], np.ones(now.sum()), muddy[now, place])
            met[view.seat[place]].append(_merged([fresh]))

    step = games_per_pass(puzzle)
    for start in range(0, len(mud), step):
        games = np.arange(start, min(start + step, len(mud))) + 1
        play_games(puzzle, players, mud[games - 1], seed, games, watch)
    merged = {seat: _merged(parts) for seat, parts in met.items()}
    return {seat: one._replace(inputs=one.inputs.astype(float)) for seat, one in merged.items()}


def narrowed(inputs: Array) -> Array:
    """The same numbers in the narrowest type that holds them, which sorts far quicker."""
    for narrow_type in np.int8, np.float32:
        with np.errstate(invalid="ignore", over="ignore"):
            narrow: Array = inputs.astype(narrow_type)
        if np.array_equal(narrow, inputs):
            return narrow + 0  # Adding 0 turns -0 into 0, so that equal rows have equal bytes.
    return inputs + 0


def _merged(parts: list[Experience]) -> Experience:
    inputs, times, shares = (np.concatenate(field) for field in zip(*parts, strict=True))
    first, kind = distinct_rows(inputs)
    order, total = first.argsort(), np.bincount(kind, times)
    means = np.bincount(kind, times * shares) / total
    return Experience(inputs[first[order]], total[order], means[order])
