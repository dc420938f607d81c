"""Solving a puzzle file, and asking who knows what. Neither needs Mesa, Numba or pandas."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from environment.answer import Answer
from environment.puzzle_files import load_puzzle
from environment.puzzle_settings import PUZZLE_SETTINGS, build_puzzle, deal
from environment.solution import Solution
from logic.answers import Array
from logic.chance import MAX_SEED, settle_seed
from logic.errors import BadInput, unknown, whole
from logic.exact.reasoner import MAX_ROUNDS
from logic.file_puzzle import FilePuzzle
from logic.formulas.tree import Formula, Knows
from logic.knowledge import Knowledge
from logic.muddy import MuddyChildren
from logic.numbering import Numbers
from logic.witness import Ladder


def solve(puzzle: str | Path | FilePuzzle) -> Solution:
    """Run a puzzle file from the top, and find the worlds that are left.

    Args:
        puzzle: a file's path, the name of an example, or the text of a puzzle on several lines.

    >>> solve("sum-and-product").solutions
    [{'x': 4, 'y': 13}]
    """
    return Solution(load_puzzle(puzzle))


def ask(
    formula: str,
    children: int | None = None,
    muddy: Numbers | None = None,
    *,
    round: int = 0,
    world: Any = None,
    seed: int | None = None,
    game: int = 1,
    **settings: Any,
) -> Answer:
    """Whether a formula is true of one deal, after some rounds of the exact game.

    Args:
        formula: as `docs/formulas.md` describes.
        children: how many; 5 by default.
        muddy: the numbers of the muddy children; dealt at random by default.
        round: how many rounds have been played; 0 is just after the announcement.
        world: the real world of a puzzle file, such as "x=4, y=13"; dealt by default.
        seed: fixes the deal; drawn afresh by default.
        game: which of that seed's deals, as a batch numbers them.
        settings: `sight`, `hearing`, `announce`, `turns` or `puzzle`, as for `play`.

    >>> answer = ask("K1 K2 at least 1", 3, muddy=[1, 2], announce="none")
    >>> answer.holds, answer.true_in, answer.worlds
    (False, 4, 8)
    """
    _check_names(settings)
    puzzle = build_puzzle(children=children, **settings)
    read, round = puzzle.formula(formula), whole("round", round, 0, MAX_ROUNDS)
    if round and not puzzle.asked.any():
        raise BadInput("round must be 0, because nobody in this puzzle is asked anything.")
    seed = settle_seed(seed)
    real = deal(puzzle, seed, whole("game", game, 1, MAX_SEED), muddy, world)
    by_chance = muddy is None and world is None and puzzle.count_deals() > 1
    knowledge, fact = Knowledge.in_textbook(puzzle, real, round), _without_everyone(read)
    unannounced = None
    if isinstance(puzzle, MuddyChildren) and puzzle.announcements and round == 0:
        unannounced = _ladder(Knowledge.before_announcements(puzzle), fact, real)
    return Answer(
        puzzle=puzzle,
        world=real,
        seed=seed if by_chance else None,
        round=round,
        formula=read,
        holds=knowledge.holds(read, real),
        true_in=knowledge.count(read),
        worlds=knowledge.count(),
        witness=knowledge.witness(read, real),
        fact=fact,
        ladder=_ladder(knowledge, fact, real),
        ladder_unannounced=unannounced,
    )


def _check_names(settings: Iterable[str]) -> None:
    for name in settings:
        if name not in PUZZLE_SETTINGS:
            raise unknown("setting", name, PUZZLE_SETTINGS)


def _without_everyone(formula: Formula) -> Formula:
    """What is left of a formula once each opening "everyone knows that" has been taken off."""
    while (
        isinstance(formula, Knows)
        and formula.that
        and formula.who.quantifier == "everyone"
        and formula.together != "jointly"
    ):
        formula = formula.about[0]
    return formula


def _ladder(knowledge: Knowledge, fact: Formula, world: Array) -> Ladder | None:
    """The ladder was not asked for, so a question is still answered where it is out of reach.

    Before an announcement, for one, the formula may divide by zero.
    """
    if knowledge.puzzle.children:
        with suppress(BadInput):
            return knowledge.ladder(fact, world)
    return None
