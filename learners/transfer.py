"""Seating a trained class's children in a class of another size."""

from dataclasses import replace

import numpy as np

from learners.estimators import as_networks
from learners.mappings import CountMapping, Mapping, PaperMapping
from learners.networks import Networks
from learners.population import Population
from learners.trained import TrainedClass
from logic.errors import BadInput
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle


def seated_in(trained: TrainedClass, puzzle: Puzzle) -> TrainedClass:
    """The same children, seated in turn round a puzzle that differs only in its size.

    Child 1 takes seat 1, and so on; when they run out, copies of them start again from child 1.
    Each keeps its temperament. Nothing is taught, and `verified` is worked out for the new size.

    Raises:
        BadInput: if the puzzle or the mapping does not allow it.

    Example:
        >>> from muddylab import train
        >>> seated_in(train(3, teacher="occam", seed=1), MuddyChildren(100)).verified
        True
    """
    origin = trained.origin or trained
    if puzzle == trained.puzzle:
        return trained
    if puzzle == origin.puzzle:
        return origin
    try:
        _check_only_size_differs(origin.puzzle, puzzle)
        mapping, learners = as_counting(origin.mapping, origin.learners)
        if not mapping.fits_every_size:
            raise BadInput(f"the {mapping.name} mapping fits one size only")
    except BadInput as obstacle:
        raise BadInput(
            f"The class was trained for {origin.puzzle}, and does not fit {puzzle}: "
            f"{obstacle}. Train a class for this puzzle."
        ) from None
    mapping.check(puzzle)
    if mapping.width(puzzle) != mapping.width(origin.puzzle):
        raise BadInput(
            f"The {mapping.name} mapping says that it fits every size, but its number of inputs "
            "depends on the size."
        )
    who = np.arange(puzzle.children) % origin.puzzle.children
    seated = learners.take(who)
    if isinstance(seated, Networks):
        seated.largest_input = puzzle.children
    temperaments = {
        child: origin.temperaments[original + 1]
        for child, original in enumerate(who.tolist(), 1)
        if original + 1 in origin.temperaments
    }
    return replace(
        origin,
        puzzle=puzzle,
        mapping=mapping,
        learners=seated,
        lessons=tuple(origin.lessons[original] for original in who),
        temperaments=temperaments,
        origin=origin,
        _findings={},
    )


def _check_only_size_differs(old: Puzzle, new: Puzzle) -> None:
    if not (isinstance(old, MuddyChildren) and isinstance(new, MuddyChildren)):
        raise BadInput("only muddy children can move to another puzzle")
    if old.children == new.children:
        raise BadInput("the two differ in what is announced, seen or heard, or in their turns")
    if not (old.symmetric and new.symmetric):
        raise BadInput("another size needs children who all see and hear each other, with no turns")
    if MuddyChildren(new.children, announcements=old.announcements) != new:
        raise BadInput("only the number of children may differ")


def as_counting(mapping: Mapping, learners: Population) -> tuple[Mapping, Population]:
    """The paper's networks as networks of the count mapping. Any others are returned as they are.

    A unit that gives every forehead the same weight responds only to how many are muddy. So it is
    the same unit as one with that weight on `seen`, and it can be shown any number of foreheads.
    """
    if type(mapping) is not PaperMapping:
        return mapping, learners
    networks = as_networks(learners)
    instead = "(the count mapping and the occam teacher avoid that)"
    if networks is None:
        raise BadInput(f"these learners have an input for each forehead {instead}")
    foreheads = networks.first[:, :-3]
    if not foreheads.size:
        raise BadInput("a child taught alone has never seen a forehead")
    if (foreheads != foreheads[:, :1]).any():
        raise BadInput(f"the networks give each forehead a weight of its own {instead}")
    folded = networks.take(np.arange(len(networks)))
    folded.first = np.ascontiguousarray(folded.first[:, -4:])
    return CountMapping(), folded
