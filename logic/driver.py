"""The array driver: many games at once, on the same views and minds as a Mesa classroom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from logic.answers import UNKNOWN, Array
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.mind import Mind, take_memory
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from logic.view import View, look


class Turn(NamedTuple):
    """One round for the children who share a mind, over (games, seats).

    `asked` marks those who must answer, and `rows` gives each game's place among the deals.
    """

    view: View
    memory: Any
    outputs: Array
    asked: Array
    rows: Array


Watcher = Callable[[Turn], None]


@dataclass
class _Group:
    """The children who share a mind, in the games still being played."""

    mind: Mind
    view: View
    memory: Any

    def keep(self, games: Array) -> None:
        self.view = self.view.take(games)
        self.memory = take_memory(self.memory, games)


def horizon(puzzle: Puzzle, mud: Array) -> Array:
    """The last round of the game on each deal. No child is told it."""
    if puzzle.classic:
        return np.full(mud.shape[:-1], puzzle.children + 1)
    return reasoner(puzzle).textbook(mud).rounds


def play_games(
    puzzle: Puzzle,
    minds: Sequence[Mind],
    mud: Array,
    seed: int = 0,
    games: Array | None = None,
    watch: Watcher | None = None,
) -> Games:
    """Play (games, n) deals with one mind a child. `seed` and the `games`' numbers key all luck."""
    rows = np.arange(len(mud))
    groups = []
    for mind in {id(mind): mind for mind in minds}.values():
        seats = np.flatnonzero([other is mind for other in minds])
        view = look(puzzle, mud, seats, seed, rows + 1 if games is None else games)
        groups.append(_Group(mind, view, mind.start(view)))
    blank = Transcript.empty(*mud.shape)
    played = Games(blank.answers, blank.since, np.zeros(len(mud), np.int16))
    heard, last_round, live = groups[0].view.heard, horizon(puzzle, mud), np.ones(len(mud), bool)

    while live.any():
        speakers = puzzle.speakers(heard.rounds + 1)
        said = np.empty(heard.answers.shape, np.int8)
        for group in groups:
            places = group.view.seat if len(groups) > 1 else slice(None)
            outputs = np.asarray(group.mind.output(group.view, group.memory))
            if watch:
                asked = (heard.since[:, 0] == 0) & speakers & live[:, None]
                watch(Turn(group.view, group.memory, outputs, asked[:, places], rows))
            said[:, 0, places] = group.mind.thresholds.read(outputs)
        said[..., ~speakers] = UNKNOWN
        heard = heard.after(said)

        over = live & (heard.since[:, 0].all(axis=1) | (last_round == heard.rounds))
        done = rows[over]
        played.answers[done], played.since[done] = heard.answers[over, 0], heard.since[over, 0]
        played.rounds[done] = heard.rounds
        live &= ~over
        # Dropping finished games copies every array, so it waits until that pays.
        if 0 < live.mean() < 0.8:
            for group in groups:
                group.keep(live)
            heard, rows, last_round, live = (
                heard.take(live),
                rows[live],
                last_round[live],
                live[live],
            )
        for group in groups:
            group.view = group.view.hearing(heard)
            group.memory = group.mind.remember(group.view, group.memory)
    return played


def games_per_pass(puzzle: Puzzle) -> int:
    """How many games to play at once, so that the arrays stay in the processor's cache."""
    if not puzzle.symmetric:
        # The cost is per distinct transcript: as many games as the reasoner can keep in mind.
        return int(2 ** min(14, 29 - puzzle.children))
    return max(1, min(2**15 // puzzle.children, 2**25 // puzzle.children**2))
