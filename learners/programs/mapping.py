"""The mapping that a rule file gives a class."""

from typing import Any

from learners.mappings import Mapping
from learners.programs.clashes import clashes_in_play
from logic.answers import Array
from logic.errors import BadInput
from logic.programs.interpreter import Interpreter
from logic.programs.mind import ProgramMind
from logic.programs.program import Program
from logic.puzzle import Puzzle
from logic.view import View


class ProgramMapping(Mapping):
    """An input for each signal that the file reads. The file keeps the memory and gives labels."""

    name = "rules"
    expert: ProgramMind

    def __init__(self, program: Program) -> None:
        self.program, self.expert = program, ProgramMind(Interpreter(program))

    def check(self, puzzle: Puzzle) -> None:
        self.expert.check(puzzle)
        if not self.expert.input_columns:
            raise BadInput(f"{self.program.source} reads nothing, so a network has no inputs.")
        super().check(puzzle)

    def flaw(self, puzzle: Puzzle) -> str:
        clashes = clashes_in_play(self.program, puzzle, True)
        return "the rules contradict each other" if clashes else ""

    def start(self, view: View) -> Any:
        return self.expert.start(view)

    def remember(self, view: View, memory: Any) -> Any:
        return self.expert.remember(view, memory)

    def inputs(self, view: View, memory: Any) -> Array:
        return self.expert.given(view, memory)[..., self.expert.input_columns].astype(float)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        names = list(map(str, self.program.signals))
        return [names[column] for column in self.expert.input_columns]
