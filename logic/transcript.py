"""Everything said so far: the one object that a round's broadcast shares with every child."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from logic.answers import UNKNOWN, YES, Array, Batch

NEVER = np.iinfo(np.int16).max
"""A round later than any that is played."""


@dataclass(frozen=True, eq=False)
class Transcript:
    """The answers of `rounds` rounds.

    A yes or no binds, so two (..., n) arrays hold it all: each child's latest answer, and the
    round `since` which it has given that yes or no (0 while it has not).
    """

    answers: Array
    since: Array
    rounds: int

    @classmethod
    def empty(cls, *shape: int) -> Self:
        return cls(np.full(shape, UNKNOWN, np.int8), np.zeros(shape, np.int16), 0)

    def after(self, said: Array) -> "Transcript":
        """The transcript one round on, in which the undecided children said `said`."""
        change = (said.astype(np.int8) - UNKNOWN) * (self.since == 0)
        since = self.since + (change != 0) * np.int16(self.rounds + 1)
        return Transcript(self.answers + change, since, self.rounds + 1)

    def until(self, rounds: int) -> "Transcript":
        """The transcript as it stood after an earlier round."""
        said = self.since <= rounds
        return Transcript(np.where(said, self.answers, UNKNOWN), self.since * said, rounds)

    def take(self, games: Batch) -> "Transcript":
        return Transcript(self.answers[games], self.since[games], self.rounds)

    @cached_property
    def claims(self) -> Batch:
        """How many children have said yes."""
        return _plain((self.answers == YES).sum(axis=-1, dtype=np.int16))

    @cached_property
    def claimant(self) -> Batch:
        """The seat of one child who has said yes, if any has."""
        return _plain((self.answers == YES).argmax(axis=-1))


def _plain(values: Batch) -> Batch:
    # Every Mesa child reads these each round, and Python's numbers are quicker than NumPy's.
    return values if values.ndim else values.item()


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Where each distinct row of a table first stands, and for every row which of them it is."""
    rows = np.ascontiguousarray(rows)
    whole = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))[:, 0]
    _, first, kind = np.unique(whole, return_index=True, return_inverse=True)
    return first, kind


def equal_rows(rows: Array) -> Iterator[Array]:
    """The indices of each group of equal rows."""
    _, kind = distinct_rows(rows)
    yield from np.split(kind.argsort(kind="stable"), np.bincount(kind).cumsum()[:-1])
