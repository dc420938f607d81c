"""The commands for exact logic alone: ask and solve."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from muddylab.cli.options import PUZZLE, option
from muddylab.cli.shell import Outcome, command
from muddylab.cli.tables import table

if TYPE_CHECKING:
    from environment.solution import Solution

commands = typer.Typer()

_WIDEST_TABLE = 12
"""With more variables than this, each solution is a line of its own instead of a row."""


@command(
    commands,
    (*PUZZLE, "muddy", "world", "seed", "game"),
    round=option(
        int, "Ask after this many rounds; 0, just after the announcement, by default.", "R"
    ),
)
def ask(
    formula: Annotated[str, typer.Argument(help='Such as "1 knows that 2 knows that at least 1".')],
    **settings: Any,
) -> Outcome:
    """Say whether a formula about who knows what is true, and why not."""
    from muddylab import questions

    answer = questions.ask(formula, **settings)
    return Outcome(answer.summary, answer.lines)


@command(commands)
def solve(
    puzzle: Annotated[
        str | None,
        typer.Argument(
            help="A puzzle file or an example's name. Without it, the examples are listed.",
            metavar="FILE|NAME",
            show_default=False,
        ),
    ] = None,
) -> Outcome:
    """Run a puzzle file: the worlds left after each line, the solutions and the checks."""
    from environment.puzzle_files import FOLDER, example_titles
    from muddylab import questions

    if puzzle is None:
        titles = example_titles()
        listing = [table(["example", "title"], titles.items()), f"Their files are in {FOLDER}."]
        return Outcome(lambda: {"examples": titles}, lambda: listing)
    solution = questions.solve(puzzle)
    return Outcome(solution.summary, lambda: _shown(solution))


def _shown(solution: "Solution") -> Iterator[str | Table]:
    yield solution.puzzle.title
    headings, *rows = solution.story_table()
    yield table(headings, rows)
    yield from solution.verdict()
    if solution.worlds > 1:
        names, *rows = solution.solutions_table()
        if len(names) <= _WIDEST_TABLE:
            yield table(names, rows)
        else:
            yield from (", ".join(map("{}={}".format, names, row)) for row in rows)
