"""Games played in order by a class that learns between them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from environment.lineup import Lineup
from learners.estimators import Estimators
from learners.lessons import Lessons
from learners.practice import SCHEDULES, Practice
from learners.progress import Progress, quietly
from learners.regressors import layers_of, same_weights
from learners.teachers.tutor import NotVerified
from logic.answers import Array
from logic.driver import Turn, Watcher, games_per_pass, play_games
from logic.errors import within
from logic.exact.reasoner import Games
from logic.mind import Mind
from logic.view import View

if TYPE_CHECKING:
    from agents.child import Child
    from environment.game import Game

MAX_GAMES = 100_000
"""The most games that a class practises in order to be trained, or to reach a numbered game."""


class _Meetings:
    """Collects the situations that the learning children meet: in which game, seat and row."""

    def __init__(self, practice: Practice, minds: Sequence[Mind]) -> None:
        self.practice, self.minds = practice, minds
        self._parts = [np.zeros((3, 0), np.int64)]

    def note(self, mind: Mind, view: View, memory: Any, asked: Array, games: Array) -> None:
        mapping = self.practice.trained.mapping
        if getattr(mind.sincere, "mapping", None) is mapping and asked.any():
            seats, games = (
                np.broadcast_to(part, asked.shape)[asked] for part in (view.seat, games)
            )
            rows = self.practice.situations_met(seats, mapping.inputs(view, memory)[asked])
            self._parts.append(np.stack([games, seats, rows])[:, rows >= 0])

    def watch(self, turn: Turn) -> None:
        mind = self.minds[turn.view.seat[0]]
        self.note(mind, turn.view, turn.memory, turn.asked, turn.rows[:, None])

    def all(self) -> Array:
        return np.concatenate(self._parts, axis=1)


def play_until_lesson(
    lineup: Lineup, worlds: Array, numbers: Array, watch: Watcher | None = None
) -> tuple[Games, Lineup]:
    """Play these games as far as the first from which a child learns something, and no further.

    No network changes before then, so those games can be played all at once. Returns them, and
    the class after them. `watch` also sees later games, which do not count.
    """
    practice, channel = lineup.practice, lineup.settings.channel
    assert practice is not None
    meetings, learning = _Meetings(practice, lineup.minds), not practice.trained.verified

    def watch_both(turn: Turn) -> None:
        if learning:
            meetings.watch(turn)
        if watch:
            watch(turn)

    played = play_games(
        lineup.puzzle, lineup.minds, worlds, lineup.seed, numbers, watch_both, channel
    )
    games, seats, rows = meetings.all()
    count = int(games[practice.wrong(seats, rows)].min(initial=len(worlds) - 1)) + 1
    later = practice.after(count, seats[games < count], rows[games < count])
    later = _noting_deals(lineup, later, worlds[:count], numbers[:count])
    return Games(*(field[:count] for field in played)), lineup.after(later)


def games_to_try(lineup: Lineup) -> int:
    """How many games to play at once. Lessons get rarer as practice goes on."""
    assert lineup.practice is not None
    most = games_per_pass(lineup.puzzle)
    return most if lineup.practice.trained.verified else min(most, 1 + lineup.practice.games // 8)


def _noting_deals(lineup: Lineup, later: Practice, worlds: Array, numbers: Array) -> Practice:
    """The practice, marked as not replayable unless these were the seed's next games."""
    due = np.arange(later.games - len(worlds), later.games) + 1
    as_dealt = np.array_equal(numbers, due) and np.array_equal(
        worlds, lineup.puzzle.deal(lineup.seed, due)
    )
    return replace(later, replayable=later.replayable and as_dealt)


def _practised(lineup: Lineup, games: int, progress: Progress) -> Lineup:
    """The class after that many of its seed's games, or as soon as it is verified."""
    while (practice := lineup.practice) and practice.games < games:
        if practice.trained.verified:
            break
        numbers = np.arange(practice.games, min(games, practice.games + games_to_try(lineup))) + 1
        _, lineup = play_until_lesson(lineup, lineup.puzzle.deal(lineup.seed, numbers), numbers)
        progress(int(numbers[0]), games)
    return lineup


def caught_up(lineup: Lineup, game: int, progress: Progress = quietly) -> Lineup:
    """The class as it stands when the game with that number begins."""
    if lineup.practice is None or lineup.practice.games >= game - 1:
        return lineup
    within("With the practice teacher, game", game, 1, MAX_GAMES)
    lineup = _practised(lineup, game - 1, progress)
    assert lineup.practice is not None
    return replace(lineup, practice=replace(lineup.practice, games=game - 1))


def practised_until_verified(lineup: Lineup, progress: Progress = quietly) -> Lineup:
    """The class after as many games as it needs. Past `MAX_GAMES`, `NotVerified` is raised."""
    lineup = _practised(lineup, MAX_GAMES, progress)
    if lineup.trained is not None and not lineup.trained.verified:
        raise NotVerified(
            f"The class still errs after {MAX_GAMES:,} games of practice: some situations hardly "
            "ever arise. Use the tutor, or a smaller class."
        )
    return lineup


def learn_from(game: "Game", children: Sequence["Child"]) -> Lineup:
    """Let the children of a room learn from its game, and return the class that they make."""
    lineup = game.lineup
    practice = lineup.practice
    assert practice is not None
    meetings = _Meetings(practice, lineup.minds)
    for record in game.record:
        for group, present in record.members():
            asked = present & ~np.isnan(record.outputs[group.seats])
            meetings.note(group.mind, group.view, group.memory, asked, np.zeros(1, int))
    _, seats, rows = meetings.all()
    later = practice.after(1, seats, rows)
    later = _noting_deals(lineup, later, game.world[None], np.array([game.number]))
    after = lineup.after(replace(later, replayable=later.replayable and game.as_lined_up))
    for seat, child in enumerate(children):
        if child.mind is lineup.minds[seat]:
            child.mind = after.minds[seat]
        elif seat in seats:
            _teach_own_learner(child, practice, later)
    return after


def _teach_own_learner(child: "Child", before: Practice, after: Practice) -> None:
    """A learner that a user holds stays the same object, and goes on learning."""
    seat, learner = child.number - 1, child.learner
    weights, class_weights = layers_of(learner), layers_of(before.trained.learners.learner(seat))
    if weights and class_weights and same_weights(weights, class_weights):
        vars(learner).update(vars(after.trained.learners.learner(seat)))  # It was only looked at.
        return
    own = Estimators([learner], before.trained.learners.thresholds)
    lessons = after.lessons_of(seat)
    if hasattr(learner, "fit") and (own.worst_misses(np.arange(1), lessons, 0.0) >= 0).any():
        own.fit(
            np.arange(1),
            Lessons.of(lessons, np.ones(len(lessons.inputs)), [len(lessons.inputs)]),
            SCHEDULES[0],
        )
