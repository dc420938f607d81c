"""Exact inference about a forehead, among classmates who follow the rules and sometimes slip."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logic.answers import NOT_HEARD, Batch
from logic.mind import Mind, require_classic
from logic.puzzle import Puzzle
from logic.rules import rule
from logic.view import View


class Belief(NamedTuple):
    """The default memory, and the probability of being muddy."""

    at_least: Batch
    claim: Batch
    muddy: Batch


@dataclass(frozen=True)
class BayesMind(Mind):
    """Outputs the exact posterior of its own forehead, given each seat's chance of a slip.

    Were it clean, and were it muddy, it knows what each undecided classmate would mean to say.
    That answer is heard with probability 1 - slip, and each of the others with slip / 2.
    It passes over answers that it did not hear, and does not allow for others' accidents.
    """

    slips: tuple[float, ...]

    uses_chance = False
    cautious = True

    def check(self, puzzle: Puzzle) -> None:
        require_classic(puzzle, "The bayes listener", "the exact mind")

    def start(self, view: View) -> Belief:
        at_least, claim = super().start(view)
        return Belief(at_least, claim, np.where(view.seen == 0, 1.0, 0.5))

    def remember(self, view: View, memory: Belief) -> Belief:
        heard, before = view.heard, view.heard.until(view.heard.rounds - 1)
        undecided, said = view.others(before.since == 0), view.others(heard.answers)
        informative = undecided & (said != NOT_HEARD)
        if not heard.complete:
            # After a gap, it cannot tell in which round an answer was first given.
            late = (heard.since == heard.rounds) & (heard.unknown_until < heard.rounds - 1)
            informative = informative & ~view.others(late).any(axis=-1, keepdims=True)
        they_see = np.asarray(view.seen)[..., None] - view.others(view.foreheads)
        claim = np.asarray(before.claims)[..., None] > 0
        # Until a claim the others count every round, also any that this child has missed.
        at_least = np.where(claim, np.asarray(memory.at_least)[..., None], heard.rounds)
        slip, likelihoods = view.others(np.array(self.slips)), []
        for own in 0, 1:
            chances = np.where(said == rule(they_see + own, at_least, claim), 1 - slip, slip / 2)
            likelihoods.append(np.where(informative, chances, 1).prod(axis=-1))
        clean, muddy = likelihoods[0] * (1 - memory.muddy), likelihoods[1] * memory.muddy
        # What cannot happen either way, as a lie cannot when nobody slips, teaches nothing.
        possible = clean + muddy > 0
        belief = np.where(possible, muddy / np.where(possible, clean + muddy, 1), memory.muddy)
        plain = super().remember(view, memory)
        return Belief(plain.at_least, plain.claim, belief)

    def output(self, view: View, memory: Belief) -> Batch:
        return memory.muddy
