"""The settings that every interface shares, read and checked before any training."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

import environment
from agents.temperaments import Given, wrap
from environment.applicability import OBJECTIONS, why_unused
from environment.channel import Channel
from environment.puzzle_settings import PUZZLE_SETTINGS, build_puzzle, deal
from environment.seating import by_seat, mind_names, ready_minds
from learners import listeners
from learners.by_name import learner_from_text
from learners.course import Teacher
from learners.mappings import MAPPINGS, Mapping, default_mapping
from learners.networks import MAX_HIDDEN
from learners.population import check_thresholds
from learners.programs.mapping import ProgramMapping
from learners.teachers import choose_teacher
from learners.teachers.random import MAX_LESSONS
from learners.trained import TrainedClass
from learners.transfer import seated_in
from logic.answers import PAPER, Array, Thresholds
from logic.errors import BadInput, fraction, look_up, unknown, whole
from logic.exact import ExactMind
from logic.mind import Mind, require_classic
from logic.muddy import MuddyChildren
from logic.numbering import Numbers, parse_fractions
from logic.programs.mind import class_size
from logic.programs.program import Program
from logic.puzzle import MAX_CHILDREN, Puzzle

if TYPE_CHECKING:
    from agents.child import Child

SETTING_NAMES = tuple(OBJECTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    """A request, and what it means. `docs/settings.md` describes every setting.

    Attributes:
        given: the settings that were given, each checked and in its plain form.
        saved: the class that was trained beforehand, seated in this puzzle.
        own_minds: the mind of each child that does not think with the class's networks.
        chosen_mapping, chosen_teacher: how networks are trained, if any have yet to be.
        own_temperaments: those given by child, or else a saved class's; `slip` adds to them.
    """

    given: dict[str, Any]
    puzzle: Puzzle
    channel: Channel
    saved: TrainedClass | None
    program: Program | None
    own_minds: dict[int, Mind]
    own_temperaments: dict[int, Given]

    @classmethod
    def of(cls, **request: Any) -> Self:
        """Checked settings. Any that is unknown, wrong or would be ignored raises `BadInput`."""
        given = _read(request)
        for name in given:
            if reason := why_unused(name, given):
                raise BadInput(reason)
        saved, program = _saved_class(given.get("trained")), _program(given.get("rules"))
        puzzle = _puzzle(given, saved, program)
        if saved is not None:
            saved = seated_in(saved, puzzle)
        minds = ready_minds(given.get("mind"), puzzle, program)
        temperaments = _own_temperaments(given, saved, puzzle)
        settings = cls(given, puzzle, _channel(given), saved, program, minds, temperaments)
        settings._check_parts()
        return settings

    @property
    def mind_name(self) -> str:
        """The name of the mind that children have unless they are given another."""
        return mind_names(self.given.get("mind"))[0]

    @property
    def trains(self) -> bool:
        """Whether networks have to be trained before the class can play."""
        return self.saved is None and len(self.own_minds) < self.puzzle.children

    @cached_property
    def chosen_mapping(self) -> Mapping:
        if self.program:
            return ProgramMapping(self.program)
        mapping = self.given.get("mapping")
        if mapping is None:
            return default_mapping(self.puzzle)
        return mapping if isinstance(mapping, Mapping) else look_up("mapping", mapping, MAPPINGS)()

    @cached_property
    def chosen_teacher(self) -> Teacher:
        return choose_teacher(self.given.get("teacher"), self.given.get("lessons"))

    @cached_property
    def learner(self) -> Any:
        """The user's own kind of regressor, or None for the default networks."""
        learner = self.given.get("learner")
        return learner_from_text(learner) if isinstance(learner, str) else learner

    @property
    def hidden(self) -> int | None:
        return self.given.get("hidden")

    @property
    def thresholds(self) -> Thresholds:
        chosen: Thresholds = self.given.get("thresholds", PAPER)
        return chosen

    @property
    def slip(self) -> float | None:
        return self.given.get("slip")

    @property
    def listener(self) -> str | None:
        return self.given.get("listener")

    @property
    def child_class(self) -> "type[Child] | None":
        return self.given.get("child_class")

    @cached_property
    def temperaments(self) -> dict[int, Given]:
        """Each unreliable child's temperament. `slip` is that of all who have none of their own."""
        slipping = range(1, self.puzzle.children + 1) if self.slip else ()
        return dict.fromkeys(slipping, f"slips:{self.slip}") | self.own_temperaments

    def deal(self, seed: int, game: int, muddy: Numbers | None = None, world: Any = None) -> Array:
        """The world that was asked for, or else that of the seed's game with that number."""
        return deal(self.puzzle, seed, game, muddy, world)

    def _check_parts(self) -> None:
        """Let each part say whether it fits the puzzle."""
        puzzle = self.puzzle
        puzzle.check_game()
        if self.listener:
            require_classic(puzzle, "A listener", "the exact or the network mind alone")
            whole("With a listener, children", puzzle.children, 2, listeners.MAX_CHILDREN)
        if self.slip and len(self.own_temperaments) == puzzle.children:
            raise BadInput("slip would have no effect: every child has another temperament.")
        if self.trains:
            self.chosen_teacher.check(puzzle, self.chosen_mapping)
            self.chosen_mapping.check(puzzle)
            if self.learner is not None:
                self.chosen_teacher.check_learner(self.learner)
                self.chosen_mapping.check_learner(self.learner)
        for mind in {id(mind): mind for mind in self.own_minds.values()}.values():
            mind.check(puzzle)
        stand_in = self.saved.mind if self.saved else ExactMind()
        for given in set(self.temperaments.values()):
            wrap(stand_in, given).check(puzzle)

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={value!r}' for name, value in self.given.items())})"


