"""Transcripts with gaps: what a child holds when not every answer has reached it."""

from functools import cached_property

import numpy as np

from logic import chance
from logic.answers import NO, NOT_HEARD, UNKNOWN, YES, Array, Batch
from logic.transcript import NEVER, Transcript, plain


class Inbox(Transcript):
    """Any pattern of answers heard and not heard. The first yes or no heard from a child stands."""

    complete = False

    def __init__(
        self, answers: Array, since: Array, rounds: int, unknown_until: Array, missed: Batch
    ) -> None:
        super().__init__(answers, since, rounds)
        self.unknown_until, self.missed = unknown_until, missed

    @staticmethod
    def following(before: Transcript, arrived: Array) -> "Inbox":
        """The inbox one round after `before`, given the (..., n) answers that arrived."""
        round, undecided = np.int16(before.rounds + 1), before.since == 0
        decides = undecided & ((arrived == YES) | (arrived == NO))
        return Inbox(
            np.where(undecided, arrived, before.answers).astype(np.int8, copy=False),
            before.since + decides * round,
            before.rounds + 1,
            np.where(undecided & (arrived == UNKNOWN), round, before.unknown_until),
            plain((arrived == NOT_HEARD).all(axis=-1)),
        )

    def after(self, said: Array) -> Transcript:
        return Inbox.following(self, said)

    def until(self, rounds: int) -> Transcript:
        """As of an earlier round. Who was heard undecided later counts as heard then too."""
        said, unknown_until = self.since <= rounds, self.unknown_until.clip(max=rounds)
        since = self.since * said
        undecided = np.where(unknown_until == rounds, UNKNOWN, NOT_HEARD).astype(np.int8)
        answers = np.where(since > 0, self.answers, undecided)
        return Inbox(answers, since, rounds, unknown_until, plain((answers == NOT_HEARD).all(-1)))

    def take(self, some: Batch) -> Transcript:
        if self.since.ndim == 1:
            return self
        missed = plain(np.broadcast_to(self.missed, self.since.shape[:-1])[some])
        parts = self.answers[some], self.since[some], self.rounds, self.unknown_until[some]
        return Inbox(*parts, missed)


class LossyInbox(Inbox):
    """Everything that was `said`, less the broadcasts that each child lost by chance.

    Most minds ask only whether anyone has decided. So the arrays with an entry for every pair of
    children are worked out on demand, from the keyed draws, and a round costs little otherwise.
    """

    def __init__(
        self, said: Transcript, keys: Batch, loss: float, missed: Batch, tallies: list[Batch]
    ) -> None:
        self._said, self._keys, self.loss, self.rounds = said, keys, loss, said.rounds
        self.missed = missed
        self.claims, self.claimant, self.denials, self.denier = tallies

    @staticmethod
    def next(before: Transcript, said: Transcript, keys: Array, loss: float) -> "LossyInbox":
        """The inbox one round after `before`, which must itself differ from `said` by loss only."""
        missed = lost(keys, loss, said.rounds)
        pairs = zip(_tallies(before), _tallies(said), strict=True)
        return LossyInbox(said, keys, loss, missed, [np.where(missed, *pair) for pair in pairs])

    def take(self, some: Batch) -> Transcript:
        if np.ndim(self.missed) == 0:
            return self
        missed, *tallies = (plain(part[some]) for part in (self.missed, *_tallies(self)))
        return LossyInbox(self._said.take(some), self._keys[some], self.loss, missed, tallies)

    def split(self, count: int) -> list[Transcript]:
        columns = (part.tolist() for part in (self._keys, self.missed, *_tallies(self)))
        return [
            LossyInbox(self._said, key, self.loss, missed, tallies)
            for key, missed, *tallies in zip(*columns, strict=True)
        ]

    @cached_property
    def answers(self) -> Array:  # type: ignore[override]
        undecided = np.where(self.missed, NOT_HEARD, UNKNOWN).astype(np.int8)[..., None]
        return np.where(self.since > 0, self._said.answers, undecided)

    @cached_property
    def since(self) -> Array:  # type: ignore[override]
        # A yes or no said in some round is heard in the next broadcast that arrives, if any does.
        arrivals = np.where(self._arrivals > 0, self._arrivals, NEVER)
        next_arrival = np.minimum.accumulate(arrivals[..., ::-1], axis=-1)[..., ::-1]
        next_arrival[next_arrival == NEVER] = 0
        next_arrival[..., 0] = 0  # For a speaker who has not decided.
        return _at_rounds(next_arrival, self._said.since)

    @cached_property
    def unknown_until(self) -> Array:
        last_arrival = np.maximum.accumulate(self._arrivals, axis=-1)
        return _at_rounds(last_arrival, self._said.unknown_until)

    @cached_property
    def _arrivals(self) -> Array:
        """(..., rounds + 1) each round's own number, from 0, or 0 if its broadcast was lost."""
        rounds = np.arange(self.rounds + 1, dtype=np.int16)
        return np.where(
            lost(np.asarray(self._keys, np.uint64)[..., None], self.loss, rounds), 0, rounds
        )


def _tallies(heard: Transcript) -> list[Batch]:
    return [heard.claims, heard.claimant, heard.denials, heard.denier]


def lost(keys: Array, loss: float, round: Batch) -> Array:
    """Whether the child with each chance key misses a round's broadcast."""
    return chance.uniform(keys, "loss", round) < loss


def _at_rounds(by_round: Array, rounds: Array) -> Array:
    """For each listener, its entry of `by_round` at each speaker's round."""
    each = np.broadcast_to(rounds, (*by_round.shape[:-1], rounds.shape[-1]))
    return np.take_along_axis(by_round, each, axis=-1)
