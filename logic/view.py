"""What a child has to go on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logic import chance
from logic.answers import Array, Batch
from logic.errors import BadInput
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.transcript import Transcript, plain


@dataclass(frozen=True, eq=False, repr=False)
class View:
    """What a child has been shown, and its inbox. Its own forehead is not in here.

    One view may stand for many children in many games. Its batch axes are written `...` below, and
    the other fields broadcast against them. One child's view has no batch axes. A view never
    changes: `seeing` and `hearing` make new ones.

    Attributes:
        puzzle: what everyone knows about the game.
        seat: (...) the child's place, counted from 0.
        observed: (..., k) the values that it has been shown. Among muddy children, `foreheads`.
        chance_key: (...) the key of its random draws in this game.
        heard: the `Transcript` of what has reached it.
    """

    puzzle: Puzzle
    seat: Batch
    observed: Array
    chance_key: Batch
    heard: Transcript

    def __post_init__(self) -> None:
        # An edit in place would leave `seen` behind, and alter the record of earlier rounds.
        frozen = np.asarray(self.observed).view()
        frozen.flags.writeable = False
        vars(self)["observed"] = frozen

    @property
    def foreheads(self) -> Array:
        """(..., n) True where it sees mud; False for a clean or an unseen forehead."""
        return self.observed

    @cached_property
    def seen(self) -> Batch:
        """(...) how many muddy children it sees."""
        return plain(self.observed.astype(bool, copy=False).sum(axis=-1, dtype=np.int16))

    @property
    def round(self) -> int:
        """The round that the child is about to answer in."""
        return self.heard.rounds + 1

    @property
    def another_claims(self) -> Batch:
        """(...) whether it has heard a yes that is not its own."""
        own_claim = self.heard.claimant == self.seat
        return self.heard.claims > own_claim

    @property
    def another_denies(self) -> Batch:
        """(...) whether it has heard a no that is not its own."""
        own_denial = self.heard.denier == self.seat
        return self.heard.denials > own_denial

    def seeing(self, observed: Batch) -> "View":
        """This view with other foreheads, or other values shown. Its own forehead stays unseen."""
        try:
            shown = np.broadcast_to(np.array(observed, self.observed.dtype), self.observed.shape)
        except ValueError:
            count = self.observed.shape[-1]
            raise BadInput(f"A view holds {count} values, and cannot see {observed!r}.") from None
        if isinstance(self.puzzle, MuddyChildren):
            shown = shown & ~self.own_seat
        return View(self.puzzle, self.seat, shown, self.chance_key, self.heard)

    def hearing(self, heard: Transcript) -> "View":
        """This view with another inbox."""
        view = object.__new__(View)  # A copy keeps what was derived from `observed`.
        vars(view).update(vars(self), heard=heard)
        return view

    def take(self, some: Batch) -> "View":
        """Part of the first batch axis: one or more seats of one game, or some of many games."""
        seat = plain(self.seat[some]) if self.observed.ndim == 2 else self.seat
        view = View(
            self.puzzle, seat, self.observed[some], self.chance_key[some], self.heard.take(some)
        )
        vars(view)["seen"] = plain(self.seen[some])
        return view

    def as_batch(self) -> "View":
        """One child's view with a batch axis of length one, as minds are used to."""
        seat, key = np.array([self.seat]), np.array([self.chance_key])
        return View(self.puzzle, seat, self.observed[None], key, self.heard)

    def full(self, value: float) -> Batch:
        """The same value for every child in the batch."""
        return value if self.observed.ndim == 1 else np.full(self.observed.shape[:-1], value)

    def others(self, values: Array) -> Array:
        """(..., n) values, one a child, without the viewer's own: (..., n - 1)."""
        before = np.arange(self.puzzle.children - 1) < np.asarray(self.seat)[..., None]
        return np.where(before, values[..., :-1], values[..., 1:])

    def fits(self, answers: Array, since: Array) -> Array:
        """(...) whether the others, in some finished games, would have sounded as they did.

        Its own answers are left out: they tell it nothing, and after an accident would mislead it.
        """
        return np.asarray((self.heard.agrees(answers, since) | self.own_seat).all(axis=-1))

    @property
    def own_seat(self) -> Array:
        """(..., n) True at its own seat alone."""
        return np.asarray(np.arange(self.puzzle.children) == np.asarray(self.seat)[..., None])

    def draw(self, purpose: str) -> Array:
        """A uniform draw for each child, fixed by the seed, game, child, round and purpose."""
        return chance.uniform(self.chance_key, purpose, self.round)

    def __repr__(self) -> str:
        if self.observed.ndim > 1:
            return f"<View of {self.observed.shape[:-1]} children in round {self.round}>"
        return f"<View from seat {self.seat} in round {self.round}>"


def look(puzzle: Puzzle, worlds: Array, seats: Array, seed: int, games: Batch) -> View:
    """The opening views from some seats: (seats,) for one world, (games, seats) for many."""
    # Changing this label would change the slips of every seed that has been published.
    keys = chance.key(seed, "luck", np.asarray(games)[..., None], seats)
    shared = () if worlds.ndim == 1 else (len(worlds), 1)
    heard = Transcript.empty(*shared, puzzle.children)
    return View(puzzle, seats, puzzle.observe(worlds, seats), keys, heard)
