"""The wary listener: a network that learns from play how far to believe its classmates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learners.experience import Experience, gather
from learners.lessons import Lessons, Schedule
from learners.listeners.evidence import EvidenceMapping, past_record
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.training import child_keys
from logic.answers import Array, Batch
from logic.chance import derive_seed, uniform
from logic.mind import Memory, Mind
from logic.puzzle import Puzzle
from logic.view import View

GAMES = 60_000
RECORD_GAMES = 4000
MOST_LESSONS = 5000
HIDDEN = 24
SCHEDULES = Schedule(1000, 0.02, 0.3), Schedule(1000, 0.005, 0.1)


class _Apprentice(Mind):
    """Says unknown until the first claim. After that there is no more to learn, so it leaves."""

    def output(self, view: View, memory: Memory) -> Batch:
        return np.where(memory.claim, 0.0, 0.5)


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
        return cls(puzzle, [_Apprentice(), *classmates], mud, seed)

    def record(self) -> Array:
        return past_record(self.puzzle, self.minds, self.mud[:RECORD_GAMES], self.seed)

    def experience(self, mapping: EvidenceMapping) -> Experience:
        """What it met; if that is too much, a sample that favours the commoner situations."""
        met = gather(self.puzzle, self.minds, mapping, mapping.inputs, self.mud, self.seed, [0])[0]
        priority = met.times / (1 - uniform(self.seed, "lessons", np.arange(len(met.times))))
        kept = np.sort(np.argsort(-priority, kind="stable")[:MOST_LESSONS])
        return Experience(*(part[kept] for part in met))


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
