"""A puzzle: its variables, what each agent sees, hears and is asked, and who speaks when."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from logic import chance
from logic.answers import Array
from logic.errors import BadInput
from logic.formulas.checking import Vocabulary
from logic.formulas.tree import Formula, Kind, Variable
from logic.numbering import Numbers
from logic.relations import Sees, by_child, matrix_of
from logic.telling import Told
from logic.world_text import Setting, pick_world
from logic.worlds.base import Worlds
from logic.worlds.limits import within_memory

MAX_CHILDREN = 2000
MAX_SHAPED = 300
"""The most children in a puzzle where it matters which of them are muddy, and not only how many."""
MAX_LISTED = 20
"""The most children whose possible worlds are listed one by one."""


class Puzzle(ABC):
    """Everything about a game that all the agents know before it starts.

    `MuddyChildren` is one way to build it, and a puzzle file is another. A *world* is an array with
    a value for each variable. Puzzles are hashable, and equal when they give the same games.

    Attributes:
        children: how many agents there are.
        turns: None when all answer at once. Otherwise one agent speaks in each round, in this
            order of their numbers, over and over.
        hears: whom each agent hears, or None when everyone hears everyone.

    >>> from muddylab import solve
    >>> puzzle = solve("logicians-in-a-bar").puzzle
    >>> puzzle.children, puzzle.turns, puzzle.count_deals()
    (3, (1, 2, 3), 8)
    """

    children: int
    turns: tuple[int, ...] | None
    hears: Sees | None

    @property
    @abstractmethod
    def told(self) -> Told:
        """The puzzle's story, run as far as the start of the game."""

    @property
    @abstractmethod
    def _meaning(self) -> Hashable:
        """What two puzzles must share to be equal."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._meaning == other._meaning

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self._meaning)

    @property
    def symmetric(self) -> bool:
        """Whether these are muddy children among whom only the number of the muddy matters."""
        return False

    @property
    def classic(self) -> bool:
        """Whether this is the paper's puzzle."""
        return False

    @property
    def opening(self) -> Worlds:
        """The worlds that are possible when the game starts."""
        return self.told.worlds

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The agents' names."""
        return tuple(self.told.story.agents)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self.told.story.variables)

    @property
    def vocabulary(self) -> Vocabulary:
        """The names that a formula about this puzzle may use."""
        return self.told.story.vocabulary

    def formula(self, text: str | Formula) -> Formula:
        """A formula about this puzzle, read and checked. `str` of it shows how it was read."""
        return self.vocabulary.read(text)

    @cached_property
    def asked(self) -> Array:
        """(n,) whether each agent has a question."""
        return np.isin(np.arange(self.children), list(self.told.questions))

    @cached_property
    def asks_value(self) -> Array:
        """(n,) whether each is asked for a value. It then says yes ("I know") or unknown."""
        questions = (self.told.story.questions.get(seat, ()) for seat in range(self.children))
        kinds = ([formula.kind for formula in question] for question in questions)
        return np.array([each not in ([], [Kind.TRUTH]) for each in kinds], bool)

    def check_game(self) -> None:
        """Refuse a puzzle in which nobody has a question, so that there is no game to play."""
        if not self.asked.any():
            raise BadInput(
                "This puzzle has no game, because nobody is asked anything. "
                'Add a line such as "everyone is asked x", or use solve.'
            )

    def question(self, seat: int) -> str:
        """What an agent is asked, as a puzzle file says it. Empty if it has no question."""
        return ", ".join(map(str, self.told.story.questions.get(seat, ())))

    @cached_property
    def hearing(self) -> Array:
        """(n, n) whether the agent in the row hears the one in the column. Each hears itself."""
        return matrix_of(self.hears, self.children) | np.eye(self.children, dtype=bool)

    @property
    def cycle(self) -> int:
        """How many rounds it takes for everyone with a question to be asked."""
        return 1 if self.turns is None else len(self.turns)

    def speakers(self, round: int) -> Array:
        """(n,) which agents are asked in a round, the first being round 1."""
        if self.turns is None:
            return self.asked.copy()
        return np.asarray(np.arange(1, self.children + 1) == self.turns[(round - 1) % self.cycle])

    @cached_property
    def shown(self) -> Array:
        """(n, K) which of the columns of `observe` each agent really has."""
        lengths = np.array([len(readings) for readings in self.told.shown], int)
        return np.arange(lengths.max(initial=0)) < lengths[:, None]

    @cached_property
    def _observed_type(self) -> type:
        kinds = {reading.formula.kind for readings in self.told.shown for reading in readings}
        return bool if kinds <= {Kind.TRUTH} else np.int64

    def observe(self, worlds: Array, seats: Array) -> Array:
        """(..., seats, K) what some agents are shown in (..., variables) worlds.

        The array is padded with zeros, and is of booleans when only truths are ever shown.
        """
        shape = (*worlds.shape[:-1], len(seats), self.shown.shape[1])
        observed: Array = np.zeros(shape, self._observed_type)
        for place, seat in enumerate(seats):
            readings = self.told.shown[seat]
            observed[..., place, : len(readings)] = self.told.read(readings, worlds)
        return observed

    def observation_labels(self, seat: int) -> list[str]:
        """What each of an agent's K observations is. Padding has an empty label."""
        labels = [str(reading.formula) for reading in self.told.shown[seat]]
        return labels + [""] * (self.shown.shape[1] - len(labels))

    def observation_names(self, seat: int, column: int) -> dict[int, str]:
        """The named values that one observation can be, by code. Empty for a number or a truth."""
        formula, story = self.told.shown[seat][column].formula, self.told.story
        if not isinstance(formula, Variable) or formula.kind is not Kind.LABEL:
            return {}
        ranges = [values for declaration in story.declarations for values in declaration.columns]
        return {code: story.labels[code] for code in np.unique(ranges[formula.index]).tolist()}

    def describe_observed(self, seat: int, observed: Array) -> dict[str, int | bool | str]:
        """One agent's (K,) observations, by what was shown."""
        pairs = zip(self.told.shown[seat], observed.tolist(), strict=False)
        return {str(one.formula): self._plain(one.formula.kind, value) for one, value in pairs}

    def truths(self, worlds: Array) -> Array:
        """(..., n) whether each agent's question is true in some worlds. True for a value."""
        truths = np.ones((*worlds.shape[:-1], self.children), bool)
        for seat in np.flatnonzero(self.asked & ~self.asks_value).tolist():
            truths[..., seat] = self.told.read(self.told.questions[seat], worlds)[..., 0]
        return truths

    def deal(self, seed: int, games: Array, muddy_count: int | None = None) -> Array:
        """(games, variables) worlds, drawn uniformly from those that are possible."""
        if muddy_count is not None:
            self.check_count(muddy_count)
        return self.opening.sample(chance.key(seed, "world", games))

    def count_deals(self) -> int:
        """How many worlds are possible when the game starts."""
        return self.opening.count()

    def every_deal(self) -> Array:
        """(deals, variables): each possible world, once."""
        if self.count_deals() > 2**MAX_LISTED:
            raise BadInput(f"There are too many deals to list: the limit is {2**MAX_LISTED:,}.")
        return self.opening.rows(2**MAX_LISTED)

    @within_memory()
    def world(self, given: str | Mapping[str, Setting]) -> Array:
        """The one possible world with some values, given as in "x=4, y=13" or {"x": 4, "y": 13}."""
        return pick_world(given, self.vocabulary, self.opening)

    def describe(self, world: Array) -> dict[str, int | bool | str]:
        """The value of each variable in one world."""
        pairs = zip(self.variables, world.tolist(), strict=True)
        return {variable.name: self._plain(variable.kind, value) for variable, value in pairs}

    def _plain(self, kind: Kind, value: int) -> int | bool | str:
        if kind is Kind.LABEL:
            return self.told.story.labels[value]
        return bool(value) if kind is Kind.TRUTH else int(value)

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The settings that ask for this puzzle."""

    def _how_they_talk(self) -> list[str]:
        """Any limit on hearing and any turns, as phrases for the puzzle's description."""
        parts = []
        if self.hears is not None:
            parts.append("limited hearing")
        if self.turns is not None:
            parts.append(f"turns {','.join(self.names[number - 1] for number in self.turns)}")
        return parts

    def hears_by_child(self) -> dict[str, list[int]] | None:
        """Who hears whom, as a hearing file says it."""
        return by_child(self.hears)

    # Code that is about mud may be handed any puzzle, so the others refuse it in plain words.

    sees: Sees | None = None

    def sees_by_child(self) -> dict[str, list[int]] | None:
        """Who sees whose forehead, as a sight file says it."""
        return by_child(self.sees)

    @property
    def announcement(self) -> str:
        """What muddy children are told, as `--announce` takes it."""
        return "none"

    @cached_property
    def sight(self) -> Array:
        self._refuse("Sight of foreheads")

    @cached_property
    def allowed(self) -> Array:
        self._refuse("Counting muddy foreheads")

    def mud(self, muddy: Numbers) -> Array:
        self._refuse("muddy")

    def check_count(self, muddy: int) -> None:
        self._refuse("muddy_count")

    def _refuse(self, what: str) -> NoReturn:
        raise BadInput(f"{what} is for muddy children, and does not fit a puzzle file.")


def check_listable(children: int) -> None:
    """Refuse a class too large for a puzzle in which more than the count matters."""
    if children > MAX_SHAPED:
        raise BadInput(
            "Too many children: limited sight or hearing, turns, and announcements that name a "
            f"child allow at most {MAX_SHAPED}, not {children:,}."
        )


def unpack(worlds: Array, children: int) -> Array:
    """The foreheads of numbered worlds, in which bit j says that seat j is muddy."""
    octets = worlds.astype("<u4")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=children, bitorder="little").view(bool)
