"""The puzzle: how many children, who sees whom, what is announced and who speaks when."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from logic import chance
from logic.answers import Array
from logic.errors import BadInput, within
from logic.numbering import Numbers, parse_children

MAX_CHILDREN = 2000
MAX_LISTED = 20
"""The most children whose possible worlds are listed one by one."""

Sees = tuple[tuple[int, ...], ...]
"""For each child in order, the numbers of the children it sees."""


@dataclass(frozen=True)
class Announcement:
    """What everyone is told, truthfully, about the number of muddy children."""

    bound: str = "at least"
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(
            r"(atleast|atmost|exactly)(\d{1,9})", re.sub(r"[\s_-]", "", text.lower())
        )
        if not match or re.search(r"\d\D+\d|\s-\d", text):
            raise BadInput(
                f'announce: write "at least K", "at most K" or "exactly K", not {text!r}.'
            )
        return cls(match[1].replace("at", "at "), int(match[2]))

    def allows(self, muddy: Array) -> Array:
        """Whether the announcement is true with that many muddy children."""
        fewest = 0 if self.bound == "at most" else self.count
        most = MAX_CHILDREN if self.bound == "at least" else self.count
        return (fewest <= muddy) & (muddy <= most)

    def __str__(self) -> str:
        return f"{self.bound} {self.count}"


@dataclass(frozen=True)
class Puzzle:
    """Everything about a game that all the children know before it starts.

    `sees` is None when everyone sees everyone else. `turns` is None when all answer at once;
    otherwise one child speaks in each round, in that order, over and over.
    """

    children: int
    sees: Sees | None = None
    announcement: Announcement = Announcement()
    turns: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        within("children", self.children, 1, MAX_CHILDREN)
        if not self.allowed.any():
            raise BadInput(
                f'The announcement "{self.announcement}" cannot be true in a class of '
                f"{self.children:,}."
            )
        if self.turns is not None and sorted(self.turns) != list(range(1, self.children + 1)):
            raise BadInput(f"turns must name each of the {self.children} children once.")
        if not self.symmetric:
            check_listable(self.children)

    @property
    def symmetric(self) -> bool:
        """Whether all see each other and answer at once, so that only counts matter."""
        return self.sees is None and self.turns is None

    @cached_property
    def classic(self) -> bool:
        """Whether this is the paper's puzzle."""
        return self.symmetric and self.announcement == Announcement()

    @cached_property
    def allowed(self) -> Array:
        """For each number of muddy children, 0 to n, whether the announcement is true."""
        return self.announcement.allows(np.arange(self.children + 1))

    @cached_property
    def sight(self) -> Array:
        """(n, n) booleans: whether the child in the row sees the child in the column."""
        if self.sees is None:
            return ~np.eye(self.children, dtype=bool)
        return np.array([np.isin(np.arange(1, self.children + 1), seen) for seen in self.sees])

    def sees_by_child(self) -> dict[str, list[int]] | None:
        """Who sees whom, as a sight file says it."""
        if self.sees is None:
            return None
        return {str(child): list(seen) for child, seen in enumerate(self.sees, 1)}

    def settings(self) -> dict[str, Any]:
        """The settings that ask for this puzzle."""
        sight, announce = self.sees_by_child(), str(self.announcement)
        return {
            "children": self.children,
            "sight": sight,
            "announce": announce,
            "turns": self.turns,
        }

    @property
    def cycle(self) -> int:
        """How many rounds it takes for every child to be asked once."""
        return 1 if self.turns is None else self.children

    def speakers(self, round: int) -> Array:
        """Which children are asked in a round, the first being round 1."""
        if self.turns is None:
            return np.ones(self.children, bool)
        asked: Array = np.arange(1, self.children + 1) == self.turns[(round - 1) % self.children]
        return asked

    def mud(self, muddy: Numbers) -> Array:
        """The deal in which the named children are muddy, as (n,) booleans."""
        mud = np.zeros(self.children, bool)
        mud[np.array(parse_children(muddy, self.children, "muddy"), int) - 1] = True
        self.check_count(int(mud.sum()))
        return mud

    def check_count(self, muddy: int) -> None:
        """Refuse a number of muddy children that would make the announcement false."""
        within("The number of muddy children", muddy, 0, self.children)
        if not self.allowed[muddy]:
            raise BadInput(f'The announcement "{self.announcement}" is false with {muddy:,} muddy.')

    def deal(self, seed: int, games: Array, muddy_count: int | None = None) -> Array:
        """(games, n) mud, uniform over the allowed deals or those with the given count."""
        if muddy_count is None:
            weights = np.where(self.allowed, chance.log_choices(self.children), -np.inf)
            counts = chance.weighted(weights, chance.uniform(seed, "count", games))
        else:
            self.check_count(muddy_count)
            counts = np.full(games.shape, muddy_count)
        return chance.subsets(chance.key(seed, "mud", games), counts, self.children)

    def every_deal(self) -> Array:
        """(deals, n) mud: each deal that the announcement allows, once."""
        within("To list every deal, children", self.children, 1, MAX_LISTED)
        worlds = np.arange(2**self.children)
        return unpack(worlds[self.allowed[np.bitwise_count(worlds)]], self.children)

    def __str__(self) -> str:
        parts = ["1 child" if self.children == 1 else f"{self.children:,} children"]
        parts.append(f'"{self.announcement}" muddy')
        if self.sees is not None:
            parts.append("limited sight")
        if self.turns is not None:
            parts.append(f"turns {','.join(map(str, self.turns))}")
        return ", ".join(parts)


def check_listable(children: int) -> None:
    """Refuse a class too large for a puzzle whose worlds must be listed."""
    if children > MAX_LISTED:
        raise BadInput(
            f"Too many children: limited sight and turns allow at most {MAX_LISTED}, "
            f"not {children:,}."
        )


def pack(mud: Array) -> Array:
    """Number worlds by their foreheads: bit j is set when the child in seat j is muddy."""
    worlds: Array = mud @ (1 << np.arange(mud.shape[-1]))
    return worlds


def unpack(worlds: Array, children: int) -> Array:
    """The foreheads of numbered worlds, as (..., children) booleans."""
    octets = worlds.astype("<u4")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=children, bitorder="little").view(bool)
