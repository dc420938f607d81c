"""How sights and answers reach the children when there is no accident."""

import numpy as np

from logic.answers import NOT_HEARD, Array
from logic.inbox import Inbox
from logic.transcript import Transcript
from logic.view import View


class Delivery:
    """What both drivers ask of a channel. This one gives each child all that the puzzle allows."""

    @property
    def uses_chance(self) -> bool:
        """Whether it may do anything else, so that one deal can turn out in several ways."""
        return False

    def opening(self, view: View) -> View:
        """The view that each child really starts with, given the one that it should have."""
        return view

    def inbox(self, view: View, said: Transcript) -> Transcript:
        """What each child has heard after a round. `view` is as it stood before that round."""
        if view.puzzle.hears is None:
            return said
        return Inbox.following(view.heard, audible(view, said.answers))


PERFECT = Delivery()


def audible(view: View, answers: Array) -> Array:
    """(..., n) answers, less those of the children that each viewer cannot hear."""
    if view.puzzle.hears is None:
        return answers
    return np.where(view.puzzle.hearing[view.seat], answers, np.int8(NOT_HEARD))


def heard_without_accident(view: View, said: Transcript) -> Transcript:
    """The inbox that the viewer would hold if all that was said had been delivered."""
    if view.puzzle.hears is None or said.rounds == 0:
        return said
    hears = view.puzzle.hearing[view.seat]
    answers, since = audible(view, said.answers), said.since * hears
    return Inbox(answers, since, said.rounds, said.unknown_until * hears, False)
