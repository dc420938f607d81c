"""One game in a Mesa classroom, which is stepped as the page asks for its rounds."""

from environment.classroom import Classroom
from environment.lineup import Lineup
from logic.errors import whole
from logic.puzzle import Puzzle
from muddylab.web.limits import MAX_PRACTICE_GAMES


class Match:
    """A classroom, and the record of its game so far.

    Attributes:
        errors: for a class that practises, its error as each of its games began.
        remembered: what the panels have worked out about this game, kept between redraws.
    """

    def __init__(self, lineup: Lineup, number: int, muddy: str | None, world: str | None) -> None:
        self.errors: list[float] = []
        if lineup.practises:
            whole("With the practice teacher, game", number, 1, MAX_PRACTICE_GAMES)
            self.room = Classroom(lineup=lineup, collect=False)
        else:
            self.room = Classroom(
                muddy=muddy, world=world, game=number, lineup=lineup, collect=False
            )
        self._begin()
        while self.room.game < number:
            self.next_game()

    @property
    def puzzle(self) -> Puzzle:
        return self.game.puzzle

    def reach(self, round: int) -> int:
        """Play as far as that round, and return it, or the last round if the game ends sooner.

        The room keeps one round ahead, whose record tells what each child is about to say.
        """
        if self.room.running and self.room.round <= round:
            while self.room.running and self.room.round <= round:
                self.room.step()
            self.game = self.room.result()
        return min(round, self.room.round)

    def ends_in(self, round: int) -> bool:
        return not self.room.running and round == self.room.round

    @property
    def still_learning(self) -> bool:
        """Whether another game of practice follows this one."""
        lineup = self.room.lineup
        if not lineup.practises or self.room.game == MAX_PRACTICE_GAMES:
            return False
        return not (lineup.trained and lineup.trained.verified)

    def next_game(self) -> None:
        """Finish this game, let the children learn from it, and deal the next."""
        whole("With the practice teacher, game", self.room.game + 1, 1, MAX_PRACTICE_GAMES)
        self.room.run_model()
        self.room.next_game()
        self._begin()

    def _begin(self) -> None:
        self.game = self.room.result()
        self.remembered: dict[object, object] = {}
        lineup = self.room.lineup
        if lineup.practises and lineup.trained:
            self.errors.append(float(lineup.trained.errors.error))
