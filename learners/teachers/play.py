"""Learning with no teacher at all: from games, and the mud revealed after each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learners.course import Course, Teacher
from learners.experience import Experience, Newcomer, gather
from learners.lessons import Lessons, Schedule, Situations
from learners.mappings import Mapping
from learners.network_mind import NetworkMind
from logic.answers import Array
from logic.errors import BadInput, within
from logic.mind import Mind, require_classic
from logic.puzzle import Puzzle

MAX_CHILDREN = 16
SCHEDULES = [
    Schedule(500, 0.02, alpha, slack=0.1, by_heart=True)
    for alpha in (0.1, 0.03, 0.01, 0.003, 0.001, 0.0001)
]
"""Tried in turn until a child fits what it met, so that it keeps the simplest network that does."""
PATIENCE = 3
"""Generations in a row in which a child may fail to fit what it met before it starts afresh."""
_MARGIN = 0.05
_FEWEST_GAMES = 2000


@dataclass(frozen=True)
class PlayTeacher(Teacher):
    """Each generation plays every deal, then each child regresses its forehead on its inputs.

    Playing every deal equally often is fair-coin mud without the sampling noise, so among careful
    children the mean forehead is exactly 0, 0.5 or 1. What children say in round 1 depends on
    nobody; once that is right, so is the evidence of round 2, and so on. Teaching ends when a
    generation's games hold no surprise for anyone. `watch` is shown each generation's mind.
    """

    watch: Callable[[Mind], None] | None = None

    def check(self, puzzle: Puzzle, mapping: Mapping) -> None:
        # Elsewhere a forehead can be likely without being known, and children would guess.
        require_classic(puzzle, "The play teacher", "the tutor")
        within("With the play teacher, children", puzzle.children, 1, MAX_CHILDREN)

    def teach(self, course: Course) -> Array:
        ground = course.playground
        if ground is None:
            raise BadInput(
                "The play teacher needs a whole class and its games; there is none here."
            )
        puzzle, mapping, ledger = ground.puzzle, ground.mapping, ground.mapping.ledger
        deals = puzzle.every_deal()
        mud = np.tile(deals, (-(-_FEWEST_GAMES // len(deals)), 1))
        mind: Mind = Newcomer()
        generations = 3 * puzzle.children + 6
        stuck: dict[int, int] = {}
        for generation in range(generations):
            seed = (int(course.keys[0]) >> 2) + generation
            met = gather(puzzle, ground.seat(mind), ledger, ledger.inputs, mud, seed)
            surprised = _surprised(course, met) if generation else list(met)
            if not surprised:
                break
            for seat in surprised:
                if stuck.get(seat) == PATIENCE:
                    course.learners.restart(seat, grow=False)
                    del stuck[seat]
            stuck = {seat: stuck.get(seat, 0) + 1 for seat in self._learn(course, met, surprised)}
            mind = NetworkMind(mapping, mapping.players(course.learners))
            if self.watch:
                self.watch(mind)
            course.progress(generation + 1, generations)
        return np.zeros(puzzle.children, int)

    def _learn(self, course: Course, met: dict[int, Experience], seats: list[int]) -> list[int]:
        """Fit these children to what they met, and return those who could not be fitted."""
        for schedule in SCHEDULES:
            lessons = [
                Lessons.one(met[s].inputs, met[s].muddy_share, np.log1p(met[s].times))
                for s in seats
            ]
            course.learners.fit(np.array(seats), Lessons.together(lessons), schedule)
            seats = _surprised(course, {seat: met[seat] for seat in seats})
            if not seats:
                break
        return seats


def _surprised(course: Course, met: dict[int, Experience]) -> list[int]:
    """The children whose answers somewhere disagree with how often they turned out muddy."""
    seats = []
    for seat, experience in met.items():
        answers = course.learners.thresholds.read(experience.muddy_share)
        seen = Situations(experience.inputs, answers[:, None])
        if (course.learners.worst_misses(np.array([seat]), seen, _MARGIN) >= 0).any():
            seats.append(seat)
    return seats
