"""What has been said so far, as one object that a perfect broadcast shares with every child."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array, Batch

NEVER = np.iinfo(np.int16).max
"""A round later than any that is played."""


class Transcript:
    """The answers of `rounds` rounds.

    A yes or no binds, so two (..., n) arrays hold it all. A child that has not heard everything
    holds a subclass from `logic.inbox`, which reads the same way.

    Attributes:
        answers: each child's latest answer: 0 no, 1 unknown, 2 yes, or 3 if it was not heard.
        since: the round in which its yes or no was first heard; 0 if none has been.
        rounds: how many rounds have been played.
        complete: whether every answer of every round was heard.
        missed: (...) whether the latest broadcast was missed altogether.

    >>> heard = Transcript.empty(3).after(np.array([1, 1, 1])).after(np.array([2, 1, 2]))
    >>> heard.since.tolist(), heard.claims
    ([2, 0, 2], 2)
    """

    complete = True
    missed: Batch = False

    def __init__(self, answers: Array, since: Array, rounds: int) -> None:
        self.answers, self.since, self.rounds = answers, since, rounds

    @staticmethod
    def empty(*shape: int) -> "Transcript":
        """The transcript before the first round."""
        return Transcript(np.full(shape, UNKNOWN, np.int8), np.zeros(shape, np.int16), 0)

    def after(self, said: Array) -> "Transcript":
        """The transcript one round on, in which the undecided children said `said`."""
        change = (said.astype(np.int8) - UNKNOWN) * (self.since == 0)
        since = self.since + (change != 0) * np.int16(self.rounds + 1)
        return Transcript(self.answers + change, since, self.rounds + 1)

    def until(self, rounds: int) -> "Transcript":
        """The transcript as it stood after an earlier round."""
        said = self.since <= rounds
        return Transcript(np.where(said, self.answers, UNKNOWN), self.since * said, rounds)

    def take(self, some: Batch) -> "Transcript":
        """Part of the first batch axis. A transcript without one is the same for all."""
        if self.since.ndim == 1:
            return self
        return Transcript(self.answers[some], self.since[some], self.rounds)

    def split(self, count: int) -> list["Transcript"]:
        """Each listener's own transcript, out of one game's."""
        if self.since.ndim == 1:
            return [self] * count
        return [self.take(listener) for listener in range(count)]

    @cached_property
    def unknown_until(self) -> Array:
        """(..., n) the last round in which each child was heard to be still undecided."""
        return np.where(self.since > 0, self.since - 1, np.int16(self.rounds))

    def agrees(self, answers: Array, since: Array) -> Array:
        """(..., n) whether each child of some finished games would have sounded like this."""
        not_too_early = (since == 0) | (since > self.unknown_until)
        as_heard = (since > 0) & (since <= self.since) & (answers == self.answers)
        agreeing: Array = not_too_early & (as_heard | (self.since == 0))
        return agreeing

    @cached_property
    def claims(self) -> Batch:
        """How many children have been heard to say yes."""
        return plain((self.answers == YES).sum(axis=-1, dtype=np.int16))

    @cached_property
    def claimant(self) -> Batch:
        """The seat of one child who has said yes, if any has."""
        return plain((self.answers == YES).argmax(axis=-1))

    @cached_property
    def denials(self) -> Batch:
        """How many children have been heard to say no."""
        return plain((self.answers == NO).sum(axis=-1, dtype=np.int16))

    @cached_property
    def denier(self) -> Batch:
        """The seat of one child who has said no, if any has."""
        return plain((self.answers == NO).argmax(axis=-1))

    @cached_property
    def quiet(self) -> Batch:
        """Whether the latest broadcast arrived, and nobody in it said yes."""
        return plain(np.logical_and(self.claims == 0, np.logical_not(self.missed)))

    def __repr__(self) -> str:
        return f"<Transcript of {self.answers.shape[-1]:,} children after round {self.rounds:,}>"


def plain(values: Batch) -> Batch:
    """An array as it is, or a Python number if it has no axes: a Mesa child is quicker on those."""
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
