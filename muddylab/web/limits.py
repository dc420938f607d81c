"""How much a visitor may ask of the page. Within these limits a class is ready in seconds."""

from typing import Any

from environment.settings import Settings
from learners.teachers.occam import OccamTeacher
from logic.announcements import read_announcements
from logic.errors import BadInput
from logic.formulas.tree import Formula, children_named
from logic.puzzle import Puzzle

MAX_CHILDREN = 200
MAX_LESSONS = 1000
MAX_PRACTICE_GAMES = 1000
MAX_IRREGULAR = 20
"""The most children when it matters which are muddy, and not only how many."""
MAX_TAUGHT_IRREGULAR = 12
"""The most networks that are trained for a puzzle other than the classic one."""
MAX_TAUGHT_HARD_OF_HEARING = 8
MAX_SIMPLIFIED = 6
"""The most children for the occam teacher when their situations have no short rule."""
MAX_NAMED = 3
"""The most children that a formula may name, in a class larger than `MAX_IRREGULAR`."""
_LARGEST_CLASS = {
    ("mapping", "paper"): 16,
    ("mapping", "history"): MAX_TAUGHT_IRREGULAR,
    ("mapping", "memory"): 40,
    ("teacher", "play"): 10,
    ("teacher", "practice"): 30,
}


def check_request(request: dict[str, Any]) -> None:
    """Refuse a class that is too large for its settings, before any work is done on it."""
    children = request.get("children", 0)
    for (name, value), most in _LARGEST_CLASS.items():
        if str(request.get(name)).lower() == value:
            _at_most(most, children, f"the {value} {name}")
    if children <= MAX_IRREGULAR:
        return
    for name, usual in ("sight", "full"), ("hearing", "full"), ("turns", "none"):
        if request.get(name, usual) != usual:
            _at_most(
                MAX_IRREGULAR, children, "taking turns" if name == "turns" else f"limited {name}"
            )
    if any(map(children_named, read_announcements(request.get("announce"), children))):
        _at_most(MAX_IRREGULAR, children, "an announcement that names a child")


def check_training(settings: Settings) -> None:
    if not settings.trains:
        return
    puzzle = settings.puzzle
    irregular = not puzzle.classic or settings.chosen_mapping.name == "history"
    if irregular and isinstance(settings.chosen_teacher, OccamTeacher):
        what = "the occam teacher with the history mapping or another puzzle"
        _at_most(MAX_SIMPLIFIED, puzzle.children, what)
    if puzzle.hears is not None:
        what = "training networks with limited hearing"
        _at_most(MAX_TAUGHT_HARD_OF_HEARING, puzzle.children, what)
    if not puzzle.classic:
        what = "training networks for a puzzle other than the classic one"
        _at_most(MAX_TAUGHT_IRREGULAR, puzzle.children, what)


def check_formula(formula: Formula, puzzle: Puzzle) -> None:
    if len(children_named(formula)) > MAX_NAMED and puzzle.symmetric:
        _at_most(MAX_IRREGULAR, puzzle.children, f"a formula that names over {MAX_NAMED} children")


def _at_most(most: int, children: int, what: str) -> None:
    if children > most:
        raise BadInput(f"On the page, {what} allows at most {most} children, not {children}.")
