"""The textbook game in every one of some listed worlds, all played at once."""

from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from logic.answers import UNKNOWN, Array
from logic.exact.reasoner import Games, check_rounds
from logic.puzzle import Puzzle
from logic.worlds.arrays import renumbered, same_within, split
from logic.worlds.limits import CALL_STEPS, Effort


def play_everywhere(puzzle: Puzzle, classes: Sequence[Array], wanted: dict[int, Array]) -> Games:
    """The (worlds, n) games of a puzzle.

    Args:
        classes: for each agent, the class of look-alike worlds that each world starts in.
        wanted: for each agent with a question, its value in each world. For a question about a
            value, any numbers that are equal where the values are.
    """
    size = len(classes[0])
    since, rounds = np.zeros((puzzle.children, size), np.int16), np.zeros(size, np.int16)
    playing, effort = _Playing(puzzle, classes, wanted), Effort()
    for round in count(1):
        check_rounds(round)
        effort.spend((len(playing.worlds) + CALL_STEPS) * puzzle.children * 2)
        for seat, decides in playing.play(round).items():
            since[seat, playing.worlds[decides]] = round
        over = playing.over
        ending = playing.worlds[over]
        rounds[ending[rounds[ending] == 0]] = round
        if over.all():
            break
        playing.drop_finished(over)
    answers = np.full(since.shape, UNKNOWN, np.int8)
    for seat, values in wanted.items():
        says_yes = (values != 0) | puzzle.asks_value[seat]
        answers[seat] += (since[seat] > 0) * (2 * says_yes.view(np.int8) - 1)
    return Games(np.ascontiguousarray(answers.T), np.ascontiguousarray(since.T), rounds)


class _Playing:
    """The worlds whose games still matter.

    A `cell` is a set of worlds in which the answers that everyone hears have been the same. No
    agent ever confuses worlds of different cells, so each cell's games run their own course.
    """

    def __init__(self, puzzle: Puzzle, classes: Sequence[Array], wanted: dict[int, Array]) -> None:
        self.puzzle, self.classes, self.wanted = puzzle, list(classes), dict(wanted)
        self.worlds = np.arange(len(classes[0]))
        self.cell = np.zeros_like(self.worlds)
        self.idle = np.zeros(len(self.worlds), np.int16)
        self.decided = {seat: np.zeros(len(self.worlds), bool) for seat in wanted}
        self.has_news = set(wanted)

    @property
    def over(self) -> Array:
        all_decided = np.logical_and.reduce(list(self.decided.values()))
        return np.asarray(all_decided | (self.idle >= self.puzzle.cycle))

    def play(self, round: int) -> dict[int, Array]:
        """Play a round, and return the worlds in which each speaker decides for the first time."""
        deciding = {}
        for seat in self.has_news.intersection(
            np.flatnonzero(self.puzzle.speakers(round)).tolist()
        ):
            knows = same_within(self.classes[seat], [self.wanted[seat]])
            if (decides := knows & ~self.decided[seat]).any():
                deciding[seat], self.decided[seat] = decides, knows
            self.has_news.remove(seat)
        self._hear(deciding)
        return deciding

    def _hear(self, deciding: dict[int, Array]) -> None:
        hearing = self.puzzle.hearing
        said = {seat: self._said(seat, decides) for seat, decides in deciding.items()}
        public = [seat for seat in said if hearing[:, seat].all()]
        cell = _split_by(self.cell, (said.pop(seat) for seat in public))
        stirred = cell != self.cell
        for listener, before in enumerate(self.classes):
            finer = before if cell is self.cell else split(before, cell)
            finer = _split_by(finer, (said[seat] for seat in said if hearing[listener, seat]))
            if finer is not before:
                self.classes[listener] = finer
                self.has_news.add(listener)
                if said:
                    stirred |= finer != before
        stirred_cells = np.bincount(self.cell[stirred], minlength=len(self.worlds)) > 0
        self.idle = np.where(stirred_cells[self.cell], 0, self.idle + 1)
        self.cell = cell

    def _said(self, seat: int, decides: Array) -> Array:
        """0 where an agent says nothing new, and else 1 or 2 for its answer."""
        if self.puzzle.asks_value[seat]:
            return decides.view(np.int8)
        return np.asarray(decides.view(np.int8) + (decides & self.wanted[seat]))

    def drop_finished(self, over: Array) -> None:
        """Forget the cells in which every game is over, once that pays for the copying."""
        kept = np.flatnonzero(np.bincount(self.cell[~over], minlength=len(over))[self.cell])
        if len(kept) < 0.8 * len(over):
            self.worlds, self.idle = self.worlds[kept], self.idle[kept]
            self.cell = renumbered(self.cell[kept])
            self.classes = [renumbered(classes[kept]) for classes in self.classes]
            self.wanted = {seat: values[kept] for seat, values in self.wanted.items()}
            self.decided = {seat: decided[kept] for seat, decided in self.decided.items()}


def _split_by(classes: Array, answers: Iterable[Array]) -> Array:
    """Split classes by several answers, taking as many at once as fit in one number."""
    answers = list(answers)
    for start in range(0, len(answers), 19):
        together = np.zeros(len(classes), np.int32)
        for answer in answers[start : start + 19]:
            together = 3 * together + answer
        classes = split(classes, together)
    return classes
