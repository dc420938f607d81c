"""The fuzzy listener that the paper proposes: each answer is blurred by distrust of its speaker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learners.listeners.evidence import COUNTS, EvidenceMapping
from learners.listeners.fuzzy_network import Fuzzy, FuzzyNetwork
from learners.listeners.wary import STEPS, Apprenticeship, fit_listener
from logic.answers import Array, Batch
from logic.mind import Memory, Mind
from logic.puzzle import Puzzle
from logic.view import View


class _BlurredEvidence(EvidenceMapping):
    """The evidence's centres, then its spreads. Each answer's part in a tally is uncertain by the
    share `distrust` of itself, and what the child sees and counts is crisp."""

    def inputs(self, view: View, memory: Memory) -> Array:
        centres, parts = super().inputs(view, memory), np.stack([1 - self.distrust, self.distrust])
        crisp = np.zeros((*centres.shape[:-1], len(COUNTS)))
        return np.concatenate([centres, crisp, self.tally(view, memory, parts * self.distrust)], -1)


def _fuzzy(inputs: Array) -> Fuzzy:
    return Fuzzy(*np.split(inputs.reshape(-1, inputs.shape[-1]), 2, axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class FuzzyMind(Mind):
    mapping: _BlurredEvidence
    network: FuzzyNetwork

    uses_chance = False
    cautious = True

    def output(self, view: View, memory: Memory) -> Batch:
        inputs = self.mapping.inputs(view, memory)
        return self.network.defuzzify(_fuzzy(inputs)).reshape(inputs.shape[:-1])


def train_fuzzy(
    puzzle: Puzzle, classmates: Sequence[Mind], slips: Sequence[float], seed: int
) -> Mind:
    """Starts from a crisp network fitted to the centres, then trains as a fuzzy one.

    Its target is how often it turned out muddy, give or take the standard error of that share.
    """
    games = Apprenticeship.among(puzzle, classmates, seed)
    mapping = _BlurredEvidence(games.record())
    experience = games.experience(mapping)
    inputs, times, share = _fuzzy(experience.inputs), experience.times, experience.muddy_share
    crisp = fit_listener(experience._replace(inputs=inputs.centre), seed)
    targets = Fuzzy(share, np.sqrt(share * (1 - share) / times))
    return FuzzyMind(
        mapping, FuzzyNetwork.around(crisp, 1e-3).fit(inputs, targets, np.sqrt(times), STEPS)
    )
