"""Exact reasoning when all see each other and answer at once, over counts instead of worlds."""

from collections.abc import Collection

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array
from logic.exact.moment import Moment
from logic.exact.reasoner import MOST_IMAGINED, Games, Reasoner
from logic.puzzle import MAX_SHAPED, Puzzle
from logic.transcript import NEVER, Transcript
from logic.view import View
from logic.worlds.base import Worlds
from logic.worlds.counted import CountedWorlds
from logic.worlds.limits import TooLarge
from logic.worlds.listed import ListedWorlds


class Counts(Reasoner):
    """Worlds with equally many muddy children play alike, so they stand or fall together.

    While nobody has decided, the remaining worlds are all those whose count lies in some set.
    With k muddy, a muddy child doubts only because of k - 1 and a clean one only because of
    k + 1. The first to decide are all the muddy or all the clean, which shows the whole world.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        size = puzzle.children + 1
        count = np.arange(size)
        present = np.stack([count < puzzle.children, count > 0], axis=1)
        self.decides = np.zeros((size, 2), np.int16)  # By count, then clean or muddy.
        self.ruled_out_in = np.where(puzzle.allowed, NEVER, 0)  # By that round's silence.
        self.rounds = np.zeros(size, np.int16)
        standing, round = puzzle.allowed.copy(), 0
        while standing.any():
            round += 1
            doubts = np.stack([np.append(standing[1:], False), np.append(False, standing[:-1])], 1)
            speaks = standing & (present & ~doubts).any(axis=1)
            if not speaks.any():
                self.rounds[standing] = round
                break
            self.decides[speaks] = (round + doubts[speaks]) * present[speaks]
            self.rounds[speaks] = self.decides[speaks].max(axis=1)
            self.ruled_out_in[speaks] = round
            standing &= ~speaks

    def textbook(self, worlds: Array) -> Games:
        mud, count = worlds, worlds.sum(axis=-1)
        decides = self.decides[count]
        since = np.where(mud, decides[..., 1:], decides[..., :1])
        answers = UNKNOWN + (since > 0) * (2 * mud.astype(np.int8) - 1)
        return Games(answers, since, self.rounds[count])

    def possible(self, view: View) -> tuple[Array, Array]:
        heard = view.heard
        if not heard.complete:
            return self._fits(view, False), self._fits(view, True)
        clean, muddy = (self.ruled_out_in[view.seen + own] > heard.rounds for own in (0, 1))
        decided = heard.since.any(axis=-1)
        if not decided.any():
            return clean, muddy
        world, fits = self._shown(heard)
        fits = fits & (view.foreheads == (world & self.puzzle.sight[view.seat])).all(axis=-1)
        own = world.sum(axis=-1) > view.seen
        return np.where(decided, fits & ~own, clean), np.where(decided, fits & own, muddy)

    def _fits(self, view: View, muddy: bool) -> Array:
        """Whether the world in which each child is clean, or muddy, fits an inbox with gaps."""
        due = self.textbook(self._supposing(view, muddy))
        return np.asarray(
            self.puzzle.allowed[view.seen + muddy] & view.fits(due.answers, due.since)
        )

    def _supposing(self, view: View, muddy: bool) -> Array:
        return np.where(view.own_seat, muddy, view.foreheads)

    def _shown(self, heard: Transcript) -> tuple[Array, Array]:
        """The one world that could explain some child's yes or no, and whether it does."""
        claimed = np.asarray(heard.claims)[..., None] > 0
        world = np.where(claimed, heard.answers == YES, heard.answers != NO)
        due = self.textbook(world).until(heard.rounds)
        return world, ((due.since == heard.since) & (due.answers == heard.answers)).all(axis=-1)

    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        worlds = np.stack([self._supposing(view, False), self._supposing(view, True)])
        return worlds.compress(np.array(self.possible(view)), axis=0)[:most]

    def count_imagined(self, view: View) -> int:
        return int(np.sum(self.possible(view)))

    def count_true(self, view: View) -> int:
        return int(self.possible(view)[1])

    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        puzzle = self.puzzle
        if said.since.any():
            world, fits = self._shown(said)
            return ListedWorlds.unseen(list(world[:, None][:, : int(fits)]), puzzle.children)
        if CountedWorlds.can_hold(puzzle.children, len(named)):
            return CountedWorlds(self.ruled_out_in > said.rounds, sorted(named))
        if puzzle.children > MAX_SHAPED:
            raise TooLarge(
                f"The formula names {len(named)} children, which is too many in a class of "
                f"{puzzle.children:,}. Name fewer, or ask in a class of up to {MAX_SHAPED}."
            )
        return Moment(puzzle, puzzle.told, puzzle.opening).replayed(said).worlds

    def remaining(self, said: Transcript) -> dict[int, int]:
        if said.since.any():
            world, fits = self._shown(said)
            return {int(world.sum()): 1} if fits else {}
        return super().remaining(said)
