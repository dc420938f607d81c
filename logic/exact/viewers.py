"""A view's batch axes laid out as one list of agents."""

from collections.abc import Iterator
from functools import cached_property
from math import prod

import numpy as np

from logic.answers import Array, Batch
from logic.inbox import Inbox
from logic.view import View


class Viewers:
    """Each agent of each game that a view stands for, with its seat and what it observed."""

    def __init__(self, view: View) -> None:
        self.view, self.batch = view, view.observed.shape[:-1]
        self.seats = self.flat(np.asarray(view.seat, np.int16))
        self.observed = self.rows(view.observed)

    def flat(self, values: Batch) -> Array:
        """(viewers,) from values that broadcast over the batch axes."""
        return np.broadcast_to(values, self.batch).ravel()

    def rows(self, values: Array) -> Array:
        """(viewers, k) from (..., k) values."""
        width = values.shape[-1]
        return np.broadcast_to(values, (*self.batch, width)).reshape(prod(self.batch), width)

    def shaped(self, values: Array) -> Array:
        """(viewers,) values back on the batch axes."""
        return values.reshape(self.batch)

    @cached_property
    def inboxes(self) -> Inbox:
        """What each viewer has heard, as a transcript with one batch axis."""
        heard = self.view.heard
        answers, since, until = map(self.rows, (heard.answers, heard.since, heard.unknown_until))
        return Inbox(answers, since, heard.rounds, until, False)

    def by_seat(self) -> Iterator[tuple[int, Array]]:
        """Each seat that has a question, with the viewers in it."""
        for seat in np.unique(self.view.seat).tolist():
            if self.view.puzzle.asked[seat] and len(some := np.flatnonzero(self.seats == seat)):
                yield seat, some
