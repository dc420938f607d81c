"""A puzzle file that has been run: the worlds left after each line, and those left at the end."""

from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup

from environment.answer import roughly
from environment.wording import counted, listed
from logic.file_puzzle import FilePuzzle
from logic.world_text import written_value, written_world

MOST_SOLUTIONS = 10_000
_MOST_SHOWN = 40


class SolvedLine(NamedTuple):
    """A `line` of the file, with the number of `worlds` left after it. `holds` is for a check."""

    line: int
    text: str
    worlds: int
    holds: bool | None


class Solution:
    """What `solve` found.

    Attributes:
        puzzle: the puzzle, which `play` and `ask` take as it is.
        worlds: how many worlds are left at the end.
        lines: each line of the story as it was run, so a repeated line is there several times.
        checks: whether each check was true in all the worlds left at its line.

    >>> from muddylab import solve
    >>> [line.worlds for line in solve("cheryls-birthday").lines]
    [10, 10, 10, 5, 3, 1]
    """

    def __init__(self, puzzle: FilePuzzle) -> None:
        self.puzzle, self.worlds = puzzle, puzzle.count_deals()
        self.lines = []
        for statement, worlds, holds in puzzle.told.lines:
            text = puzzle.lines[statement.place.line - 1].partition("#")[0]
            self.lines.append(
                SolvedLine(statement.place.line, " ".join(text.split()), worlds, holds)
            )
        self.checks = [line.holds for line in self.lines if line.holds is not None]

    @cached_property
    def solutions(self) -> list[dict[str, int | bool | str]]:
        """Each variable's value in each world that is left, or in the first 10,000 of them."""
        return self._first(MOST_SOLUTIONS)

    def _first(self, most: int) -> list[dict[str, int | bool | str]]:
        return [self.puzzle.describe(world) for world in self.puzzle.opening.rows(most)]

    def summary(self) -> dict[str, Any]:
        """The result, as `solve --json` prints it."""
        return {
            "puzzle": self.puzzle.source,
            "worlds": self.worlds,
            "solutions": self.solutions,
            "checks": self.checks,
            "lines": [line._asdict() for line in self.lines],
        }

    def story_table(self) -> list[list[str]]:
        """The lines as rows of text under their headings, without the middle of a long story."""
        results = {None: "", True: "true", False: "FALSE"}
        rows = [
            [str(line), text, roughly(worlds), results[holds]]
            for line, text, worlds, holds in self.lines
        ]
        if len(rows) > _MOST_SHOWN:
            rows[20:-19] = [["...", counted(len(rows) - 39, "more line"), "", ""]]
        width = 4 if self.checks else 3
        return [row[:width] for row in [["line", "statement", "worlds", "check"], *rows]]

    def solutions_table(self) -> list[list[str]]:
        """The first solutions as rows of text, under the names of the variables."""
        rows = [list(map(written_value, one.values())) for one in self._first(_MOST_SHOWN)]
        return [[variable.name for variable in self.puzzle.variables], *rows]

    def verdict(self) -> list[str]:
        """How the checks came out and how many worlds are left, in sentences."""
        failed = [
            str(n) for n in dict.fromkeys(one.line for one in self.lines if one.holds is False)
        ]
        sentences = []
        if failed:
            where = "check on line {} is" if len(failed) == 1 else "checks on lines {} are"
            sentences.append(f"The {where.format(listed(failed))} false in some world.")
        elif self.checks:
            sentences.append("Every check is true.")
        if self.worlds == 1:
            return [*sentences, f"One world is left: {written_world(self.solutions[0])}."]
        shown = f" These are the first {_MOST_SHOWN}." if self.worlds > _MOST_SHOWN else ""
        return [*sentences, f"{roughly(self.worlds)} worlds are left.{shown}"]

    def __repr__(self) -> str:
        left = f"{roughly(self.worlds)} worlds left"
        if self.worlds == 1:
            left = written_world(self.solutions[0])
        return f"<Solution of {self.puzzle.title}: {left:.200}>"

    def _repr_html_(self) -> str:
        parts = [Markup("<p><b>{}</b></p>").format(self.puzzle.title), _html(self.story_table())]
        parts.append(Markup("<p>{}</p>").format(" ".join(self.verdict())))
        if self.worlds > 1:
            parts.append(_html(self.solutions_table()))
        return str(Markup().join(parts))


def _html(table: list[list[str]]) -> Markup:
    def row(cells: list[str], tag: str) -> Markup:
        cell = Markup('<{0} style="text-align: left">{1}</{0}>')
        return Markup("<tr>{}</tr>").format(Markup().join(cell.format(tag, one) for one in cells))

    body = Markup().join(row(cells, "td") for cells in table[1:])
    return Markup("<table><thead>{}</thead><tbody>{}</tbody></table>").format(
        row(table[0], "th"), body
    )
