"""Exact reasoning for any puzzle, over every possible world."""

from functools import lru_cache

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array
from logic.exact.reasoner import Games, verdict_of
from logic.puzzle import Puzzle, pack, unpack
from logic.transcript import Transcript, equal_rows
from logic.view import View

CACHE_BYTES = 2**27


class Worlds:
    """Public announcement logic: each round's answers delete the worlds that would differ.

    A set of worlds is an array of 2^n bits held in one integer: bit w is set while world w remains.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        numbers = np.arange(2**puzzle.children, dtype=np.int32)
        self.seats = np.arange(puzzle.children)
        self.octets = (len(numbers) + 7) // 8
        self.clean = [_to_bits(numbers & (1 << seat) == 0) for seat in range(puzzle.children)]
        self.announced = _to_bits(puzzle.allowed[np.bitwise_count(numbers)])
        self._left = lru_cache(2 * CACHE_BYTES // (self.octets + 500))(self._surviving)
        table = 2 * puzzle.children * self.octets
        self._doubts = lru_cache(CACHE_BYTES // (table + 500))(self._doubts_among)

    def textbook(self, mud: Array) -> Games:
        worlds, deal = np.unique(pack(mud), return_inverse=True)
        start = Transcript.empty(len(worlds), self.puzzle.children)
        games = Games(start.answers, start.since, np.zeros(len(worlds), np.int16))
        # Worlds share a branch for as long as they share a transcript.
        branches = [(Transcript.empty(self.puzzle.children), np.arange(len(worlds)), 0)]
        while branches:
            heard, members, idle = branches.pop()
            before = self._worlds(heard)
            said = verdict_of(*self._possible(heard, worlds[members, None], self.seats))
            said[:, ~self.puzzle.speakers(heard.rounds + 1)] = UNKNOWN
            for alike in equal_rows(said):
                after, group = heard.after(said[alike[0]]), members[alike]
                idle_now = idle + 1 if self._worlds(after) == before else 0
                if after.since.all() or idle_now == self.puzzle.cycle:
                    games.answers[group], games.since[group] = after.answers, after.since
                    games.rounds[group] = after.rounds
                else:
                    branches.append((after, group, idle_now))
        return Games(*(field[deal.reshape(mud.shape[:-1])] for field in games))

    def possible(self, view: View) -> tuple[Array, Array]:
        heard, seen = view.heard, pack(view.foreheads)
        if heard.since.ndim == 1:
            return self._possible(heard, seen, view.seat)
        clean, muddy = np.empty((2, *seen.shape), bool)
        for games in equal_rows((heard.since * 3 + heard.answers)[:, 0]):
            shared = heard.take((games[0], 0))
            clean[games], muddy[games] = self._possible(shared, seen[games], view.seat)
        return clean, muddy

    def imagined(self, view: View) -> Array:
        worlds = self.listed(view.heard)
        alike = worlds & pack(self.puzzle.sight[view.seat]) == pack(view.foreheads)
        return unpack(worlds[alike], self.puzzle.children)

    def remaining(self, heard: Transcript) -> dict[int, int]:
        counts, worlds = np.unique(np.bitwise_count(self.listed(heard)), return_counts=True)
        return dict(zip(counts.tolist(), worlds.tolist(), strict=True))

    def listed(self, heard: Transcript) -> Array:
        """The numbers of the worlds that remain after one game's transcript."""
        bits = self._to_octets(self._worlds(heard))
        return np.flatnonzero(np.unpackbits(bits, bitorder="little"))

    def _possible(self, heard: Transcript, worlds: Array, seats: Array) -> tuple[Array, Array]:
        # A child's doubts do not depend on what it cannot see, so unseen bits may be anything.
        clean, muddy = (
            (doubts[seats, worlds >> 3] >> (worlds & 7) & 1).astype(bool)
            for doubts in self._doubts(self._worlds(heard))
        )
        return clean, muddy

    def _worlds(self, heard: Transcript) -> int:
        return self._left(heard.answers.tobytes(), heard.since.tobytes(), heard.rounds)

    def _surviving(self, answers: bytes, since: bytes, rounds: int) -> int:
        """The worlds in which the latest round's speakers would have answered as they did."""
        if rounds == 0:
            return self.announced
        heard = Transcript(np.frombuffer(answers, np.int8), np.frombuffer(since, np.int16), rounds)
        worlds = before = self._worlds(heard.until(rounds - 1))
        for seat in np.flatnonzero(self.puzzle.speakers(rounds)).tolist():
            clean, muddy = self._doubts_of(seat, before)
            worlds &= clean if heard.answers[seat] != YES else ~clean
            worlds &= muddy if heard.answers[seat] != NO else ~muddy
        return worlds

    def _doubts_among(self, worlds: int) -> Array:
        """Every child's `_doubts_of`, as (2, n, bytes) for looking up many worlds at once."""
        each = (self._doubts_of(seat, worlds) for seat in range(self.puzzle.children))
        return np.array([[self._to_octets(part) for part in both] for both in each]).swapaxes(0, 1)

    def _doubts_of(self, seat: int, worlds: int) -> tuple[int, int]:
        """The worlds in which a child thinks it could be clean, and could be muddy."""
        for unseen in np.flatnonzero(~self.puzzle.sight[seat]).tolist():
            if unseen != seat:
                worlds = self._either_way(worlds, unseen)
        clean = worlds & self.clean[seat]
        return self._either_way(clean, seat), self._either_way(worlds ^ clean, seat)

    def _either_way(self, worlds: int, seat: int) -> int:
        """These worlds, and those that differ from one of them only in that child's forehead."""
        clean = (worlds | worlds >> (1 << seat)) & self.clean[seat]
        return clean | clean << (1 << seat)

    def _to_octets(self, worlds: int) -> Array:
        return np.frombuffer(worlds.to_bytes(self.octets, "little"), np.uint8)


def _to_bits(chosen: Array) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")
