"""One class playing many games, by whichever driver it needs."""

from typing import NamedTuple

import numpy as np

from environment.lineup import Lineup
from environment.practice import games_to_try, learn_from, play_until_lesson
from logic.answers import Array, Batch
from logic.driver import Turn, play_games
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.judge import Scores, judge


class Detail(NamedTuple):
    """(rounds, games, n) each child's output, NaN where it was not asked, and its `at_least`,
    0 where it has none. Rounds after a game's end are blank in the same way."""

    outputs: Array
    at_least: Array


class Played(NamedTuple):
    """Judged games, and the class as it stands after them."""

    games: Games
    scores: Scores
    lineup: Lineup
    detail: Detail | None


class _Recorder:
    """Gathers a `Detail`, a round at a time."""

    def __init__(self, games: int, lineup: Lineup) -> None:
        self._shape, self._classic = (games, lineup.puzzle.children), lineup.puzzle.classic
        self._outputs: list[Array] = []
        self._at_least: list[Array] = []
        self.first_game = 0

    def note(self, round: int, where: tuple[Array, Array], outputs: Array, at_least: Batch) -> None:
        if round > len(self._outputs):
            self._outputs.append(np.full(self._shape, np.nan))
            self._at_least.append(np.zeros(self._shape, np.int16))
        self._outputs[round - 1][where], self._at_least[round - 1][where] = outputs, at_least

    def watch(self, turn: Turn) -> None:
        where = turn.rows[:, None] + self.first_game, turn.view.seat
        at_least = getattr(turn.memory, "at_least", 0) if self._classic else 0
        self.note(turn.view.round, where, np.where(turn.asked, turn.outputs, np.nan), at_least)

    def detail(self, rounds: Array) -> Detail:
        longest = int(rounds.max())
        played = (np.arange(longest)[:, None] < rounds)[..., None]
        outputs = np.where(played, np.array(self._outputs[:longest]), np.nan)
        return Detail(outputs, np.where(played, np.array(self._at_least[:longest]), 0))


def play_many(lineup: Lineup, worlds: Array, numbers: Array, detail: bool = False) -> Played:
    """Play and judge the numbered games in these worlds, in order if the class practises.

    Args:
        worlds: (games, variables), no more than `games_per_pass` of them.
        detail: whether to keep every child's output in every round.
    """
    recorder = _Recorder(len(worlds), lineup) if detail else None
    puzzle = lineup.puzzle
    if lineup.settings.child_class is not None:
        games, lineup = _in_a_room(lineup, worlds, numbers, recorder)
    elif lineup.practises:
        games, lineup = _in_order(lineup, worlds, numbers, recorder)
    else:
        watch, channel = recorder.watch if recorder else None, lineup.settings.channel
        games = play_games(puzzle, lineup.minds, worlds, lineup.seed, numbers, watch, channel)
    scores = judge(puzzle, games, reasoner(puzzle).textbook(worlds), worlds)
    return Played(games, scores, lineup, recorder.detail(games.rounds) if recorder else None)


def _in_order(
    lineup: Lineup, worlds: Array, numbers: Array, recorder: _Recorder | None
) -> tuple[Games, Lineup]:
    parts, done = [], 0
    while done < len(worlds):
        some = slice(done, done + games_to_try(lineup))
        if recorder:
            recorder.first_game = done
        watch = recorder.watch if recorder else None
        games, lineup = play_until_lesson(lineup, worlds[some], numbers[some], watch)
        parts.append(games)
        done += len(games.rounds)
    return Games(*map(np.concatenate, zip(*parts, strict=True))), lineup


def _in_a_room(
    lineup: Lineup, worlds: Array, numbers: Array, recorder: _Recorder | None
) -> tuple[Games, Lineup]:
    """A user's own class of child needs Mesa. Each game gets new children, as `play` would."""
    from environment.classroom import Classroom

    played, seats = [], np.arange(lineup.puzzle.children)
    for row, (world, number) in enumerate(zip(worlds, numbers.tolist(), strict=True)):
        room = Classroom(world=world, game=number, collect=False, lineup=lineup)
        room.run_model()
        game = room.result()
        played.append(game.played)
        if lineup.practises:
            lineup = learn_from(game, room.children)
        if recorder:
            for round, kept in enumerate(zip(game.outputs, game.at_least, strict=True), 1):
                recorder.note(round, (np.array([row]), seats), *kept)
    return Games(*map(np.stack, zip(*played, strict=True))), lineup
