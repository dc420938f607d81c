"""Why a claim of knowledge is false: a chain of look-alike worlds that ends where it breaks."""

from collections.abc import Sequence
from typing import NamedTuple

from logic.answers import Array
from logic.formulas.meaning import evaluate
from logic.formulas.tree import After, Formula, Kind, Knows, Operation
from logic.worlds.base import Seats, Value, Worlds
from logic.worlds.limits import Effort


class Link(NamedTuple):
    """The agents in `seats`, even together, cannot tell the world before from this `world`."""

    seats: tuple[int, ...]
    world: Array


class Witness(NamedTuple):
    """A chain of `links` from the real world to one where the formulas in `broken` are false.

    If `differs`, they have other values there instead.
    """

    links: list[Link]
    broken: tuple[Formula, ...]
    differs: bool = False


class Ladder(NamedTuple):
    """How far up "everyone knows that everyone knows that ..." a formula reaches in one world.

    Attributes:
        holds: whether the formula is true at all.
        depth: how many times "everyone knows that" can be put before it; None for any number.
        links: a shortest chain of look-alike worlds to one where the formula is false.
    """

    holds: bool
    depth: int | None
    links: list[Link]

    @property
    def common(self) -> bool:
        """Whether the formula is common knowledge."""
        return self.depth is None


def climb(worlds: Worlds, seats: Seats, truth: Value, world: Array) -> Ladder:
    """The ladder of knowledge of some agents about a truth."""
    if not worlds.at(truth, world):
        return Ladder(False, 0, [])
    if not seats or worlds.at(worlds.commonly_know(seats, [truth]), world):
        return Ladder(True, None, [])
    rungs, effort = [truth], Effort()
    while worlds.at(rungs[-1], world):
        effort.spend(8 * worlds.size * len(seats))
        rungs.append(rungs[-1] & worlds.each_knows(seats, rungs[-1:]))
    links = []
    for rung in reversed(rungs[:-1]):
        doubt = worlds.doubter(seats, world, ~rung)
        assert doubt is not None  # The rung above is false in this world, and this one is true.
        world = doubt[1]
        links.append(Link((doubt[0],), world))
    return Ladder(True, len(links) - 1, links)


def refute(formula: Formula, worlds: Worlds, world: Array) -> Witness:
    """Follow a formula that is false in a world down to the part that breaks it."""
    match formula:
        case Operation("and", operands):
            # Later operands may divide by zero where an earlier one is false.
            so_far = worlds.constant(True)
            for operand in operands:
                so_far = so_far & evaluate(operand, worlds, so_far)
                if not worlds.at(so_far, world):
                    return (
                        Witness([], (operand,))
                        if operand.divides
                        else refute(operand, worlds, world)
                    )
        case Operation("->", (_, consequence)) if not consequence.divides:
            return refute(consequence, worlds, world)
        case After(announced, then):
            return refute(then, worlds.keep(evaluate(announced, worlds)), world)
        case Knows(who) if who.quantifier in ("each", "everyone"):
            return _refute_knowledge(formula, worlds, world)
    return Witness([], (formula,))


def _refute_knowledge(claim: Knows, worlds: Worlds, world: Array) -> Witness:
    seats = claim.who.among(worlds.agents)
    known = evaluate(claim.about[0], worlds) if claim.that else _as_in(world, claim.about, worlds)
    links = []
    if claim.together == "commonly":
        links = climb(worlds, seats, known, world).links
    elif worlds.at(known, world):
        if claim.together == "jointly":
            if (other := worlds.look_alike(seats, world, ~known)) is not None:
                links = [Link(seats, other)]
        elif doubt := worlds.doubter(seats, world, ~known):
            links = [Link((doubt[0],), doubt[1])]
    if not claim.that:
        return Witness(links, claim.about, differs=True)
    rest = refute(claim.about[0], worlds, links[-1].world if links else world)
    return rest._replace(links=links + rest.links)


def _as_in(world: Array, formulas: Sequence[Formula], worlds: Worlds) -> Value:
    """Where some formulas have the same values as in one world."""
    same = worlds.constant(True)
    for formula in formulas:
        value = evaluate(formula, worlds)
        there = worlds.constant(worlds.at(value, world).item())
        if formula.kind is Kind.TRUTH:
            same = same & ~(value ^ there)
        else:
            same = same & worlds.calculate("=", value, there)
    return same
