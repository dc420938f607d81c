"""Exact reasoning for any puzzle, over every possible world."""

from collections import OrderedDict
from dataclasses import dataclass
from threading import RLock

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array
from logic.exact.reasoner import Games, verdict_of
from logic.puzzle import Puzzle, pack, unpack
from logic.transcript import Transcript, equal_rows
from logic.view import View

CACHE_BYTES = 2**27


@dataclass
class State:
    """What everyone knows after a transcript.

    `worlds` is an array of 2^n bits held in one integer: bit w is set while world w remains.
    `doubts[0, seat]` and `doubts[1, seat]` are such arrays as bytes, worked out when first needed:
    the worlds in which that child thinks it could be clean, and could be muddy.
    """

    worlds: int
    doubts: Array | None = None


class Worlds:
    """Public announcement logic: each round's answers delete the worlds that would differ."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        numbers = np.arange(2**puzzle.children, dtype=np.int32)
        self.seats = np.arange(puzzle.children)
        self.octets = (len(numbers) + 7) // 8
        self.clean = [_to_bits(numbers & (1 << seat) == 0) for seat in range(puzzle.children)]
        self.announced = _to_bits(puzzle.allowed[np.bitwise_count(numbers)])
        self._states: OrderedDict[tuple[bytes, bytes, int], State] = OrderedDict()
        self._most_states = CACHE_BYTES // (2 * puzzle.children * self.octets + 1000)
        self._lock = RLock()

    def textbook(self, mud: Array) -> Games:
        worlds, deal = np.unique(pack(mud), return_inverse=True)
        start = Transcript.empty(len(worlds), self.puzzle.children)
        games = Games(start.answers, start.since, np.zeros(len(worlds), np.int16))
        # Worlds share a branch for as long as they share a transcript.
        branches = [(Transcript.empty(self.puzzle.children), np.arange(len(worlds)), 0)]
        while branches:
            heard, members, idle = branches.pop()
            before = self._state(heard).worlds
            said = verdict_of(*self._possible(heard, worlds[members, None], self.seats))
            said[:, ~self.puzzle.speakers(heard.rounds + 1)] = UNKNOWN
            for alike in equal_rows(said):
                after, group = heard.after(said[alike[0]]), members[alike]
                idle_now = idle + 1 if self._state(after).worlds == before else 0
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
        bits = self._to_octets(self._state(heard).worlds)
        return np.flatnonzero(np.unpackbits(bits, bitorder="little"))

    def _possible(self, heard: Transcript, worlds: Array, seats: Array) -> tuple[Array, Array]:
        # A child's doubts do not depend on what it cannot see, so unseen bits may be anything.
        clean, muddy = (
            (doubts[seats, worlds >> 3] >> (worlds & 7) & 1).astype(bool)
            for doubts in self._doubts(self._state(heard))
        )
        return clean, muddy

    def _state(self, heard: Transcript) -> State:
        name = heard.answers.tobytes(), heard.since.tobytes(), heard.rounds
        with self._lock:
            state = self._states.pop(name, None) or State(self._surviving(heard))
            self._states[name] = state
            if len(self._states) > self._most_states:
                self._states.popitem(last=False)
            return state

    def _surviving(self, heard: Transcript) -> int:
        """The worlds in which the latest round's speakers would have answered as they did."""
        if heard.rounds == 0:
            return self.announced
        before = self._state(heard.until(heard.rounds - 1))
        worlds = before.worlds
        for seat in np.flatnonzero(self.puzzle.speakers(heard.rounds)):
            clean, muddy = (
                int.from_bytes(doubts[seat].tobytes(), "little") for doubts in self._doubts(before)
            )
            worlds &= clean if heard.answers[seat] != YES else ~clean
            worlds &= muddy if heard.answers[seat] != NO else ~muddy
        return worlds

    def _doubts(self, state: State) -> Array:
        if state.doubts is None:
            doubts = np.empty((2, self.puzzle.children, self.octets), np.uint8)
            for seat, sight in enumerate(self.puzzle.sight):
                alike = state.worlds
                for unseen in np.flatnonzero(~sight).tolist():
                    if unseen != seat:
                        alike = self._either_way(alike, unseen)
                clean = alike & self.clean[seat]
                doubts[0, seat] = self._to_octets(self._either_way(clean, seat))
                doubts[1, seat] = self._to_octets(self._either_way(alike ^ clean, seat))
            state.doubts = doubts
        return state.doubts

    def _either_way(self, worlds: int, seat: int) -> int:
        """These worlds, and those that differ from one of them only in that child's forehead."""
        clean = (worlds | worlds >> (1 << seat)) & self.clean[seat]
        return clean | clean << (1 << seat)

    def _to_octets(self, worlds: int) -> Array:
        return np.frombuffer(worlds.to_bytes(self.octets, "little"), np.uint8)


def _to_bits(chosen: Array) -> int:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")
