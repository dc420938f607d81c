"""A puzzle's statements, checked and in order: its variables, its steps and its questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from logic.answers import Array
from logic.formulas import statements, tree
from logic.formulas.checking import Vocabulary
from logic.formulas.statements import Announce, Check, Sees, Span, Statement
from logic.formulas.tree import Formula, Kind, Label, Name, Place, Variable

MAX_AGENTS = 300
MAX_VARIABLES = 1000
MAX_VALUES = 2_000_000
"""The most values that the ranges of one file may hold between them."""
MAX_STEPS = 10_000
"""The most lines that a story may have once its repeats are written out."""


class Declaration(NamedTuple):
    """Variables that vary together, each with its value in every combination."""

    variables: tuple[Variable, ...]
    columns: tuple[Array, ...]

    @property
    def size(self) -> int:
        return len(self.columns[0])


class Step(NamedTuple):
    """A checked statement, and how many declarations there are once it has been read."""

    statement: Statement
    declared: int


@dataclass
class Story:
    """What happens before the game, and what the game then is.

    Attributes:
        agents: their names.
        steps: the statements that declare, show, announce or check, with repeats written out.
        questions: what each agent that has a question is asked, by seat.
        turns: the agents' numbers in the order in which they speak, or None for all at once.
        labels: the named values. A world holds a label as its place in this list.
    """

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    agents: list[str] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    questions: dict[int, tuple[Formula, ...]] = field(default_factory=dict)
    turns: tuple[int, ...] | None = None
    labels: list[str] = field(default_factory=list)

    @property
    def variables(self) -> list[Variable]:
        return [one for declaration in self.declarations for one in declaration.variables]

    @property
    def homes(self) -> list[int]:
        """For each variable, the number of its declaration."""
        return [n for n, declaration in enumerate(self.declarations) for _ in declaration.variables]

    def first(self, steps: int) -> "Story":
        """The story as far as some step, with no game after it."""
        shorter = replace(self, steps=self.steps[:steps], questions={}, turns=None)
        shorter.declarations = self.declarations[: shorter.steps[-1].declared]
        values, declared = self.vocabulary.values, len(shorter.variables)
        known = {k: v for k, v in values.items() if isinstance(v, Label) or v.index < declared}
        shorter.vocabulary = Vocabulary(self.vocabulary.agents, known)
        return shorter


def read_story(lines: Iterable[Statement], source: str) -> Story:
    """Check a puzzle file's statements from the top, and write out its repeats."""
    reader = _Reader()
    for statement in lines:
        reader.read(statement)
    return reader.finish(source)


