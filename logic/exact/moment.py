"""One moment of a game, and the round that leads to the next, however the worlds are held."""

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array
from logic.puzzle import Puzzle
from logic.telling import Told
from logic.transcript import Transcript
from logic.worlds.base import Value, Worlds


class Moment:
    """The worlds that are left between two rounds, and what each agent would answer in each.

    `informative_rounds` counts the rounds so far that told somebody something.
    """

    def __init__(
        self, puzzle: Puzzle, told: Told, worlds: Worlds, informative_rounds: int = 0
    ) -> None:
        self.puzzle, self.told, self.worlds, self.informative_rounds = (
            puzzle,
            told,
            worlds,
            informative_rounds,
        )
        self._doubts: dict[int, tuple[Value, Value]] = {}

    def doubts(self, seat: int) -> tuple[Value, Value]:
        """Where an agent thinks that its answer could be no, and where that it could be yes."""
        if seat not in self._doubts:
            worlds = self.worlds
            asked = [reading.on(worlds) for reading in self.told.questions[seat]]
            if self.puzzle.asks_value[seat]:
                self._doubts[seat] = ~worlds.jointly_know([seat], asked), worlds.constant(True)
            else:
                self._doubts[seat] = (
                    worlds.could_be(seat, ~asked[0]),
                    worlds.could_be(seat, asked[0]),
                )
        return self._doubts[seat]

    def after(self, round: int, said: Array | None) -> "Moment":
        """The moment after a round. It is this same object if the round told nobody anything.

        Answers that everyone hears rule out the worlds where they differ from `said`. Any other
        answer lets those who hear it tell more worlds apart, and so does every answer when `said`
        is None.
        """
        speakers, hearing = self.puzzle.speakers(round), self.puzzle.hearing
        public = speakers & hearing.all(axis=0) & (said is not None)
        worlds = self._overheard(speakers & ~public)
        fits = worlds.constant(True)
        for seat in np.flatnonzero(public).tolist():
            could_be_no, could_be_yes = self.doubts(seat)
            answer = UNKNOWN if said is None else said[seat]
            fits = fits & (~could_be_no if answer == YES else could_be_no)
            fits = fits & (~could_be_yes if answer == NO else could_be_yes)
        if worlds.anywhere(~fits):
            worlds = worlds.keep(fits)
        if worlds is self.worlds:
            return self
        return Moment(self.puzzle, self.told, worlds, self.informative_rounds + 1)

    def _overheard(self, speakers: Array) -> Worlds:
        """The worlds once each agent has been shown the answers that it hears from the speakers."""
        worlds = before = self.worlds
        for speaker in np.flatnonzero(speakers).tolist():
            for doubt in self.doubts(speaker):
                if not before.anywhere(~doubt):
                    continue
                for listener in np.flatnonzero(self.puzzle.hearing[:, speaker]).tolist():
                    if listener != speaker and worlds.anywhere(
                        ~worlds.jointly_know([listener], [doubt])
                    ):
                        worlds = worlds.show([listener], [doubt])
        return worlds

    def replayed(self, said: Transcript) -> "Moment":
        """The moment after a transcript, if this is the moment before its first round."""
        moment = self
        for round in range(1, said.rounds + 1):
            moment = moment.after(round, said.until(round).answers)
        return moment
