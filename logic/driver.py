"""The array driver: many games at once, on the same views and minds as a Mesa classroom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from logic import skipping
from logic.answers import UNKNOWN, Array
from logic.delivery import PERFECT, Delivery
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.mind import Memory, Mind, take_memory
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


def horizon(puzzle: Puzzle, worlds: Array) -> Array:
    """The last round of the game in each world. No child is told it."""
    if puzzle.classic:
        return np.full(worlds.shape[:-1], puzzle.children + 1)
    return reasoner(puzzle).textbook(worlds).rounds


def play_games(
    puzzle: Puzzle,
    minds: Sequence[Mind],
    worlds: Array,
    seed: int = 0,
    games: Array | None = None,
    watch: Watcher | None = None,
    channel: Delivery = PERFECT,
) -> Games:
    """Play one game in each of the worlds, with one mind a child.

    `seed` and the `games`' numbers key all chance. `watch` is shown every `Turn`.
    """
    rows = np.arange(len(worlds))
    groups = []
    for mind, seats in seats_by_mind(minds):
        view = look(puzzle, worlds, seats, seed, rows + 1 if games is None else games)
        view = channel.opening(view)
        groups.append(_Group(mind, view, mind.start(view)))
    blank = Transcript.empty(len(worlds), puzzle.children)
    played = Games(blank.answers, blank.since, np.zeros(len(worlds), np.int16))
    said, last_round = groups[0].view.heard, horizon(puzzle, worlds)
    large = puzzle.classic and puzzle.children >= skipping.SMALLEST_CLASS
    may_skip = large and not watch and not channel.uses_chance
    live, spectators = np.ones(len(worlds), bool), np.count_nonzero(~puzzle.asked)

    while live.any():
        if may_skip:
            said = _skip_silence(groups, said)
        speakers = puzzle.speakers(said.rounds + 1)
        answers = np.empty(said.answers.shape, np.int8)
        for group in groups:
            places = group.view.seat if len(groups) > 1 else slice(None)
            outputs = np.asarray(group.mind.output(group.view, group.memory))
            if watch:
                asked = (said.since[:, 0] == 0) & speakers & live[:, None]
                watch(Turn(group.view, group.memory, outputs, asked[:, places], rows))
            answers[:, 0, places] = group.mind.thresholds.read(outputs)
        answers[..., ~speakers] = UNKNOWN
        said = said.after(answers)

        decided = said.since[:, 0, puzzle.asked] if spectators else said.since[:, 0]
        out_of_time = last_round == said.rounds
        if may_skip:
            out_of_time |= skipping.stuck_games(_seated(groups), said)
        all_decided = decided.all(axis=1)
        over = live & (all_decided | out_of_time)
        done = rows[over]
        played.answers[done], played.since[done] = said.answers[over, 0], said.since[over, 0]
        played.rounds[done] = np.where(all_decided, said.rounds, last_round)[over]
        live &= ~over
        # Dropping finished games copies every child's foreheads, so it waits until that pays.
        if 0 < live.mean() < (0.8 if puzzle.children < 200 else 0.3):
            for group in groups:
                group.view, group.memory = group.view.take(live), take_memory(group.memory, live)
            said, rows, last_round = said.take(live), rows[live], last_round[live]
            live = live[live]
        for group in groups:
            group.view = group.view.hearing(channel.inbox(group.view, said))
            group.memory = group.mind.remember(group.view, group.memory)
    return played


def _seated(groups: list[_Group]) -> list[skipping.Seated]:
    return [skipping.Seated(group.mind, group.view) for group in groups]


def _skip_silence(groups: list[_Group], said: Transcript) -> Transcript:
    """Pass over the rounds in which every mind is sure that it says unknown."""
    if rounds := skipping.silent_rounds(_seated(groups), said):
        said = Transcript(said.answers, said.since, said.rounds + rounds)
        for group in groups:
            group.view = group.view.hearing(said)
            group.memory = Memory(group.memory.at_least + rounds, group.memory.claim)
    return said


def seats_by_mind(minds: Sequence[Mind]) -> list[tuple[Mind, Array]]:
    """Each distinct mind, with the seats that have it."""
    seats: dict[int, list[int]] = {}
    for seat, mind in enumerate(minds):
        seats.setdefault(id(mind), []).append(seat)
    return [(minds[own[0]], np.array(own)) for own in seats.values()]


def games_per_pass(puzzle: Puzzle) -> int:
    """How many games to play at once, so that the arrays stay in the processor's cache."""
    if not puzzle.symmetric:
        return max(1, 2**18 // puzzle.children)  # The reasoner's cost is for each pass.
    return max(1, min(2**15 // puzzle.children, 2**25 // puzzle.children**2))
