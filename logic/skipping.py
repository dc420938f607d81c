"""Rounds of the classic puzzle that the array driver need not play one by one.

A large class spends nearly all of a game saying unknown, and a badly taught one then repeats itself
until the last round. Both can be passed over when every mind vouches for it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logic.answers import Array
from logic.mind import Mind
from logic.transcript import Transcript
from logic.view import View

SMALLEST_CLASS = 40
"""Below this, games are too short for the checks to pay."""


class Seated(NamedTuple):
    mind: Mind
    view: View


def silent_rounds(groups: Sequence[Seated], said: Transcript) -> int:
    """How many of the coming rounds are sure to bring no new answer in any game.

    The minds are asked before rounds 1, 2, 4, 8 and so on, which keeps the asking cheap.
    """
    coming = said.rounds + 1
    if coming.bit_count() > 1 or np.any(said.claims):
        return 0
    undecided = (said.since[:, 0] == 0).any(axis=0)
    most = groups[0].view.puzzle.children - said.rounds  # The last round is always played.
    for mind, view in groups:
        most = min(most, mind.silent_rounds(view, undecided[view.seat], most))
    return most


def stuck_games(groups: Sequence[Seated], said: Transcript) -> Array:
    """(games,) whether each is sure to repeat its latest round for ever.

    After a claim the default memory stops changing. A timeless mind that has let one such round
    pass will therefore let them all pass.
    """
    timeless = all(mind.timeless for mind, _ in groups)
    nothing_new = said.since[:, 0].max(axis=1) < said.rounds
    return np.asarray(timeless & nothing_new & (said.claims[:, 0] > 0))
