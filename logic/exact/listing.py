"""Exact reasoning for a puzzle whose worlds are listed, by looking games up in a table."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np

from logic.answers import Array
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
    """One agent's distinct combinations of observation, game and wanted value, in that order.

    An entry's key is its observation's number times the number of games, plus its game's number.
    `changes` counts how often the wanted value has changed from one entry to the next.
    """

    observations: RowIndex
    keys: Array
    wanted: Array
    changes: Array


class Listing(Reasoner):
    """Plays the game in every world once. Whatever is asked afterwards is looked up."""

    def __init__(self, puzzle: Puzzle, told: Told) -> None:
        self.puzzle, self.told = puzzle, told
        self.worlds = cast(ListedWorlds, told.worlds)
        self._entries = lru_cache(None)(self._entries_of)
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

    def _entries_of(self, seat: int) -> _Entries:
        games, game = self._games
        observations = RowIndex(self.puzzle.observe(self.worlds.table, np.array([seat]))[:, 0])
        wanted = self._wanted[seat].astype(np.int64)
        values = wanted.max() + 1
        entries = np.sort((observations.kinds * len(games.rounds) + game) * values + wanted)
        keys, wanted = np.divmod(entries[np.diff(entries, prepend=-1) > 0], values)
        changes = (np.diff(wanted, prepend=0) != 0).cumsum(dtype=np.int32)
        return _Entries(observations, keys, wanted.astype(np.int32), changes)

    def _transcripts_after(self, rounds: int) -> tuple[RowIndex, Array, Array]:
        """The distinct transcripts, and where the games that begin with each start and stop."""
        heard = self._games[0].until(rounds)
        index = RowIndex(history_codes(heard.answers, heard.since))
        stops = index.first + np.bincount(index.kinds)
        # The kind of a transcript that is not there is -1, which finds the empty range at the end.
        return index, np.append(index.first, 0), np.append(stops, 0)

    def possible(self, view: View) -> tuple[Array, Array]:
        viewers, public = Viewers(view), hears_all(view)
        games = len(self._games[0].rounds)
        first_game, stop_game = viewers.flat(0), viewers.flat(games)
        if public:
            index, starts, stops = self._transcripts(view.heard.rounds)
            kinds = viewers.flat(index.kind_of(history_codes(view.heard.answers, view.heard.since)))
            first_game, stop_game = starts[kinds], stops[kinds]
        could_be_no, could_be_yes = np.ones((2, len(viewers.seats)), bool)
        for seat, some in viewers.by_seat():
            entries = self._entries(seat)
            # An observation that no world gives has kind -1, and so finds no entries.
            base = entries.observations.kind_of(viewers.observed[some]) * games
            start = entries.keys.searchsorted(base + first_game[some])
            stop = entries.keys.searchsorted(base + stop_game[some])
            if public:
                first = np.minimum(start, len(entries.keys) - 1)
                fits, known = start < stop, entries.changes[first] == entries.changes[stop - 1]
                value = entries.wanted[first]
            else:
                value, highest = self._sifted(seat, start, stop, viewers.inboxes.take(some))
                fits, known = highest >= 0, value == highest
            says_yes = (value != 0) | self.puzzle.asks_value[seat]
            could_be_no[some] = fits & ~(known & says_yes)
            could_be_yes[some] = fits & ~(known & ~says_yes)
        return viewers.shaped(could_be_no), viewers.shaped(could_be_yes)

    def _sifted(
        self, seat: int, start: Array, stop: Array, heard: Transcript
    ) -> tuple[Array, Array]:
        """The lowest and highest wanted value among each viewer's entries that fit its inbox."""
        entries, games = self._entries(seat), self._games[0]
        same = np.arange(len(start))
        if (stop - start).sum() > 4 * len(start):
            codes = history_codes(heard.answers, heard.since)
            first, same = distinct_rows(np.column_stack([start, stop, codes, heard.unknown_until]))
            start, stop, heard = start[first], stop[first], heard.take(first)
        lowest, highest = (
            np.full(len(start), entries.wanted.max()),
            np.full(len(start), -1, np.int32),
        )
        ends = (stop - start).cumsum()
        step = _CELLS_AT_ONCE // self.puzzle.children
        for begin in range(0, ends[-1], step):
            pairs = np.arange(begin, min(begin + step, ends[-1]))
            viewer = ends.searchsorted(pairs, "right")
            entry = (stop - ends)[viewer] + pairs
            game = entries.keys[entry] % len(games.rounds)
            agrees = heard.take(viewer).agrees(games.answers[game], games.since[game])
            agrees[:, seat] = True  # As in `View.fits`.
            fits = agrees.all(axis=1)
            np.minimum.at(lowest, viewer[fits], entries.wanted[entry[fits]])
            np.maximum.at(highest, viewer[fits], entries.wanted[entry[fits]])
        return lowest[same], highest[same]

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
