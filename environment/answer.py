"""The answer to a question about who knows what, for programs and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from environment.puzzle_settings import deal_option, puzzle_summary
from environment.wording import counted, listed, name_agents, world_in_words
from logic.answers import Array
from logic.formulas.tree import Formula
from logic.muddy import MuddyChildren
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.witness import Ladder, Link, Witness

_MOST_LINKS = 8
_MOST_MUDDY = 12


@dataclass(frozen=True, repr=False, eq=False)
class Answer:
    """What `ask` found. It is true or false as the formula is, and `print` explains it.

    Attributes:
        world: the real world, with the `seed` that dealt it if it was left to chance.
        formula: the formula as it was read.
        holds: whether it is true in the real world after `round` rounds.
        true_in: in how many of the `worlds` that are left it is true.
        witness: for a false claim of knowledge, the chain of look-alike worlds that breaks it.
        fact: the formula without any "everyone knows that" at its start.
        ladder: to what depth everyone knows the fact.
        ladder_unannounced: the same had nothing been announced, for muddy children in round 0.

    >>> from muddylab import ask
    >>> answer = ask("1 knows that p1", 3, muddy=[1, 2])
    >>> bool(answer), answer.summary()["witness"]
    (False, [{'agents': ['1'], 'muddy': [2]}])
    """

    puzzle: Puzzle
    world: Array
    seed: int | None
    round: int
    formula: Formula
    holds: bool
    true_in: int
    worlds: int
    witness: Witness | None
    fact: Formula
    ladder: Ladder | None
    ladder_unannounced: Ladder | None

    def __bool__(self) -> bool:
        return self.holds

    def summary(self) -> dict[str, Any]:
        """The answer, as `ask --json` prints it."""
        names = self.puzzle.names
        chain = self.witness and [
            {"agents": [names[seat] for seat in seats]} | self._deal(world)
            for seats, world in self.witness.links
        ]
        return {
            "formula": str(self.formula),
            "holds": self.holds,
            "true_in": self.true_in,
            "worlds": self.worlds,
            "round": self.round,
            "witness": chain,
            "ladder": self._ladder_summary(self.ladder),
            "ladder_unannounced": self._ladder_summary(self.ladder_unannounced),
            "children": self.puzzle.children,
            **self._deal(self.world),
            **puzzle_summary(self.puzzle),
            "seed": self.seed,
        }

    def _deal(self, world: Array) -> dict[str, Any]:
        if isinstance(self.puzzle, MuddyChildren):
            return deal_option(self.puzzle, world)
        return {"world": self.puzzle.describe(world)}

    def _ladder_summary(self, ladder: Ladder | None) -> dict[str, Any] | None:
        if ladder is None:
            return None
        fact = {"of": str(self.fact), "holds": ladder.holds}
        return fact | {"depth": ladder.depth, "common": ladder.common}

    def lines(self) -> Iterator[str]:
        """The answer in words."""
        seed = "" if self.seed is None else f" Seed {self.seed}."
        yield f"{self.puzzle}. Real world: {self._name(self.world)}.{seed}"
        yield f"Read as: {self.formula}"
        when = f"after round {self.round}" if self.round else "before the first round"
        yield f"{self.holds} {when}. {self._share()}"
        if self.witness:
            yield from self._chain(self.witness)
        if self.ladder and self.ladder.holds:
            yield f'"{self.fact}" {_height(self.ladder)}.'
            if (before := self.ladder_unannounced) and before.depth != self.ladder.depth:
                yield f"Without the announcement it {_height(before)}."

    def _share(self) -> str:
        if self.worlds == 1:
            return "No other world is left."
        if self.true_in in (0, self.worlds):
            return f"It is {str(self.holds).lower()} in all {roughly(self.worlds)} worlds left."
        return f"It is true in {roughly(self.true_in)} of the {roughly(self.worlds)} worlds left."

    def _chain(self, witness: Witness) -> Iterator[str]:
        links = [self._link(link, first=not n) for n, link in enumerate(witness.links)]
        if len(links) > _MOST_LINKS:
            links[4:-2] = [f"  ... and so on, through {counted(len(links) - 6, 'more world')}."]
        yield from links
        broken = listed([f'"{formula}"' for formula in witness.broken], "or")
        yield f"  There {broken} {'has another value' if witness.differs else 'is false'}."

    def _link(self, link: Link, first: bool) -> str:
        who = name_agents(self.puzzle, [seat + 1 for seat in link.seats])
        if self.puzzle.names[0].isdigit():
            who = who.capitalize()
        together = " together" if len(link.seats) > 1 else ""
        start = "the real world" if first else "that"
        return f"  {who}{together} cannot tell {start} from: {self._name(link.world)}."

    def _name(self, world: Array) -> str:
        if not isinstance(self.puzzle, MuddyChildren):
            return world_in_words(self.puzzle, world)
        muddy = numbers_of(world)
        if not muddy:
            return "nobody muddy"
        if len(muddy) > _MOST_MUDDY:
            return f"{len(muddy):,} children muddy"
        return f"{name_agents(self.puzzle, muddy, _MOST_MUDDY)} muddy"

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        share = f"true in {roughly(self.true_in)} of {roughly(self.worlds)} worlds"
        return f"<Answer {self.holds}: {share}>"


def _height(ladder: Ladder) -> str:
    """How well something is known, as the rest of a sentence about it."""
    if not ladder.holds:
        return "is false"
    if ladder.depth is None:
        return "is common knowledge"
    if ladder.depth == 0:
        return "is true, but not everyone knows it"
    if ladder.depth == 1:
        return "is known to depth 1: everyone knows it, but not everyone knows that everyone does"
    return (
        f'is known to depth {ladder.depth:,}: "everyone knows that" can stand before it '
        f"{ladder.depth:,} times and no more, so it is not common knowledge"
    )


def roughly(count: int) -> str:
    """A number of worlds, which may have hundreds of digits.

    >>> roughly(134550), roughly(2**100)
    ('134,550', '1.267e30')
    """
    digits = str(count)
    return f"{count:,}" if len(digits) <= 15 else f"{digits[0]}.{digits[1:4]}e{len(digits) - 1}"
