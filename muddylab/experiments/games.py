"""One class playing many games: the rows of a batch, and the totals of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from environment.lineup import Lineup
from logic.answers import UNKNOWN, Array
from logic.driver import games_per_pass, play_games
from logic.errors import whole
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.judge import Scores, false_answers, judge
from logic.mind import Mind
from logic.puzzle import Puzzle

MAX_GAMES = 10**9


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

    def mud(self, seed: int, games: Array) -> Array:
        if self.every:
            return _list_deals(self.puzzle, self.muddy_count).take(games - 1, axis=0)
        return self.puzzle.deal(seed, games, self.muddy_count)


@lru_cache(maxsize=2)  # A list can take 20 MB, and a plan can have thousands of combinations.
def _list_deals(puzzle: Puzzle, muddy_count: int | None) -> Array:
    mud = puzzle.every_deal()
    return mud if muddy_count is None else mud[mud.sum(axis=1) == muddy_count]


@lru_cache(maxsize=256)
def _count_deals(puzzle: Puzzle, muddy_count: int | None) -> int:
    return len(_list_deals(puzzle, muddy_count))


class Played(NamedTuple):
    numbers: Array
    mud: Array
    games: Games
    scores: Scores


def play_deals(
    minds: Sequence[Mind], deals: Deals, seed: int, start: int = 0, stop: int | None = None
) -> Iterator[Played]:
    """Play and judge the games after number `start`, up to `stop`, a pass at a time."""
    puzzle, stop = deals.puzzle, min(stop or deals.count, deals.count)
    for first in range(start, stop, games_per_pass(puzzle)):
        numbers = np.arange(first, min(first + games_per_pass(puzzle), stop)) + 1
        mud = deals.mud(seed, numbers)
        games = play_games(puzzle, minds, mud, seed, numbers)
        yield Played(numbers, mud, games, judge(puzzle, games, reasoner(puzzle).textbook(mud), mud))


def game_rates(
    minds: Sequence[Mind], deals: Deals, seed: int, seats: slice = slice(None)
) -> dict[str, float]:
    """Means over the games, and the shares of right, wrong and unknown final answers in `seats`."""
    totals = dict.fromkeys(("solved", "textbook", "rounds", "right", "wrong", "unknown"), 0.0)
    for _, mud, games, scores in play_deals(minds, deals, seed):
        wrong, unknown = false_answers(games.answers, mud), games.answers == UNKNOWN
        finals = (final[:, seats].mean(axis=1) for final in (~wrong & ~unknown, wrong, unknown))
        each = scores.solved, scores.textbook, games.rounds, *finals
        for name, values in zip(totals, each, strict=True):
            totals[name] += float(values.sum())
    return {name: total / deals.count for name, total in totals.items()} | {
        "games_played": deals.count
    }


def measure(lineup: Lineup, deals: Deals, judged: slice = slice(None)) -> dict[str, Any]:
    """How well a class has learned, and how it plays. Final answers are those in `judged`."""
    row: dict[str, Any] = {}
    if trained := lineup.trained:
        row = {"verified": trained.verified, "lessons_given": float(np.mean(trained.lessons))}
        row |= {"error": trained.errors.error}
        row |= {f"error_{word}": error for word, error in trained.errors.by_answer.items()}
    return row | game_rates(lineup.minds, deals, lineup.seed, judged)
