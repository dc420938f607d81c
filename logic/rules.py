"""The paper's Table 1, for any number of children."""

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array, Batch
from logic.mind import Memory, Mind, require_classic
from logic.puzzle import Puzzle
from logic.view import View


def rule(seen: Batch, at_least: Batch, claim: Batch) -> Array:
    """After a claim, no; if more must be muddy than the child sees, yes; else unknown."""
    return np.where(claim, NO, np.where(at_least > seen, YES, UNKNOWN))


class RulesMind(Mind):
    """Follows the rules, and so trusts every claim."""

    uses_chance = False
    timeless = True

    def output(self, view: View, memory: Memory) -> Batch:
        return rule(view.seen, memory.at_least, memory.claim) / 2

    def silent_rounds(self, view: View, undecided: Array, most: int) -> int:
        return max(0, int(np.min(view.seen)) - view.heard.rounds)

    def check(self, puzzle: Puzzle) -> None:
        require_classic(puzzle, "The rules mind", "the exact or the network mind")
