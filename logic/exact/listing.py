"""Exact reasoning for a puzzle whose worlds are listed, by looking games up in a table."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np

from logic.answers import Array, Batch
from logic.errors import BadInput
from logic.exact.moment import Moment
from logic.exact.reasoner import MOST_IMAGINED, Games, Reasoner, hears_all, history_codes
from logic.exact.table import play_everywhere
from logic.exact.viewers import Viewers
from logic.puzzle import Puzzle
from logic.telling import Told
from logic.transcript import Transcript, distinct_rows
from logic.view import View
from logic.worlds.arrays import RowIndex, renumbered
from logic.worlds.base import Worlds
from logic.worlds.listed import ListedWorlds

_CELLS_AT_ONCE = 2**21


class _Entries(NamedTuple):
    """The distinct combinations of observation, game and wanted value, in that order.

    The observations of all the agents are numbered together. Number 0 stands for any that no world
    gives, and has no entries.

    Attributes:
        observations: for each agent with a question, its first number and an index of the rest.
        starts: for each observation, where its entries begin.
        keys: each entry's observation times the number of games, plus its game. One last entry has
            a key above all others.
        next_change: the game of the observation's next entry that has another `wanted` value, or
            the number of games if there is none.
    """

    observations: dict[int, tuple[int, RowIndex]]
    starts: Array
    keys: Array
    wanted: Array
    next_change: Array


class Listing(Reasoner):
    """Plays the game in every world once. Whatever is asked afterwards is looked up."""

    def __init__(self, puzzle: Puzzle, told: Told) -> None:
        self.puzzle, self.told = puzzle, told
        self.worlds = cast(ListedWorlds, told.worlds)
        self._latest: tuple[Array, Batch, Array] | None = None
        self._transcripts = lru_cache(32)(self._transcripts_after)

    @cached_property
    def _wanted(self) -> dict[int, Array]:
        wanted = {}
        for seat, readings in self.told.questions.items():
            values = [self.worlds.spread(reading.on(self.worlds)) for reading in readings]
            asks_value = self.puzzle.asks_value[seat]
            wanted[seat] = RowIndex(np.stack(values, axis=1)).kinds if asks_value else values[0]
        return wanted

    @cached_property
    def _table(self) -> Games:
        self.puzzle.check_game()
        return play_everywhere(self.puzzle, self.worlds.classes, self._wanted)

    @cached_property
    def _games(self) -> tuple[Games, Array]:
        """The distinct games, and each world's among them. Games that begin alike are adjacent."""
        first, kind = distinct_rows(history_codes(self._table.answers, self._table.since))
        answers, since = self._table.answers[first], self._table.since[first]
        rank = np.zeros(len(first), np.intp)
        for round in np.unique(since[since > 0]):
            now = np.flatnonzero((since == round).any(axis=1))
            news = np.zeros_like(rank)
            news[now] = 1 + distinct_rows(np.where(since[now] == round, answers[now], -1))[1]
            rank = renumbered(rank * (news.max() + 1) + news)
        return Games(*(field[first[rank.argsort()]] for field in self._table)), rank[kind]

    def textbook(self, worlds: Array) -> Games:
        rows = self.worlds.find(worlds)
        if (rows < 0).any():
            raise BadInput("A game cannot be played in a world that the puzzle rules out.")
        return Games(*(field[rows] for field in self._table))

    @cached_property
    def _entries(self) -> _Entries:
        games, game = self._games
        count, observations, number = len(games.rounds), {}, 1
        starts, keys, wanted, next_change, entries = [np.zeros(1, np.int32)], [], [], [], 0
        for seat, values in self._wanted.items():
            index = RowIndex(self.puzzle.observe(self.worlds.table, np.array([seat]))[:, 0])
            key, value = _distinct_pairs(index.kinds.astype(np.int64) * count + game, values)
            own_starts = key.searchsorted(np.arange(len(index.first)) * count)
            starts.append((entries + own_starts).astype(np.int32))
            keys.append(number * count + key)
            wanted.append(value.astype(np.int8 if values.dtype == bool else np.int32))
            next_change.append(_next_change(key, value, count))
            observations[seat] = number, index
            number, entries = number + len(index.first), entries + len(key)
        return _Entries(
            observations,
            np.concatenate([*starts, [entries]], dtype=np.int32),
            _joined(keys, number * count),
            _joined(wanted, -1),
            _joined(next_change, count),
        )

    def _observations(self, view: View) -> Array:
        """The number of each viewer's observation."""
        # Every round of a game asks again about the same observations.
        latest = self._latest
        if latest and latest[0] is view.observed and latest[1] is view.seat:
            return latest[2]
        viewers = Viewers(view)
        numbers = np.zeros(len(viewers.seats), np.int64)
        for seat, some in viewers.by_seat():
            first, index = self._entries.observations[seat]
            kinds = index.kind_of(viewers.observed[some])
            numbers[some] = np.where(kinds < 0, 0, first + kinds)
        self._latest = view.observed, view.seat, viewers.shaped(numbers)
        return viewers.shaped(numbers)

    def _transcripts_after(self, rounds: int) -> tuple[RowIndex, Array, Array]:
        """The distinct transcripts, and where the games that begin with each start and stop."""
        heard = self._games[0].until(rounds)
        index = RowIndex(history_codes(heard.answers, heard.since))
        stops = index.first + np.bincount(index.kinds)
        # The kind of a transcript that is not there is -1, which finds the empty range at the end.
        return index, np.append(index.first, 0), np.append(stops, 0)

    def possible(self, view: View) -> tuple[Array, Array]:
        fits, known, value = self._looked_up(view) if hears_all(view) else self._sifted(view)
        says_yes = (value != 0) | self.puzzle.asks_value[view.seat]
        unasked = ~self.puzzle.asked[view.seat]
        return unasked | fits & ~(known & says_yes), unasked | fits & ~(known & ~says_yes)

    def _looked_up(self, view: View) -> tuple[Array, Array, Array]:
        """Whether any entry fits each viewer, whether those agree on a value, and which it is.

        The games that fit a whole transcript stand together, and so do a viewer's entries.
        """
        entries, observations = self._entries, self._observations(view)
        index, starts, stops = self._transcripts(view.heard.rounds)
        kinds = index.kind_of(history_codes(view.heard.answers, view.heard.since))
        base = observations * len(self._games[0].rounds)
        start, stop = np.asarray(base + starts[kinds]), base + stops[kinds]
        first = np.array(entries.starts[observations], np.intp)
        further = entries.keys[first] < start
        first[further] = entries.keys.searchsorted(start[further])
        agree = entries.next_change[first] >= stops[kinds]
        return entries.keys[first] < stop, agree, entries.wanted[first]

    def _sifted(self, view: View) -> tuple[Array, Array, Array]:
        """As `_looked_up`, for inboxes with gaps, by trying each entry for the observation."""
        entries, games, viewers = self._entries, self._games[0], Viewers(view)
        observations = self._observations(view).ravel()
        start, stop = entries.starts[observations], entries.starts[observations + 1]
        heard: Transcript = viewers.inboxes
        seats, same = viewers.seats, np.arange(len(start))
        if (stop - start).sum() > 4 * len(start):  # Then it pays to take equal viewers together.
            codes = history_codes(heard.answers, heard.since)
            start_parts = observations[:, None].view(np.int16)
            first, same = distinct_rows(np.hstack([start_parts, codes, heard.unknown_until]))
            start, stop, seats, heard = start[first], stop[first], seats[first], heard.take(first)
        lowest = np.full(len(start), np.iinfo(np.int32).max, np.int32)
        highest = np.full(len(start), -1, np.int32)
        ends, step = (stop - start).cumsum(), _CELLS_AT_ONCE // self.puzzle.children
        for begin in range(0, ends.max(initial=0), step):
            pairs = np.arange(begin, min(begin + step, ends[-1]))
            viewer = ends.searchsorted(pairs, "right")
            entry = stop[viewer] - ends[viewer] + pairs
            game = entries.keys[entry] % len(games.rounds)
            agrees = heard.take(viewer).agrees(games.answers[game], games.since[game])
            agrees[np.arange(len(pairs)), seats[viewer]] = True  # As in `View.fits`.
            fits = agrees.all(axis=1)
            values = entries.wanted[entry[fits]].astype(np.int32)
            np.minimum.at(lowest, viewer[fits], values)
            np.maximum.at(highest, viewer[fits], values)
        lowest, highest = viewers.shaped(lowest[same]), viewers.shaped(highest[same])
        return highest >= 0, lowest == highest, highest

    def _kept_by(self, view: View) -> Array:
        """Which worlds one agent keeps."""
        games, game = self._games
        observed = self.puzzle.observe(self.worlds.table, np.array([view.seat]))[:, 0]
        if hears_all(view):
            fits = np.asarray(view.heard.agrees(games.answers, games.since).all(axis=1))
        else:
            fits = view.fits(games.answers, games.since)
        return np.asarray((observed == view.observed).all(axis=1) & fits[game])

    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        return self.worlds.rows(most, self._kept_by(view))

    def count_imagined(self, view: View) -> int:
        return self.worlds.count(self._kept_by(view))

    def count_true(self, view: View) -> int:
        truths = self.puzzle.truths(self.worlds.table)[:, view.seat]
        return self.worlds.count(self._kept_by(view) & truths)

    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        return Moment(self.puzzle, self.told, self.worlds).replayed(said).worlds


def _distinct_pairs(keys: Array, values: Array) -> tuple[Array, Array]:
    """Each pair of a key and a value once, in order."""
    kinds = int(values.max()) + 1
    pairs = np.sort(keys * kinds + values)
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], kinds)


def _next_change(keys: Array, values: Array, games: int) -> Array:
    """`_Entries.next_change`, for one agent's entries."""
    changes = np.flatnonzero(np.diff(values, append=-1)) + 1
    changed = np.append(keys, keys[-1] + games)[changes].repeat(np.diff(changes, prepend=0))
    return np.asarray(np.minimum(changed - keys // games * games, games), np.int32)


def _joined(parts: list[Array], last: int) -> Array:
    """The parts as one array with one last value. The list is emptied, to free their memory."""
    joined: Array = np.concatenate([*parts, np.array([last], parts[0].dtype)])
    parts.clear()
    return joined
