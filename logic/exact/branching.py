"""Exact reasoning over decision diagrams, which follows only the games that are really played."""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar, cast

import numpy as np

from logic.answers import UNKNOWN, YES, Array
from logic.exact.moment import Moment
from logic.exact.reasoner import (
    MOST_IMAGINED,
    Games,
    Reasoner,
    check_rounds,
    hears_all,
    history_codes,
    verdict_of,
)
from logic.exact.viewers import Viewers
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.telling import Told
from logic.transcript import Transcript, distinct_rows, equal_rows
from logic.view import View
from logic.worlds.base import Worlds
from logic.worlds.bits import Diagram
from logic.worlds.diagrams import DiagramWorlds
from logic.worlds.limits import TooLarge, within_memory
from logic.worlds.paths import Points

_MOST_REMEMBERED = 1_000_000
"""The most moments that are kept, times the number of agents."""

P = ParamSpec("P")
T = TypeVar("T")


def _within_limits(
    method: Callable[Concatenate["Branching", P], T],
) -> Callable[Concatenate["Branching", P], T]:
    """Refuse only when a method runs out of nodes even without the moments of earlier games."""

    @wraps(method)
    def limited(self: "Branching", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.lock, within_memory():
            if self.moments:
                with suppress(MemoryError):
                    return method(self, *args, **kwargs)
                self.forget()
                self.worlds.bits.collect()
            return method(self, *args, **kwargs)

    return limited


class Branching(Reasoner):
    """Games share their moments for as long as the answers that everyone hears are the same.

    Attributes:
        steps_left: how many more new moments, or inboxes with gaps, it may work out.
            There is no limit by default.
    """

    def __init__(self, puzzle: Puzzle, told: Told) -> None:
        self.puzzle, self.told = puzzle, told
        self.worlds = cast(DiagramWorlds, told.worlds)
        self.public = puzzle.hearing.all(axis=0)
        self.steps_left = np.inf
        self.lock = Lock()  # The page's visitors share one reasoner for each puzzle.
        self.forget()

    def _step(self, steps: float = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLarge("The decision diagrams have taken all the steps that they were allowed.")

    def forget(self) -> None:
        self.start = Moment(self.puzzle, self.told, self.worlds)
        self.moments: dict[tuple[int, bytes], Moment] = {}
        self._everywhere = self.start
        self._decided = [[self.worlds.bits.false] * self.puzzle.children]

    def _moment(self, said: Transcript) -> Moment:
        """The moment after one game's transcript."""
        unknown = []
        while said.rounds:
            key = said.rounds, (history_codes(said.answers, said.since) * self.public).tobytes()
            if key in self.moments:
                break
            unknown.append((key, said))
            said = said.until(said.rounds - 1)
        moment = self.moments[key] if said.rounds else self.start
        if len(self.moments) * self.puzzle.children > _MOST_REMEMBERED:
            self.moments.clear()
        for key, said in reversed(unknown):
            self._step()
            moment = self.moments[key] = moment.after(said.rounds, said.answers)
        return moment

    @_within_limits
    def textbook(self, worlds: Array) -> Games:
        self.puzzle.check_game()
        rows, children = worlds.reshape(-1, worlds.shape[-1]), self.puzzle.children
        points, start = Points(self.worlds.bits, rows), Transcript.empty(len(rows), children)
        games = Games(start.answers, start.since, np.zeros(len(rows), np.int16))
        branches = [(self.start, start, np.arange(len(rows)), 0)] if len(rows) else []
        while branches:
            moment, heard, members, idle = branches.pop()
            check_rounds(heard.rounds + 1)
            said = np.full(heard.answers.shape, UNKNOWN, np.int8)
            speakers = self.puzzle.speakers(heard.rounds + 1) & ~heard.since.all(axis=0)
            said[:, speakers] = verdict_of(*_doubts(moment, speakers, points, members))
            heard = heard.after(said)
            for alike in equal_rows(heard.answers * self.public):
                later = self._moment(heard.take(alike[0]))
                idle_now = idle + 1 if later.informative_rounds == moment.informative_rounds else 0
                over = heard.since[alike][:, self.puzzle.asked].all(axis=1)
                over |= idle_now == self.puzzle.cycle
                ended, going_on = alike[over], alike[~over]
                games.answers[members[ended]] = heard.answers[ended]
                games.since[members[ended]] = heard.since[ended]
                games.rounds[members[ended]] = heard.rounds
                if len(going_on):
                    branches.append((later, heard.take(going_on), members[going_on], idle_now))
        shape = worlds.shape[:-1]
        return Games(*(field.reshape((*shape, *field.shape[1:])) for field in games))

    @_within_limits
    def possible(self, view: View) -> tuple[Array, Array]:
        viewers = Viewers(view)
        if hears_all(view) and isinstance(self.puzzle, MuddyChildren):
            could = self._looked_up(viewers)
        else:
            self._step(len(viewers.seats))
            could = np.ones((2, len(viewers.seats)), bool)
            for seat, some in viewers.by_seat():
                for one in some:
                    heard = viewers.inboxes.take(one)
                    kept = self._kept(seat, viewers.observed[one], heard, hears_all(view))
                    could[:, one] = self._could(seat, kept)
        return viewers.shaped(could[0]), viewers.shaped(could[1])

    def _looked_up(self, viewers: Viewers) -> Array:
        """(2, viewers): the doubts of muddy children who have all heard the same.

        A child's doubts do not depend on what it cannot see, so its view can stand for a world.
        """
        heard, children = viewers.view.heard, self.puzzle.children
        answers, since = heard.answers.reshape(-1, children), heard.since.reshape(-1, children)
        first, kind = distinct_rows(history_codes(answers, since))
        transcripts = viewers.flat(kind.reshape(heard.since.shape[:-1]))
        moments = [self._moment(Transcript(answers[n], since[n], heard.rounds)) for n in first]
        groups, doubts = _groups(transcripts * children + viewers.seats), defaultdict(list)
        for group, some in groups.items():
            for place, doubt in enumerate(moments[group // children].doubts(group % children)):
                doubts[place, doubt].append(some)
        could = np.ones((2, len(viewers.seats)), bool)
        points = Points(self.worlds.bits, viewers.observed)
        for (place, doubt), parts in doubts.items():
            if not doubt.valid():
                some = np.concatenate(parts)
                could[place, some] = points.holds(doubt, some)
        return could

    def _could(self, seat: int, kept: Diagram) -> tuple[bool, bool]:
        if not kept.satisfiable():
            return False, False
        asked = [reading.on(self.worlds) for reading in self.told.questions[seat]]
        if not self.puzzle.asks_value[seat]:
            return (kept & ~asked[0]).satisfiable(), (kept & asked[0]).satisfiable()
        cases = (case for value in asked for case in _cases(value).values())
        return any(
            (kept & case).satisfiable() and (kept & ~case).satisfiable() for case in cases
        ), True

    def _kept(self, seat: int, observed: Array, heard: Transcript, public: bool) -> Diagram:
        """The worlds that one agent keeps."""
        false, values = self.worlds.bits.false, observed[self.puzzle.shown[seat]].tolist()
        seen = [
            _cases(reading.on(self.worlds)).get(value, false)
            for reading, value in zip(self.told.shown[seat], values, strict=True)
        ]
        looks = self.worlds.bits.every(sorted(seen, key=lambda one: -(one.node_level() or 0)))
        if public:
            return looks & cast(DiagramWorlds, self._moment(heard).worlds).possible
        kept = looks & self.worlds.possible
        for other in self.told.questions:
            if other != seat:  # As in `View.fits`.
                kept &= ~self._decided_by(heard.unknown_until[other])[other]
                if heard.since[other]:
                    kept &= self._decided_by(heard.since[other])[other]
                    kept &= self._true(other) if heard.answers[other] == YES else ~self._true(other)
        return kept

    def _true(self, seat: int) -> Diagram:
        if not self.puzzle.asked[seat] or self.puzzle.asks_value[seat]:
            return self.worlds.bits.true
        return cast(Diagram, self.told.questions[seat][0].on(self.worlds))

    def _decided_by(self, round: int) -> list[Diagram]:
        """For each agent, the worlds in whose textbook game it has said yes or no by some round."""
        while len(self._decided) <= round:
            decided, now = list(self._decided[-1]), len(self._decided)
            for seat in np.flatnonzero(self.puzzle.speakers(now)).tolist():
                could_be_no, could_be_yes = self._everywhere.doubts(seat)
                decided[seat] = could_be_no ^ could_be_yes
            self._everywhere = self._everywhere.after(now, None)
            self._decided.append(decided)
        return self._decided[round]

    def _kept_by(self, view: View) -> Diagram:
        return self._kept(view.seat, view.observed, view.heard, hears_all(view))

    @_within_limits
    def imagined(self, view: View, most: int = MOST_IMAGINED) -> Array:
        return self.worlds.rows(most, self._kept_by(view))

    @_within_limits
    def count_imagined(self, view: View) -> int:
        return self.worlds.count(self._kept_by(view))

    @_within_limits
    def count_true(self, view: View) -> int:
        return self.worlds.count(self._kept_by(view) & self._true(view.seat))

    @_within_limits
    def after(self, said: Transcript, named: Collection[int] = ()) -> Worlds:
        return self._moment(said).worlds


def _doubts(moment: Moment, speakers: Array, points: Points, some: Array) -> Array:
    """(2, worlds, speakers): whether each one's answer could be no, and could be yes."""
    could = np.ones((2, len(some), speakers.sum()), bool)
    looked_up: dict[Diagram, Array] = {}
    for column, seat in enumerate(np.flatnonzero(speakers).tolist()):
        for place, doubt in enumerate(moment.doubts(seat)):
            if not doubt.valid():
                if doubt not in looked_up:
                    looked_up[doubt] = points.holds(doubt, some)
                could[place, :, column] = looked_up[doubt]
    return could


def _cases(value: Diagram | dict[int, Diagram]) -> dict[int, Diagram]:
    return value if isinstance(value, dict) else {False: ~value, True: value}


def _groups(numbers: Array) -> dict[int, Array]:
    """The places of each distinct number."""
    order = numbers.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(numbers[order], prepend=-1)).tolist()
    stops = [*starts[1:], len(order)]
    return {int(numbers[order[a]]): order[a:b] for a, b in zip(starts, stops, strict=False)}
