"""The settings that every interface shares, checked against each other before any training."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from agents.temperaments import Given, assign, wrap
from environment.rule_files import load_program
from environment.sight import load_sight, resolve_sight
from environment.storage import load_class
from learners import listeners
from learners.course import Teacher
from learners.mappings import MAPPINGS, Mapping, default_mapping
from learners.networks import MAX_HIDDEN
from learners.programs.compiler import CompiledProgram
from learners.programs.mapping import ProgramMapping
from learners.teachers import choose_teacher
from learners.teachers.play import PlayTeacher
from learners.training import TrainedClass
from logic.errors import BadInput, fraction, look_up, unknown, whole
from logic.exact import ExactMind
from logic.mind import Mind, require_classic
from logic.muddy import MuddyChildren
from logic.numbering import Numbers, parse_children
from logic.programs.interpreter import Engine, Interpreter
from logic.programs.mind import ProgramMind, class_size
from logic.programs.program import Program
from logic.puzzle import MAX_CHILDREN, Announcement, Puzzle
from logic.rules import RulesMind

MINDS: dict[str, Callable[[], Mind]] = {"rules": RulesMind, "exact": ExactMind}
"""The minds that need no training. "network" is the default."""

_ENGINES: dict[str, Callable[[Program], Engine]] = {
    "rules": Interpreter,
    "compiled": CompiledProgram,
}
"""The minds that run a rule file."""

TRAINING = ("teacher", "lessons", "mapping", "hidden", "learner")


def unused_by(mind: object) -> tuple[str, ...]:
    """The settings that mean nothing to a mind."""
    name = str(mind).strip().lower()
    return () if name == "network" else (*TRAINING, "trained", *["rules"] * (name not in _ENGINES))


def refuse_other_minds(given: dict[str, Any], why: str) -> None:
    """For an experiment that chooses its own networks and teacher."""
    for name in given.keys() & {"mind", "teacher", "trained", "listener"}:
        raise BadInput(f"{name} does not apply here: {why}.")


@dataclass(frozen=True, eq=False)
class Settings:
    """What was asked for, with None for each default. `docs/settings.md` describes them all."""

    children: int | None = None
    sight: Any = None
    announce: str | None = None
    turns: Numbers | None = None
    mind: str | Mind | None = None
    teacher: str | Teacher | None = None
    lessons: int | None = None
    mapping: str | Mapping | None = None
    hidden: int | None = None
    learner: Any = None
    trained: Any = None
    rules: str | Path | Program | None = None
    temperament: Any = None
    slip: float | None = None
    listener: str | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Checked settings. Any that is unknown, wrong or would be ignored raises `BadInput`."""
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise unknown("setting", name, names)
        given = {name: v.item() if isinstance(v, np.generic) else v for name, v in given.items()}
        if str(given.get("listener")).strip().lower() == "none":
            given["listener"] = None
        settings = cls(**given)
        settings._check()
        return settings

    @property
    def given(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    @cached_property
    def saved(self) -> TrainedClass | None:
        """The class that was trained beforehand, if one was given."""
        if self.trained is None or isinstance(self.trained, TrainedClass):
            return self.trained
        return load_class(self.trained)

    @cached_property
    def program(self) -> Program | None:
        return None if self.rules is None else load_program(self.rules)

    @cached_property
    def puzzle(self) -> Puzzle:
        """The puzzle asked for. What is not given comes from the files that were."""
        base = self.saved.puzzle if self.saved else MuddyChildren(5)
        sight = None if self.sight is None else load_sight(self.sight)
        children = max(sight) if isinstance(sight, dict) else base.children
        if self.program and not self.saved and not isinstance(sight, dict):
            children = class_size(self.program)
        if self.children is not None:
            children = whole("children", self.children, 1, MAX_CHILDREN)
        if self.saved and children != base.children:
            raise BadInput(f"The saved class has {base.children} children, not {children}.")
        puzzle = MuddyChildren(
            children,
            base.sees if sight is None else resolve_sight(sight, children),
            base.announcement if self.announce is None else Announcement.parse(str(self.announce)),
            base.turns
            if self.turns is None
            else tuple(parse_children(self.turns, children, "turns")) or None,
        )
        if self.saved and puzzle != base:
            other = "other lines of sight" if str(puzzle) == str(base) else puzzle
            raise BadInput(f"The saved class was trained for {base}, and does not fit {other}.")
        return puzzle

    @cached_property
    def mind_name(self) -> str:
        if isinstance(self.mind, Mind):
            return type(self.mind).__name__
        untrained = self.listener is not None and not self.given.keys() & {*TRAINING, "trained"}
        name = ("rules" if untrained else "network") if self.mind is None else self.mind
        return look_up("mind", name, {known: known for known in ("network", *MINDS, *_ENGINES)})

    @cached_property
    def ready_mind(self) -> Mind | None:
        """The class's mind, or None if its networks have yet to be trained."""
        if isinstance(self.mind, Mind):
            return self.mind
        if self.program and self.mind_name in _ENGINES:
            return ProgramMind(_ENGINES[self.mind_name](self.program))
        if self.mind_name == "compiled":
            raise BadInput("The compiled mind needs a rule file: give rules.")
        if self.mind_name != "network":
            return MINDS[self.mind_name]()
        return self.saved.mind if self.saved else None

    @cached_property
    def chosen_mapping(self) -> Mapping:
        if self.program:
            return ProgramMapping(self.program)
        if self.mapping is None:
            return default_mapping(self.puzzle)
        if isinstance(self.mapping, Mapping):
            return self.mapping
        return look_up("mapping", self.mapping, MAPPINGS)()

    @cached_property
    def chosen_teacher(self) -> Teacher:
        return choose_teacher(self.teacher, self.lessons)

    @cached_property
    def own_temperaments(self) -> dict[int, Given]:
        """Those given, or else a saved class's, less any that a new `slip` replaces."""
        chosen: dict[int, Given] = self.saved.temperaments if self.saved else {}
        if self.temperament is not None:
            chosen = assign(self.temperament, self.puzzle.children, first=self._first_classmate)
        elif self.slip is not None:
            chosen = {c: one for c, one in chosen.items() if not str(one).startswith("slips")}
        return {child: one for child, one in chosen.items() if child >= self._first_classmate}

    @cached_property
    def temperaments(self) -> dict[int, Given]:
        """Each unreliable child's temperament. `slip` is that of all who have none of their own."""
        own, classmates = (
            self.own_temperaments,
            range(self._first_classmate, self.puzzle.children + 1),
        )
        if self.slip is None or not fraction("slip", self.slip):
            return own
        if len(own) == len(classmates):
            raise BadInput("slip would have no effect: every child has another temperament.")
        return dict.fromkeys(classmates, f"slips:{self.slip}") | own

    @property
    def _first_classmate(self) -> int:
        return 2 if self.listener else 1

    @cached_property
    def chosen_listener(self) -> listeners.Listener | None:
        if self.listener is None:
            return None
        return look_up("listener", self.listener, listeners.LISTENERS)

    def _check(self) -> None:
        puzzle = self.puzzle
        if self.chosen_listener:
            require_classic(puzzle, "A listener", "the exact or the network mind alone")
            whole("With a listener, children", puzzle.children, 2, listeners.MAX_CHILDREN)
        if self.ready_mind is None:
            self._check_training()
        else:
            why = f"the {self.mind_name} mind"
            if self.mind_name == "network":
                why = "a class that is already trained"
            for name in unused_by(self.mind_name) or (*TRAINING, "rules"):
                if name in self.given:
                    raise BadInput(f"{name} does not apply to {why}.")
            self.ready_mind.check(puzzle)
        for given in set(self.temperaments.values()):
            wrap(self.ready_mind or ExactMind(), given).check(puzzle)

    def _check_training(self) -> None:
        if self.program and self.mapping is not None:
            raise BadInput("mapping does not apply with a rule file, which gives its own.")
        if self.program and isinstance(self.chosen_teacher, PlayTeacher):
            raise BadInput("The play teacher uses no rules, so it cannot teach a rule file.")
        self.chosen_teacher.check(self.puzzle, self.chosen_mapping)
        self.chosen_mapping.check(self.puzzle)
        if self.hidden is not None:
            whole("hidden", self.hidden, 1, MAX_HIDDEN)
        if self.learner is not None and self.hidden is not None:
            raise BadInput("hidden does not apply to your own learner; size it yourself.")
        if self.learner is not None and not hasattr(self.learner, "get_params"):
            raise BadInput(f"learner must be a scikit-learn regressor, not {self.learner!r}.")
