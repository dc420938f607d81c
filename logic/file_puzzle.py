"""A puzzle from the text of a puzzle file."""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from logic.errors import BadInput
from logic.formulas.statements import Announce
from logic.formulas.statements import Sees as Looks
from logic.puzzle import Puzzle
from logic.relations import Sees, tidy_table
from logic.story import read_story
from logic.telling import Told, tell


class FilePuzzle(Puzzle):
    """The puzzle that some text describes. Its story is run at once, so errors come early.

    Args:
        text: the statements, one a line.
        source: what errors call the text, such as the name of its file.
        turns: the agents' numbers in the order in which they speak, instead of the text's own.
            Empty for all at once.
        hears: for each agent, the numbers of those it hears. None when all hear all.

    >>> puzzle = FilePuzzle("agents Ann\\nx in 1..6\\nAnn sees x % 3\\nAnn is asked x > 3")
    >>> puzzle.names, puzzle.describe(puzzle.world("x=4"))
    (('Ann',), {'x': 4})
    """

    def __init__(
        self,
        text: str,
        source: str = "puzzle",
        turns: Sequence[int] | None = None,
        hears: Sees | None = None,
    ) -> None:
        self.text, self.source = text, source
        self._told = _run(text, source)
        self.children = len(self.names)
        self.hears = tidy_table(hears, self.children, "hearing")
        self.turns = self.told.story.turns if turns is None else tuple(turns) or None
        if self.turns and {number - 1 for number in self.turns} != self.told.questions.keys():
            asked = ", ".join(self.names[seat] for seat in sorted(self.told.questions)) or "nobody"
            raise BadInput(f"turns must name all who have a question, and only them: {asked}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, self.source, self.turns or (), self.hears)

    @property
    def told(self) -> Told:
        return self._told

    @cached_property
    def _meaning(self) -> Hashable:
        """The story without its comments, spacing and checks."""
        story = self.told.story
        ranges = tuple(
            (one.variables, *(column.tobytes() for column in one.columns))
            for one in story.declarations
        )
        events = tuple(line for line, _ in story.steps if isinstance(line, Announce | Looks))
        questions = tuple(sorted(story.questions.items()))
        return self.names, ranges, tuple(story.labels), events, questions, self.turns, self.hears

    @cached_property
    def lines(self) -> list[str]:
        """The lines of the text. Line 1 is at index 0."""
        from logic.formulas.parser import lines_of

        return lines_of(self.text)

    @cached_property
    def title(self) -> str:
        """The comment that the text opens with, or else its source."""
        first = next(line for line in self.lines if line.strip()).strip()
        return (first.startswith("#") and first.lstrip("# ")) or self.source

    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"puzzle": self.source}
        if self.turns != self.told.story.turns:
            settings["turns"] = self.turns or "none"
        if self.hears is not None:
            settings["hearing"] = self.hears_by_child()
        return settings

    def __str__(self) -> str:
        parts = [self.title]
        if self.children:
            parts.append("1 agent" if self.children == 1 else f"{self.children} agents")
        return ", ".join(parts + self._how_they_talk())

    def __repr__(self) -> str:
        return f"<FilePuzzle: {self}>"


@lru_cache(maxsize=2)
def _run(text: str, source: str) -> Told:
    """A worker unpickles the same puzzle for each of its tasks, and so runs the story only once."""
    from logic.formulas.parser import parse_statements

    return tell(read_story(parse_statements(text, source), source))
