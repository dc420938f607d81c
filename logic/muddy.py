"""The muddy children, as one puzzle of the language."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from math import comb
from typing import Any

import numpy as np

from logic import chance
from logic.announcements import AT_LEAST_ONE, Announcements, read_announcements
from logic.answers import Array
from logic.errors import BadInput, within
from logic.formulas.checking import MuddyVocabulary, Vocabulary
from logic.formulas.meaning import evaluate, steps_in
from logic.formulas.statements import Announce
from logic.formulas.statements import Sees as Looks
from logic.formulas.tree import Bound, Kind, Variable, Who, children_named
from logic.numbering import Numbers, numbers_of, parse_children
from logic.puzzle import MAX_CHILDREN, MAX_LISTED, Puzzle, check_listable, unpack
from logic.relations import Sees, matrix_of, tidy_table
from logic.story import Declaration, Step, Story
from logic.telling import Told, tell
from logic.worlds.counted import CountedWorlds
from logic.worlds.limits import Effort, NoWorldLeft, within_memory

LISTED_UP_TO = 11
"""In a larger class, a game or a question is quicker over decision diagrams."""


class MuddyChildren(Puzzle):
    """The puzzle in which each child is asked about its own forehead.

    A world is an (n,) array of booleans, which says who is muddy.

    Args:
        children: how many there are.
        sees: for each child, the numbers of those it sees. None when all see all the others.
        announcements: formulas or their text, announced in turn. None or "none" for silence.
        turns: the order in which they speak, one a round. None when all answer at once.
        hears: for each child, the numbers of those it hears. None when all hear all.

    >>> puzzle = MuddyChildren(4, announcements="muddy % 2 = 1")
    >>> print(puzzle, puzzle.count_deals(), sep=": ")
    4 children, "muddy % 2 = 1" announced: 8
    """

    def __init__(
        self,
        children: int,
        sees: Sees | None = None,
        announcements: Announcements = (AT_LEAST_ONE,),
        turns: Sequence[int] | None = None,
        hears: Sees | None = None,
    ) -> None:
        within("children", children, 1, MAX_CHILDREN)
        self.children = children
        self.sees = tidy_table(sees, children, "sight")
        self.hears = tidy_table(hears, children, "hearing")
        self.turns = None if turns is None else tuple(turns)
        self.announcements = read_announcements(announcements, children)
        if turns is not None and sorted(turns) != list(range(1, children + 1)):
            raise BadInput(f"turns must name each of the {children} children once.")
        if not (self._all_alike and self._anonymous):
            check_listable(children)
        if not self.allowed.any():
            raise BadInput(
                f'The announcement "{self.announcement}" cannot be true in a class of {children:,}.'
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.children, self.sees, self.announcements, self.turns, self.hears)

    @cached_property
    def _meaning(self) -> Hashable:
        told = self.allowed.tobytes() if self.count_only else self.announcements
        return self.children, self.sees, told, self.turns, self.hears

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(Variable(f"p{seat + 1}", seat, Kind.TRUTH) for seat in range(self.children))

    @cached_property
    def story(self) -> Story:
        """The puzzle as a puzzle file would tell it."""
        check_listable(self.children)
        foreheads, either = self.variables, np.array([False, True])
        looks = [
            Looks(Who("each", seats=(seat,)), tuple(foreheads[o] for o in np.flatnonzero(row)))
            for seat, row in enumerate(self.sight)
        ]
        return Story(
            self.vocabulary,
            list(self.names),
            [Declaration((forehead,), (either,)) for forehead in foreheads],
            [Step(line, self.children) for line in (*looks, *map(Announce, self.announcements))],
            {seat: (forehead,) for seat, forehead in enumerate(foreheads)},
            self.turns,
        )

    @cached_property
    def told(self) -> Told:
        return tell(self.story, diagrams=self.children > LISTED_UP_TO)

    @property
    def _all_alike(self) -> bool:
        return self.sees is None and self.turns is None and self.hears is None

    @cached_property
    def _anonymous(self) -> bool:
        """Whether it is plain from their wording that the announcements favour no child."""
        return not any(
            children_named(formula) or (self.sees is not None and not formula.factual)
            for formula in self.announcements
        )

    @cached_property
    def _worlds_by_count(self) -> dict[int, int]:
        try:
            with within_memory():
                return self.opening.by_muddy()
        except NoWorldLeft:
            return {}

    @cached_property
    def allowed(self) -> Array:
        """For each number of muddy children, 0 to n, whether the announcements can be true."""
        if not self._anonymous:
            return np.isin(np.arange(self.children + 1), list(self._worlds_by_count))
        worlds, effort = CountedWorlds(np.ones(self.children + 1, bool)), Effort()
        for formula in self.announcements:
            effort.spend(worlds.size * steps_in(formula, self.children), formula.place)
            worlds = worlds.keep(evaluate(formula, worlds))
        return np.asarray(worlds.possible[0])

    @cached_property
    def count_only(self) -> bool:
        """Whether the number of the muddy alone settles if the announcements are true."""
        return self._anonymous or all(
            worlds == comb(self.children, count) for count, worlds in self._worlds_by_count.items()
        )

    @property
    def symmetric(self) -> bool:
        return self._all_alike and self.count_only

    @cached_property
    def classic(self) -> bool:
        return self.symmetric and not self.allowed[0] and bool(self.allowed[1:].all())

    @property
    def announcement(self) -> str:
        return "; ".join(map(str, self.announcements)) or "none"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(str(child) for child in range(1, self.children + 1))

    @property
    def vocabulary(self) -> Vocabulary:
        return MuddyVocabulary(self.children)

    @cached_property
    def asked(self) -> Array:
        return np.ones(self.children, bool)

    @cached_property
    def asks_value(self) -> Array:
        return np.zeros(self.children, bool)

    def question(self, seat: int) -> str:
        return f"p{seat + 1}"

    @cached_property
    def sight(self) -> Array:
        """(n, n) whether the child in the row sees the child in the column."""
        return matrix_of(self.sees, self.children)

    @cached_property
    def shown(self) -> Array:
        return self.sight

    def observe(self, worlds: Array, seats: Array) -> Array:
        return np.asarray(worlds[..., None, :] & self.sight[seats])

    def observation_labels(self, seat: int) -> list[str]:
        return [
            one.name if seen else ""
            for one, seen in zip(self.variables, self.sight[seat], strict=True)
        ]

    def describe_observed(self, seat: int, observed: Array) -> dict[str, int | bool | str]:
        return {f"p{child}": bool(observed[child - 1]) for child in numbers_of(self.sight[seat])}

    def truths(self, worlds: Array) -> Array:
        return worlds

    def settings(self) -> dict[str, Any]:
        return {
            "children": self.children,
            "sight": self.sees_by_child(),
            "announce": self.announcement,
            "turns": self.turns,
        } | ({} if self.hears is None else {"hearing": self.hears_by_child()})

    def mud(self, muddy: Numbers) -> Array:
        """The deal in which the named children are muddy, as (n,) booleans."""
        mud = np.zeros(self.children, bool)
        mud[np.array(parse_children(muddy, self.children, "muddy"), int) - 1] = True
        self.check_count(int(mud.sum()))
        if not (self.count_only or self.opening.contains(mud)):
            who = ",".join(map(str, numbers_of(mud)))
            raise BadInput(f'The announcement "{self.announcement}" is false with muddy {who}.')
        return mud

    def check_count(self, muddy: int) -> None:
        """Refuse a number of muddy children that would make the announcement false."""
        within("The number of muddy children", muddy, 0, self.children)
        if not self.allowed[muddy]:
            raise BadInput(f'The announcement "{self.announcement}" is false with {muddy:,} muddy.')

    def deal(self, seed: int, games: Array, muddy_count: int | None = None) -> Array:
        """(games, n) mud, uniform over the allowed deals or those with the given count."""
        if muddy_count is not None:
            self.check_count(muddy_count)
        if not self.count_only:
            worlds = self.opening
            if muddy_count is not None:
                worlds = worlds.keep(evaluate(Bound("exactly", muddy_count), worlds))
            return worlds.sample(chance.key(seed, "world", games))
        if muddy_count is None:
            weights = np.where(self.allowed, chance.log_choices(self.children), -np.inf)
            counts = chance.weighted(weights, chance.uniform(seed, "count", games))
        else:
            counts = np.full(games.shape, muddy_count)
        return chance.subsets(chance.key(seed, "mud", games), counts, self.children)

    def count_deals(self) -> int:
        return (CountedWorlds(self.allowed) if self.count_only else self.opening).count()

    def every_deal(self) -> Array:
        within("To list every deal, children", self.children, 1, MAX_LISTED)
        worlds = np.arange(2**self.children)
        deals = unpack(worlds[self.allowed[np.bitwise_count(worlds)]], self.children)
        return deals if self.count_only else deals[self.opening.contains(deals)]

    def __str__(self) -> str:
        parts = ["1 child" if self.children == 1 else f"{self.children:,} children"]
        match self.announcements:
            case ():
                parts.append("no announcement")
            case (Bound(),):
                parts.append(f'"{self.announcement}" muddy')
            case _:
                parts.append(f'"{self.announcement}" announced')
        if self.sees is not None:
            parts.append("limited sight")
        return ", ".join(parts + self._how_they_talk())

    def __repr__(self) -> str:
        return f"<MuddyChildren: {self}>"
