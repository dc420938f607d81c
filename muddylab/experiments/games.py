"""One class playing many games: the rows of a batch, and the totals of a run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, Self

import numpy as np

from environment.lineup import Lineup
from environment.playing import Played, play_many
from logic.answers import Array
from logic.driver import games_per_pass
from logic.errors import whole
from logic.puzzle import Puzzle
from logic.skipping import SMALLEST_CLASS
from muddylab.experiments.fingerprint import own_code

RATES = ("solved", "textbook", "knew")
FINALS = ("right", "wrong", "unknown")
MAX_GAMES = 10**9
ROWS_OF_DETAIL = 2**20
"""About the most rows of detail that are held at once."""
_FOREHEADS_SORTED = 2**20


@dataclass(frozen=True, eq=False)
class Deals:
    """Which games to play, numbered from 1: `count` random ones, or `every` possible one."""

    puzzle: Puzzle
    count: int
    muddy_count: int | None = None
    every: bool = False

    @classmethod
    def of(cls, puzzle: Puzzle, games: int | str, muddy_count: int | None = None) -> Self:
        """`games` is a number, or "all" for every possible deal once."""
        if muddy_count is not None:
            muddy_count = whole("muddy_count", muddy_count, 0, puzzle.children)
            puzzle.check_count(muddy_count)
        if isinstance(games, str) and games.strip().lower() == "all":
            return cls(puzzle, _count_deals(puzzle, muddy_count), muddy_count, every=True)
        return cls(puzzle, whole("games", games, 1, MAX_GAMES), muddy_count)

    def worlds(self, seed: int, games: Array) -> Array:
        if self.every:
            return _list_deals(self.puzzle, self.muddy_count).take(games - 1, axis=0)
        return self.puzzle.deal(seed, games, self.muddy_count)


@lru_cache(maxsize=2)  # A list can take 20 MB, and a plan can have thousands of combinations.
def _list_deals(puzzle: Puzzle, muddy_count: int | None) -> Array:
    worlds = puzzle.every_deal()
    return worlds if muddy_count is None else worlds[worlds.sum(axis=1) == muddy_count]


@lru_cache(maxsize=256)
def _count_deals(puzzle: Puzzle, muddy_count: int | None) -> int:
    return len(_list_deals(puzzle, muddy_count))


class Pass(NamedTuple):
    """Some games that were played at once: their numbers, their worlds and how they went."""

    numbers: Array
    worlds: Array
    played: Played


def play_deals(
    lineup: Lineup, deals: Deals, span: range | None = None, detail: bool = False
) -> Iterator[Pass]:
    """Play and judge a span of the deals, counted from 0, or else all of them."""
    span, at_once = range(deals.count) if span is None else span, games_per_pass(deals.puzzle)
    if detail:
        at_once = min(at_once, games_with_detail(deals.puzzle))
    for first in span[::at_once]:
        numbers = np.arange(first, min(first + at_once, span.stop)) + 1
        worlds = deals.worlds(lineup.seed, numbers)
        played = play_many(lineup, worlds, numbers, detail)
        lineup = played.lineup  # A class that practises has learned from these games.
        yield Pass(numbers, worlds, played)


def _play_in_any_order(lineup: Lineup, deals: Deals) -> Iterator[Played]:
    """Play all the deals, where only their totals matter.

    A pass skips the rounds in which all of its games are silent, and lasts until they are all over.
    In a large class it is therefore much quicker to put games with similar counts together.
    """
    puzzle = deals.puzzle
    if lineup.practises or not puzzle.classic or puzzle.children < SMALLEST_CLASS:
        yield from (some.played for some in play_deals(lineup, deals))
        return
    block = _FOREHEADS_SORTED // puzzle.children
    for first in range(0, deals.count, block):
        numbers = np.arange(first, min(first + block, deals.count)) + 1
        worlds = deals.worlds(lineup.seed, numbers)
        by_count = worlds.sum(axis=1).argsort(kind="stable")
        for some in np.array_split(by_count, ceil(len(numbers) / games_per_pass(puzzle))):
            yield play_many(lineup, worlds[some], numbers[some])


def games_with_detail(puzzle: Puzzle) -> int:
    """How many games give about `ROWS_OF_DETAIL` rows, if each takes a round for every child."""
    return max(1, ROWS_OF_DETAIL // (puzzle.children * (puzzle.children + 1) * puzzle.cycle))


def game_rates(
    lineup: Lineup, deals: Deals, seats: slice = slice(None)
) -> tuple[dict[str, float], Lineup]:
    """Means over the games, and the class after them.

    `right`, `wrong` and `unknown` are shares of the final answers of those asked among `seats`.
    """
    judged = np.flatnonzero(deals.puzzle.asked[seats])
    totals: Counter[str] = Counter()
    for played in _play_in_any_order(lineup, deals):
        games, scores, after, _ = played
        wrong, unknown = scores.false[:, judged], games.since[:, judged] == 0
        finals = {"right": ~wrong & ~unknown, "wrong": wrong, "unknown": unknown}
        totals.update({name: int(final.sum()) for name, final in finals.items()})
        totals.update({name: getattr(scores, name).sum() for name in RATES})
        totals.update(rounds=int(games.rounds.sum()))
    means = {name: float(totals[name] / deals.count) for name in (*RATES, "rounds")}
    means |= {name: totals[name] / (deals.count * len(judged)) for name in FINALS}
    return means | {"games_played": deals.count}, after


def is_exact(lineup: Lineup, deals: Deals) -> bool:
    """Whether this class plays every deal, with nothing left to chance."""
    own_mapping = "mapping" in own_code(lineup.settings)  # It may draw random numbers.
    return deals.every and not lineup.uses_chance and not own_mapping


def measure(lineup: Lineup, deals: Deals, judged: slice = slice(None)) -> dict[str, Any]:
    """How a class plays, and how well it has learned by the end of its games."""
    rates, after = game_rates(lineup, deals, judged)
    row: dict[str, Any] = {}
    if trained := after.trained:
        row = {"verified": trained.verified, "lessons_given": float(np.mean(trained.lessons))}
        row |= {"error": trained.errors.error}
        row |= {f"error_{word}": error for word, error in trained.errors.by_answer.items()}
    return row | rates
