"""Learning from game to game.

After a game each child is told the right answers to the situations that it met in it. A view that
only another's mistake produces is not a situation, and teaches nothing. A child who got one of
those answers wrong trains again, on all the situations that it has ever met.
"""

import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from learners.course import Course
from learners.lessons import Lessons, Schedule, Situations, Syllabus
from learners.population import Population
from learners.teachers.tutor import NotVerified, Tutor
from learners.trained import TrainedClass
from logic import chance
from logic.answers import Array

SCHEDULES = [Schedule(300, 0.05, alpha, slack=0.1) for alpha in (0.02, 0.005, 0.001, 1e-4)]
"""Tried in turn until a child fits what it has met, so that it keeps a simple network."""
_MARGIN = 0.02


@dataclass(frozen=True, eq=False)
class Practice:
    """A class as it stands after some games.

    Attributes:
        met: for each child, the rows of its syllabus that it has met.
        games: how many games it has learned from.
        replayable: whether those were the seed's own games, so that a command can repeat them.
    """

    trained: TrainedClass
    syllabi: Sequence[Syllabus]
    met: tuple[Array, ...]
    games: int = 0
    replayable: bool = True

    @classmethod
    def start(cls, trained: TrainedClass) -> "Practice":
        nothing = (np.zeros(0, np.int64),) * trained.puzzle.children
        return cls(trained, trained.mapping.syllabi(trained.puzzle), nothing)

    def situations_met(self, seats: Array, inputs: Array) -> Array:
        """For each row of inputs, its row in the syllabus of that seat; -1 if it has none."""
        rows, keys = np.full(len(seats), -1), _row_keys(inputs)
        for syllabus, mine in self._by_syllabus(seats):
            listed, order = _index(syllabus)
            places = np.searchsorted(listed, keys[mine]).clip(max=len(listed) - 1)
            rows[mine] = np.where(listed[places] == keys[mine], order[places], -1)
        return rows

    def wrong(self, seats: Array, rows: Array) -> Array:
        """Whether the child in each seat now answers that row of its syllabus wrongly."""
        wrong, learners = np.zeros(len(seats), bool), self.trained.learners
        for syllabus, mine in self._by_syllabus(seats):
            inputs, answers = syllabus.everything().take(rows[mine])
            said = learners.thresholds.read(learners.predict(seats[mine], inputs))
            wrong[mine] = (said != answers).any(axis=1)
        return wrong

    def after(self, games: int, seats: Array, rows: Array) -> "Practice":
        """The class after some more games, in which each of `seats` met that row."""
        met = list(self.met)
        for seat in np.unique(seats).tolist():
            met[seat] = np.union1d(met[seat], rows[seats == seat])
        later = replace(self, met=tuple(met), games=self.games + games)
        erred = np.unique(seats[self.wrong(seats, rows)]).tolist()
        if not erred:
            return later
        learners, lessons = copy.deepcopy(self.trained.learners), list(self.trained.lessons)
        revise(learners, {seat: later.lessons_of(seat) for seat in erred}, len(met))
        for seat in erred:
            lessons[seat] = len(met[seat])
        return replace(
            later, trained=replace(self.trained, learners=learners, lessons=tuple(lessons))
        )

    def lessons_of(self, seat: int) -> Situations:
        """All that one child has met, with the right answers."""
        return self.syllabi[seat].everything().take(self.met[seat])

    def _by_syllabus(self, seats: Array) -> list[tuple[Syllabus, Array]]:
        if len(set(self.syllabi)) == 1:
            return [(self.syllabi[0], np.arange(len(seats)))]
        return [(self.syllabi[seat], np.flatnonzero(seats == seat)) for seat in np.unique(seats)]


def revise(learners: Population, met: dict[int, Situations], children: int) -> None:
    """Train some of a class's learners until each is right on all that it has met."""
    left = list(met)
    for schedule in SCHEDULES:
        each = [Lessons.of(met[one], _balanced(met[one]), [len(met[one].inputs)]) for one in left]
        learners.fit(np.array(left), Lessons.together(each), schedule)
        left = [one for one in left if _misses(learners, one, met[one])]
        if not left:
            return
    # In a large class a few sharp cases drown among the rest. The tutor's way is to dwell on those.
    nothing = Syllabus(met[left[0]].take(slice(0)))
    syllabi = [Syllabus(met[seat]) if seat in left else nothing for seat in range(children)]
    with suppress(NotVerified):  # It will try again after the next game.
        Tutor(most_restarts=2).teach(Course(learners, np.arange(children), lambda: syllabi))


def _misses(learners: Population, learner: int, situations: Situations) -> bool:
    return bool((learners.worst_misses(np.array([learner]), situations, _MARGIN) >= 0).any())


def _balanced(situations: Situations) -> Array:
    """Weights that keep the few yeses and noes from drowning among the unknowns."""
    times = np.bincount(situations.answers[:, 0])
    weights: Array = np.sqrt(times.max() / times[situations.answers[:, 0]])
    return weights


def _row_keys(inputs: Array) -> Array:
    """A 64-bit hash of each row."""
    return chance.key(*(np.asarray(inputs, float) + 0.0).view(np.uint64).T)  # -0 + 0 is 0.


@lru_cache(maxsize=32)
def _index(syllabus: Syllabus) -> tuple[Array, Array]:
    keys = _row_keys(syllabus.everything().inputs)
    order = keys.argsort()
    return keys[order], order
