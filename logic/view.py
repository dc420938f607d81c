"""What a child has to go on."""

from typing import NamedTuple

import numpy as np

from logic import chance
from logic.answers import Array, Batch
from logic.puzzle import Puzzle
from logic.transcript import Transcript


class View(NamedTuple):
    """What a child sees and has heard. Its own forehead is not in here.

    One view may stand for many children in many games. Its batch axes, `...` below, are those of
    `seen`, and the other fields broadcast against them. One child's view has no batch axes.

    Attributes:
        seat: (...) the child's place, counted from 0.
        foreheads: (..., n) True where it sees mud; False for a clean or an unseen forehead.
        seen: (...) how many muddy children it sees.
        luck: (...) the key of its random draws in this game.
        heard: the transcript of the rounds so far.
    """

    puzzle: Puzzle
    seat: Batch
    foreheads: Array
    seen: Batch
    luck: Batch
    heard: Transcript

    @property
    def round(self) -> int:
        """The round that the child is about to answer in."""
        return self.heard.rounds + 1

    def hearing(self, heard: Transcript) -> "View":
        return View(self.puzzle, self.seat, self.foreheads, self.seen, self.luck, heard)

    def take(self, some: Batch) -> "View":
        """Part of the first batch axis: some seats of one game, or some of many games."""
        seat = self.seat[some] if self.seen.ndim == 1 else self.seat
        return View(
            self.puzzle, seat, self.foreheads[some], self.seen[some], self.luck[some], self.heard
        )

    def full(self, value: float) -> Batch:
        """The same value for every child in the batch."""
        return value if isinstance(self.seen, int) else np.full(self.seen.shape, value)

    def others(self, values: Array) -> Array:
        """(..., n) values, one a child, without the viewer's own: (..., n - 1)."""
        before = np.arange(self.puzzle.children - 1) < np.asarray(self.seat)[..., None]
        return np.where(before, values[..., :-1], values[..., 1:])

    def draw(self, purpose: str) -> Array:
        """A uniform draw for each child, fixed by the seed, game, child, round and purpose."""
        return chance.uniform(self.luck, purpose, self.round)


def look(puzzle: Puzzle, mud: Array, seats: Array, seed: int, games: Batch) -> View:
    """The opening views from some seats: (seats,) for one deal, (games, seats) for many."""
    foreheads = mud[..., None, :] & puzzle.sight[seats]
    luck = chance.key(seed, "luck", np.asarray(games)[..., None], seats)
    heard = Transcript.empty(*(mud.shape if mud.ndim == 1 else (len(mud), 1, puzzle.children)))
    return View(puzzle, seats, foreheads, foreheads.sum(axis=-1, dtype=np.int16), luck, heard)


def one_child(views: View, index: int) -> View:
    """One child's view, out of the (seats,) views of one game."""
    seat, seen = int(views.seat[index]), int(views.seen[index])
    return View(views.puzzle, seat, views.foreheads[index], seen, views.luck[index], views.heard)