def _thresholds(given: Any) -> Thresholds:
    values = parse_fractions(given, "thresholds")
    if len(values) != 2:
        raise BadInput(f'thresholds must be two numbers, such as "0.25,0.75", not {given!r}.')
    check_thresholds(Thresholds(*values))
    return Thresholds(*values)


def _listener(given: Any) -> str | None:
    return look_up("listener", given, {"none": None} | {name: name for name in listeners.LISTENERS})


def _mind(given: Any) -> Any:
    return given() if isinstance(given, type) and issubclass(given, Mind) else given


def _channel_object(given: Any) -> Channel:
    if isinstance(given, type) and issubclass(given, Channel):
        given = given()
    if not isinstance(given, Channel):
        raise BadInput(f"channel must be a Channel, or a subclass of it, not {given!r}.")
    kind = type(given)
    as_usual = kind.deliver is Channel.deliver and kind.see is Channel.see
    if kind is not Channel and as_usual and not (given.loss or given.misread):
        raise BadInput(f"{kind.__name__} would have no effect. Give it a deliver or a see method.")
    return given


def _child_class(given: Any) -> Any:
    from agents.child import Child  # Mesa is slow to import, and most batches never need it.

    if not (isinstance(given, type) and issubclass(given, Child)):
        raise BadInput(f"child_class must be a subclass of Child, not {given!r}.")
    return given


_READERS: dict[str, Callable[[Any], Any]] = {
    "children": lambda given: whole("children", given, 1, MAX_CHILDREN),
    "lessons": lambda given: whole("lessons", given, 1, MAX_LESSONS),
    "hidden": lambda given: whole("hidden", given, 1, MAX_HIDDEN),
    "slip": lambda given: fraction("slip", given),
    "loss": lambda given: fraction("loss", given),
    "misread": lambda given: fraction("misread", given),
    "thresholds": _thresholds,
    "mind": _mind,
    "listener": _listener,
    "channel": _channel_object,
    "child_class": _child_class,
}
"""The settings that can be checked alone. The others are read against the puzzle."""


def _read(request: dict[str, Any]) -> dict[str, Any]:
    if strangers := [name for name in request if name not in OBJECTIONS]:
        raise unknown("setting", strangers[0], SETTING_NAMES)
    given = {}
    for name in SETTING_NAMES:
        value = request.get(name)
        if isinstance(value, np.generic):
            value = value.item()
        if value is not None and name in _READERS:
            value = _READERS[name](value)
        if value is not None:
            given[name] = value
    return given


def _saved_class(given: Any) -> TrainedClass | None:
    if given is None or isinstance(given, TrainedClass):
        return given
    return environment.storage.load_class(given)


def _program(given: Any) -> Program | None:
    return None if given is None else environment.rule_files.load_program(given)


def _puzzle(given: dict[str, Any], saved: TrainedClass | None, program: Program | None) -> Puzzle:
    """The puzzle asked for. What is not given comes from the files that were."""
    base = saved.puzzle if saved else MuddyChildren(class_size(program)) if program else None
    return build_puzzle(base, **{name: given[name] for name in PUZZLE_SETTINGS if name in given})


def _channel(given: dict[str, Any]) -> Channel:
    channel: Channel = copy.copy(given.get("channel", Channel()))
    for name in "loss", "misread":
        if name in given:
            if getattr(channel, name):
                raise BadInput(f"{name} is given twice: as a setting, and in the channel.")
            setattr(channel, name, given[name])
    return channel


def _own_temperaments(
    given: dict[str, Any], saved: TrainedClass | None, puzzle: Puzzle
) -> dict[int, Given]:
    if "temperament" in given:
        return by_seat("temperament", given["temperament"], puzzle)
    kept: dict[int, Given] = saved.temperaments if saved else {}
    if "slip" in given:  # A new slip rate replaces the one that the class was saved with.
        return {child: one for child, one in kept.items() if not str(one).startswith("slips")}
    return kept
