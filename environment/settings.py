"""The settings that every interface shares, checked against each other before any training."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

from agents.temperaments import Given, assign, wrap
from learners.course import Teacher
from learners.mappings import MAPPINGS, Mapping
from learners.networks import MAX_HIDDEN
from learners.storage import load_class
from learners.teachers import TEACHERS
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.training import TrainedClass
from logic.errors import BadInput, fraction, look_up, unknown, whole
from logic.exact import ExactMind
from logic.mind import Mind
from logic.numbering import Numbers, parse_children
from logic.puzzle import MAX_CHILDREN, Announcement, Puzzle
from logic.rules import RulesMind
from logic.sight import load_sight, resolve_sight

MINDS: dict[str, Callable[[], Mind]] = {"rules": RulesMind, "exact": ExactMind}
"""The minds that need no training. "network" is the default."""

TRAINING = ("teacher", "lessons", "mapping", "hidden", "learner")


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
    temperament: Any = None
    slip: float | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Checked settings. Any that is unknown, wrong or would be ignored raises `BadInput`."""
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise unknown("setting", name, names)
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
    def puzzle(self) -> Puzzle:
        """The puzzle asked for. What is not given comes from the saved class or the sight file."""
        base = self.saved.puzzle if self.saved else Puzzle(5)
        sight = None if self.sight is None else load_sight(self.sight)
        children = max(sight) if isinstance(sight, dict) else base.children
        if self.children is not None:
            children = whole("children", self.children, 1, MAX_CHILDREN)
        if self.saved and children != base.children:
            raise BadInput(f"The saved class has {base.children} children, not {children}.")
        puzzle = Puzzle(
            children,
            base.sees if sight is None else resolve_sight(sight, children),
            base.announcement if self.announce is None else Announcement.parse(str(self.announce)),
            base.turns
            if self.turns is None
            else tuple(parse_children(self.turns, children, "turns")),
        )
        if self.saved and puzzle != base:
            other = "other lines of sight" if str(puzzle) == str(base) else puzzle
            raise BadInput(f"The saved class was trained for {base}, and does not fit {other}.")
        return puzzle

    @cached_property
    def mind_name(self) -> str:
        if isinstance(self.mind, Mind):
            return type(self.mind).__name__
        name = "network" if self.mind is None else self.mind
        return look_up("mind", name, {known: known for known in ("network", *MINDS)})

    @cached_property
    def ready_mind(self) -> Mind | None:
        """The class's mind, or None if its networks have yet to be trained."""
        if isinstance(self.mind, Mind):
            return self.mind
        if self.mind_name != "network":
            return MINDS[self.mind_name]()
        return self.saved.mind if self.saved else None

    @cached_property
    def chosen_mapping(self) -> Mapping:
        if self.mapping is None:
            return self.chosen_teacher.default_mapping(self.puzzle)
        if isinstance(self.mapping, Mapping):
            return self.mapping
        return look_up("mapping", self.mapping, MAPPINGS)()

    @cached_property
    def chosen_teacher(self) -> Teacher:
        teacher = self.teacher
        if not isinstance(teacher, Teacher):
            default = "tutor" if self.lessons is None else "random"
            teacher = look_up("teacher", default if teacher is None else teacher, TEACHERS)()
        if self.lessons is None:
            return teacher
        if not isinstance(teacher, RandomTeacher):
            raise BadInput("lessons sets the random teacher's count; other teachers decide theirs.")
        return RandomTeacher(whole("lessons", self.lessons, 1, MAX_LESSONS))

    @cached_property
    def temperaments(self) -> dict[int, Given]:
        """Each unreliable child's temperament. `slip` is that of all who have no other."""
        children = self.puzzle.children
        chosen: dict[int, Given] = {}
        if self.saved and self.temperament is None and self.slip is None:
            chosen = self.saved.temperaments
        if self.slip is not None and fraction("slip", self.slip):
            chosen = dict.fromkeys(range(1, children + 1), f"slips:{self.slip}")
        return chosen if self.temperament is None else chosen | assign(self.temperament, children)

    def _check(self) -> None:
        puzzle = self.puzzle
        if self.ready_mind is None:
            self._check_training()
        else:
            network = self.mind_name == "network"
            why = "a class that is already trained" if network else f"the {self.mind_name} mind"
            for name in TRAINING if network else (*TRAINING, "trained"):
                if name in self.given:
                    raise BadInput(f"{name} does not apply to {why}.")
            self.ready_mind.check(puzzle)
        for given in set(self.temperaments.values()):
            wrap(self.ready_mind or ExactMind(), given).check(puzzle)

    def _check_training(self) -> None:
        self.chosen_teacher.check(self.puzzle, self.chosen_mapping)
        self.chosen_mapping.check(self.puzzle)
        if self.hidden is not None:
            whole("hidden", self.hidden, 1, MAX_HIDDEN)
        if self.learner is not None and self.hidden is not None:
            raise BadInput("hidden does not apply to your own learner; size it yourself.")
        if self.learner is not None and not hasattr(self.learner, "get_params"):
            raise BadInput(f"learner must be a scikit-learn regressor, not {self.learner!r}.")
