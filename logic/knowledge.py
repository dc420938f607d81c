"""Who knows what at one moment of a game or of a story: the questions that can be put to it."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from logic.answers import Array
from logic.errors import BadInput, whole
from logic.exact import reasoner
from logic.exact.reasoner import MAX_ROUNDS
from logic.formulas.checking import Vocabulary
from logic.formulas.meaning import evaluate, steps_in
from logic.formulas.tree import Formula, Truth, children_named
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.telling import tell
from logic.transcript import Transcript
from logic.witness import Ladder, Witness, climb, refute
from logic.worlds.arrays import RowIndex
from logic.worlds.base import Value, Worlds
from logic.worlds.limits import MAX_CELLS, Effort, TooLarge, within_memory
from logic.worlds.listed import ListedWorlds

ANYTHING = Truth(True)


class Knowledge:
    """The worlds that are possible at some moment, and what each agent knows in each.

    Every method takes a formula as text, or as `Puzzle.formula` returns it. A world is an array
    with a value for each variable.

    Args:
        puzzle: the puzzle.
        said: all that has been said in one game, which is taken on trust. None for the start.

    >>> puzzle = MuddyChildren(3)
    >>> mud = puzzle.mud([1, 2])
    >>> knowledge = Knowledge.in_textbook(puzzle, mud, round=1)
    >>> knowledge.holds("1 knows that p1", mud), knowledge.count("p1"), knowledge.count()
    (True, 3, 4)
    >>> Knowledge.before_announcements(puzzle).ladder("at least 1", mud).depth
    1
    """

    def __init__(self, puzzle: Puzzle, said: Transcript | None = None) -> None:
        self.puzzle = puzzle
        self._names: Vocabulary = puzzle.vocabulary
        self._shown_all = True
        self._latest: tuple[Formula, Worlds, Value] | None = None
        self._worlds: Callable[[frozenset[int]], Worlds] = lru_cache(4)(
            partial(reasoner(puzzle).after, said or Transcript.empty(puzzle.children))
        )

    @classmethod
    def in_textbook(cls, puzzle: Puzzle, world: Array, round: int = 0) -> "Knowledge":
        """After some rounds of the exact game in a world. Past the game's end nothing changes."""
        round = whole("round", round, 0, MAX_ROUNDS)
        if round == 0 or not puzzle.asked.any():
            return cls(puzzle)
        game = reasoner(puzzle).textbook(world)
        return cls(puzzle, game.until(min(round, int(game.rounds))))

    @classmethod
    def before_announcements(cls, puzzle: Puzzle) -> "Knowledge":
        """Among muddy children, when they have looked at each other but been told nothing."""
        if not isinstance(puzzle, MuddyChildren):
            return cls(puzzle)
        return cls(MuddyChildren(puzzle.children, puzzle.sees, None, puzzle.turns, puzzle.hears))

    @classmethod
    def in_story(cls, puzzle: Puzzle, steps: int) -> "Knowledge":
        """After the first `steps` of `puzzle.told.lines`. Later variables are not there yet."""
        told = tell(puzzle.told.story.first(whole("steps", steps, 1, len(puzzle.told.lines))))
        knowledge = cls(puzzle)
        knowledge._names, knowledge._worlds = told.story.vocabulary, lambda named: told.worlds
        knowledge._shown_all = steps == len(puzzle.told.lines)
        return knowledge

    def _read(self, text: str | Formula) -> tuple[Formula, Worlds, Value]:
        """A checked formula, worlds that can answer it, and where it is true."""
        formula, latest = self._names.read(text), self._latest
        if latest and latest[0] == formula:  # One answer asks several things of the same formula.
            return latest
        named = children_named(formula) if self.puzzle.symmetric else ()
        worlds = self._worlds(frozenset(named))
        if not (worlds.agents or formula.factual):
            raise formula.place.error("this puzzle has no agents, so nobody can know anything.")
        Effort().spend(worlds.size * steps_in(formula, worlds.agents), formula.place)
        self._latest = latest = formula, worlds, evaluate(formula, worlds)
        return latest

    @within_memory()
    def count(self, formula: str | Formula = ANYTHING) -> int:
        """How many worlds are left, or in how many of them a formula is true."""
        _, worlds, truth = self._read(formula)
        return worlds.count(truth)

    @within_memory()
    def worlds(self, formula: str | Formula = ANYTHING, most: int | None = None) -> Array:
        """(worlds, variables): the worlds that are left, or those where a formula is true.

        With `most`, only that many. Without it, a list that is too long to hold is refused.
        """
        _, worlds, truth = self._read(formula)
        if most is None:
            most = min(2**20, MAX_CELLS // len(self.puzzle.variables))
            if worlds.count(truth) > most:
                raise TooLarge(f"There are too many worlds to list: the limit is {most:,}.")
        return worlds.rows(most, truth)

    @within_memory()
    def is_possible(self, worlds: Array) -> Array:
        """Whether each of some (..., variables) worlds is still left."""
        return self._worlds(frozenset()).contains(worlds)

    @within_memory()
    def truth(self, formula: str | Formula, worlds: Array) -> Array:
        """Whether a formula is true in each of some (..., variables) worlds that are left."""
        _, left, truth = self._read(formula)
        return left.at(truth, _among(left, worlds))

    def holds(self, formula: str | Formula, world: Array) -> bool:
        """Whether a formula is true in one world."""
        return bool(self.truth(formula, world))

    @within_memory()
    def witness(self, formula: str | Formula, world: Array) -> Witness | None:
        """For a false claim of knowledge, the look-alike worlds that break it. Otherwise None."""
        checked, worlds, truth = self._read(formula)
        if worlds.at(truth, _among(worlds, world)):
            return None
        witness = refute(checked, worlds, world)
        return witness if witness.links else None

    @within_memory()
    def ladder(self, formula: str | Formula, world: Array) -> Ladder:
        """To what depth everyone knows that everyone knows a formula, in one world."""
        _, worlds, truth = self._read(formula)
        return climb(worlds, range(worlds.agents), truth, _among(worlds, world))

    def classes(self) -> Array:
        """(agents, worlds): numbers that are equal where an agent cannot tell `worlds()` apart."""
        worlds = self._worlds(frozenset())
        if isinstance(worlds, ListedWorlds):
            return np.array(worlds.classes, int).reshape(worlds.agents, worlds.count())
        if self.puzzle.hears is not None or not self._shown_all:
            raise TooLarge("This puzzle has too many variables for its worlds to be drawn.")
        rows = self.worlds()
        observed = (self.puzzle.observe(rows, np.array([seat])) for seat in range(worlds.agents))
        return np.array([RowIndex(each[:, 0]).kinds for each in observed])


def _among(worlds: Worlds, rows: Array) -> Array:
    if not worlds.contains(rows).all():
        raise BadInput("That world has been ruled out by then, because an answer was wrong.")
    return rows
