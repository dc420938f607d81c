"""The wary listener: a network that learns from play how far to believe its classmates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learners.course import child_keys
from learners.experience import Experience, gather
from learners.lessons import Lessons, Schedule
from learners.listeners.evidence import EvidenceMapping, past_record
from learners.listeners.fuzzy_network import Fuzzy, FuzzyNetwork
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.regressors import Layers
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
STEPS = 150
"""Steps of L-BFGS after those schedules, for the crisp and the fuzzy network alike."""


class _Apprentice(Mind):
    """Says unknown until the first claim. After that there is no more to learn, so it leaves."""

    def output(self, view: View, memory: Memory) -> Batch:
        return np.where(memory.claim, 0.0, 0.5)


class WaryMind(NetworkMind):
    """A network that has learned to hold back when its classmates may have slipped."""

    uses_chance = False
    cautious = True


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


def fit_listener(experience: Experience, seed: int) -> Layers:
    """Regress the forehead on the evidence. Rare situations count for more than their share."""
    inputs, times, muddy_share = experience
    networks = Networks.new(child_keys(seed, np.arange(1)), inputs.shape[1], hidden=HIDDEN)
    for schedule in SCHEDULES:
        networks.fit(np.arange(1), Lessons.one(inputs, muddy_share, np.sqrt(times)), schedule)
    return networks.layers(0)


def train_wary(
    puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int
) -> Mind:
    """It is not told the slip rates, but keeps a record of each classmate."""
    games = Apprenticeship.among(puzzle, classmates, seed)
    return _trained(games, EvidenceMapping(games.record()), seed)


def train_forgetful(
    puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int
) -> Mind:
    """The wary listener without its records, so that all speakers look alike to it."""
    games = Apprenticeship.among(puzzle, classmates, seed)
    return _trained(games, EvidenceMapping(np.zeros(puzzle.children)), seed)


def _trained(games: Apprenticeship, mapping: EvidenceMapping, seed: int) -> Mind:
    """It gets the fuzzy listener's training, step for step, so that the two can be compared."""
    experience = games.experience(mapping)
    inputs, targets = (
        Fuzzy(x, np.zeros_like(x)) for x in (experience.inputs, experience.muddy_share)
    )
    start = FuzzyNetwork.around(fit_listener(experience, seed), 0)
    crisp = start.fit(inputs, targets, np.sqrt(experience.times), STEPS, levels=[1.0])
    return WaryMind(mapping, Networks.of([crisp.centres()]))