class _Reader:
    def __init__(self) -> None:
        self.story = Story()
        self.names = self.story.vocabulary
        self.repeats: list[tuple[statements.Repeat, int]] = []
        self.turns: statements.Turns | None = None
        self.variables = self.values = 0

    def read(self, line: Statement) -> None:
        if self.repeats and not isinstance(
            line, Announce | Sees | Check | statements.Repeat | statements.End
        ):
            raise line.place.error("only announce, given, sees and check can be repeated.")
        if isinstance(line, Announce | Sees) and self.story.questions:
            raise line.place.error("the questions come after the story. Move this line above them.")
        match line:
            case statements.Agents(names):
                self._add_agents(names)
            case statements.Ranges(names, values):
                kind, column = self._column(values)
                for name in names:
                    self._declare((name,), [kind], [_distinct(column)])
                self._add_step(line)
            case statements.Combinations():
                self._add_combinations(line)
                self._add_step(line)
            case Announce(formula) | Check(formula):
                self._add_step(replace(line, formula=self._checked(formula, Kind.TRUTH)))
            case Sees(who, shown):
                who = self._who(who, line.place)
                self._add_step(replace(line, who=who, shown=tuple(map(self._checked, shown))))
            case statements.Asked():
                self._ask(line)
            case statements.Turns():
                if self.turns is not None:
                    raise line.place.error("the turns are given twice.")
                self.turns = line
            case statements.Repeat():
                self.repeats.append((line, len(self.story.steps)))
            case statements.End():
                self._end_repeat(line.place)

    def finish(self, source: str) -> Story:
        story = self.story
        if self.repeats:
            raise self.repeats[-1][0].place.error("this repeat has no end.")
        if not story.declarations:
            raise Place(source).error("the puzzle has no variables. Declare one, as in x in 1..9.")
        if self.turns is not None:
            seats = [self.names.agent(name)[0] for name in self.turns.names]
            for seat in sorted(set(seats) ^ story.questions.keys()):
                lacks = "a turn but no question" if seat in seats else "a question but no turn"
                raise self.turns.place.error(f"{story.agents[seat]} has {lacks}.")
            story.turns = tuple(seat + 1 for seat in seats)
        return story

    def _checked(self, formula: Formula, kind: Kind | None = None) -> Formula:
        checked = self.names.check(formula, kind)
        if not checked.factual:
            for part in checked.walk():
                if isinstance(part, tree.Knows):
                    self._who(part.who, part.place)
        return checked

    def _who(self, who: tree.Who, place: Place) -> tree.Who:
        if not self.story.agents:
            raise place.error("there are no agents yet. Begin with a line such as agents Ann, Ben.")
        return self.names.who(who)

    def _add_agents(self, names: Sequence[Name]) -> None:
        for name in names:
            if any(isinstance(s.statement, Sees) for s in self.story.steps) or self.story.questions:
                raise name.place.error("name all the agents before any of them sees or is asked.")
            if name.text.lower() in self.names.agents:
                raise name.place.error(f"there is already an agent {name.text}.")
            if len(self.story.agents) == MAX_AGENTS:
                raise name.place.error(f"a puzzle has at most {MAX_AGENTS} agents.")
            self.names.agents[name.text.lower()] = name.text
            self.story.agents.append(name.text)

    def _add_step(self, statement: Statement) -> None:
        self._check_length(1, statement.place)
        self.story.steps.append(Step(statement, len(self.story.declarations)))

    def _check_length(self, more: int, place: Place) -> None:
        if len(self.story.steps) + more > MAX_STEPS:
            raise place.error(f"a story has at most {MAX_STEPS:,} lines, counting its repeats.")

    def _end_repeat(self, place: Place) -> None:
        if not self.repeats:
            raise place.error("this end has no repeat.")
        repeat, start = self.repeats.pop()
        if body := self.story.steps[start:]:
            self._check_length(len(body) * (repeat.times - 1), repeat.place)
            self.story.steps[start:] = body * repeat.times

    def _ask(self, line: statements.Asked) -> None:
        about = tuple(map(self._checked, line.about))
        for seat in self._who(line.who, line.place).among(len(self.story.agents)):
            if seat in self.story.questions:
                raise line.place.error(f"{self.story.agents[seat]} already has a question.")
            self.story.questions[seat] = about

    def _add_combinations(self, line: statements.Combinations) -> None:
        for row in line.rows:
            if len(row) != len(line.names):
                raise row[0].place.error(f"expected {len(line.names)} values, not {len(row)}.")
        kinds, columns = zip(*map(self._column, zip(*line.rows, strict=True)), strict=True)
        first = np.sort(np.unique(np.stack(columns, axis=1), axis=0, return_index=True)[1])
        self._declare(line.names, kinds, [column[first] for column in columns])

    def _declare(self, names: Sequence[Name], kinds: Sequence[Kind], columns: list[Array]) -> None:
        variables = []
        for name, kind in zip(names, kinds, strict=True):
            self._check_free(name)
            if self.variables == MAX_VARIABLES:
                raise name.place.error(f"a puzzle has at most {MAX_VARIABLES:,} variables.")
            variables.append(Variable(name.text, self.variables, kind, place=name.place))
            self.names.values[name.text.lower()] = variables[-1]
            self.variables += 1
        self.values += len(columns[0])
        self._check_room(0, names[0].place)
        self.story.declarations.append(Declaration(tuple(variables), tuple(columns)))

    def _check_free(self, name: Name) -> None:
        if taken := self.names.values.get(name.text.lower()):
            what = "a value" if isinstance(taken, Label) else "a variable"
            case = "" if taken.name == name.text else " Letter case does not matter."
            raise name.place.error(f"{taken.name} is already {what}.{case}")

    def _check_room(self, more: int, place: Place) -> None:
        if self.values + more > MAX_VALUES:
            raise place.error(f"the ranges of a puzzle hold at most {MAX_VALUES:,} values in all.")

    def _column(self, values: Sequence[Formula | Span]) -> tuple[Kind, Array]:
        """The values that are listed for a variable, which must all be of one kind."""
        kinds: list[Kind] = []
        parts, size = [], 0
        for value in values:
            kind, part = self._values(value)
            size += len(part)
            self._check_room(size, value.place)
            if kinds and kind is not kinds[0]:
                raise value.place.error(f"this is {kind.value}, but the first is {kinds[0].value}.")
            kinds.append(kind)
            parts.append(np.arange(part.start, part.stop, dtype=np.int64))
        return kinds[0], np.concatenate(parts).astype(bool if kinds[0] is Kind.TRUTH else np.int64)

    def _values(self, value: Any) -> tuple[Kind, range]:
        if isinstance(value, Span):
            if value.first > value.last:
                raise value.place.error("this range is empty. Write the smaller number first.")
            return Kind.NUMBER, range(value.first, value.last + 1)
        if not isinstance(value, Name):
            return value.kind, range(value.value, value.value + 1)
        label = self.names.values.get(value.text.lower())
        if not isinstance(label, Label):
            self._check_free(value)
            label = self.names.values[value.text.lower()] = Label(
                value.text, len(self.story.labels)
            )
            self.story.labels.append(value.text)
        return Kind.LABEL, range(label.code, label.code + 1)


def _distinct(column: Array) -> Array:
    """Each value once and in order, so that false comes before true and a bit is its own value."""
    return column if (column[1:] > column[:-1]).all() else np.unique(column)
