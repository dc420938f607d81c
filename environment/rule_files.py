"""Reading a rule file."""

from pathlib import Path

from environment.files import read_text
from logic.programs.parser import parse_program
from logic.programs.program import Program

MAX_MEGABYTES = 4


def load_program(given: str | Path | Program) -> Program:
    """The program in a rule file."""
    if isinstance(given, Program):
        return given
    return parse_program(read_text(given, "rule file", MAX_MEGABYTES), str(given))
