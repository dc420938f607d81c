"""The wary listener: a network that learns from play how far to believe its classmates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learners.experience import Experience, Newcomer, gather
from learners.lessons import Lessons, Schedule
from learners.listeners.evidence import EvidenceMapping, past_record
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.training import child_keys
from logic.answers import Array
from logic.chance import derive_seed
from logic.mind import Mind
from logic.puzzle import Puzzle

GAMES = 60_000
RECORD_GAMES = 4000
HIDDEN = 24
SCHEDULES = Schedule(1000, 0.02, 0.3), Schedule(1000, 0.005, 0.1)


class Apprenticeship(NamedTuple):
    """The games in which a listener only watches, and learns its forehead at the end of each."""

    puzzle: Puzzle
    minds: list[Mind]
    mud: Array
    seed: int

    @classmethod
    def among(cls, puzzle: Puzzle, classmates: Sequence[Mind], seed: int) -> "Apprenticeship":
        seed = derive_seed(seed, "apprenticeship")  # Never the games that it is judged on.
        mud = puzzle.deal(seed, np.arange(GAMES))
        return cls(puzzle, [Newcomer(), *classmates], mud, seed)

    def record(self) -> Array:
        return past_record(self.puzzle, self.minds, self.mud[:RECORD_GAMES], self.seed)

    def experience(self, mapping: EvidenceMapping) -> Experience:
        return gather(self.puzzle, self.minds, mapping, mapping.inputs, self.mud, self.seed, [0])[0]


def fit_listener(experience: Experience, seed: int) -> Networks:
    """Regress the forehead on the evidence. Rare situations count for more than their share."""
    inputs, times, muddy_share = experience
    networks = Networks.new(child_keys(seed, np.arange(1)), inputs.shape[1], hidden=HIDDEN)
    for schedule in SCHEDULES:
        networks.fit(np.arange(1), Lessons.one(inputs, muddy_share, np.sqrt(times)), schedule)
    return networks


def train_wary(
    puzzle: Puzzle,
    classmates: Sequence[Mind],
    slips: Sequence[float],
    seed: int,
    use_record: bool = True,
) -> Mind:
    """It is not told the slip rate. Without `use_record`, all speakers look alike to it."""
    games = Apprenticeship.among(puzzle, classmates, seed)
    mapping = EvidenceMapping(games.record() if use_record else np.zeros(puzzle.children))
    return NetworkMind(mapping, fit_listener(games.experience(mapping), seed))
