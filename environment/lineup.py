"""From settings to a mind in every seat."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from agents.temperaments import Given, wrap
from environment.commands import play_command
from environment.seating import mind_name_by_child
from environment.settings import Settings
from environment.wording import counted, name_agents
from learners.listeners import LISTENERS
from learners.practice import Practice
from learners.programs.clashes import describe_clashes
from learners.progress import Progress, quietly
from learners.trained import TrainedClass
from learners.training import train_class
from logic.errors import BadInput
from logic.mind import Mind
from logic.puzzle import Puzzle

_ROOM_SETTINGS = ("child_class", "channel", "loss", "misread")
"""The settings that can change without changing anybody's mind."""


@dataclass(frozen=True, eq=False, repr=False)
class Lineup:
    """A class that is ready to play any number of games. It never changes.

    Attributes:
        minds: one for each seat, with its temperament.
        trained: the class's networks, if it has any.
        practice: for a class that learns from game to game, what it has met so far.
    """

    settings: Settings
    seed: int
    minds: tuple[Mind, ...]
    trained: TrainedClass | None
    practice: Practice | None = None

    @property
    def puzzle(self) -> Puzzle:
        return self.settings.puzzle

    @property
    def practises(self) -> bool:
        """Whether each game depends on those before it, so that they must be played in order."""
        return self.practice is not None

    @property
    def uses_chance(self) -> bool:
        """Whether one deal can turn out in several ways."""
        parts = (part for mind in self.minds for part in mind.parts)
        settings = self.settings
        return (
            settings.channel.uses_chance
            or settings.child_class is not None
            or self.practises
            or any(part.uses_chance for part in parts)
        )

    def with_parts(self, **parts: Any) -> "Lineup":
        """The same minds, in another class of child or on another channel."""
        if fixed := [name for name in parts if name not in _ROOM_SETTINGS]:
            raise BadInput(
                f"A lineup already fixes {fixed[0]}. With one, give only muddy, world, game, "
                f"{', '.join(_ROOM_SETTINGS)}."
            )
        return replace(self, settings=Settings.of(**self.settings.given | parts)) if parts else self

    def after(self, practice: Practice) -> "Lineup":
        """This class when its practice has gone further."""
        if practice.trained is self.trained:
            return replace(self, practice=practice)
        assert self.trained is not None
        old, new = self.trained.mind, practice.trained.mind
        renewed = {id(mind): mind.replacing(old, new) for mind in self.minds}
        minds = tuple(renewed[id(mind)] for mind in self.minds)
        return replace(self, minds=minds, trained=practice.trained, practice=practice)

    def describe(self) -> list[str]:
        """Who is playing, in a few lines."""
        settings, puzzle = self.settings, self.puzzle
        lines = [self.trained.describe() if self.trained else f"The {settings.mind_name} mind."]
        if settings.program:
            rules = counted(len(settings.program.rules), "rule")
            lines.append(f"Following the {rules} of {settings.program.source}.")
            lines += describe_clashes(settings.program, puzzle, every_deal=self.trained is not None)
        if len(names := set(self.mind_names.values())) > 1:
            names.discard(settings.mind_name)
            others = {child: name for child, name in self.mind_names.items() if name in names}
            lines.append(f"Other minds: {_by_kind(puzzle, others)}.")
        if settings.listener:
            lines.append(f"Child 1 is the {settings.listener} listener.")
        if self.temperament_names:
            lines.append(f"Temperaments: {_by_kind(puzzle, self.temperament_names)}.")
        if accidents := self._accidents():
            lines.append(f"Channel: {'; '.join(accidents)}.")
        return lines

    def _accidents(self) -> list[str]:
        channel, accidents = self.settings.channel, []
        if "channel" in self.settings.given:
            accidents.append(type(channel).__name__)
        if channel.loss:
            accidents.append(f"each child misses {100 * channel.loss:g}% of broadcasts")
        if channel.misread:
            accidents.append(f"each child misreads {100 * channel.misread:g}% of what it sees")
        return accidents

    @cached_property
    def mind_names(self) -> dict[int, str]:
        return mind_name_by_child(self.settings.given.get("mind"), self.puzzle)

    @cached_property
    def temperament_names(self) -> dict[int, str]:
        given = self.settings.temperaments
        return {child: getattr(one, "__name__", str(one)) for child, one in given.items()}

    def summary(self) -> dict[str, Any]:
        """Who is playing, for JSON output."""
        settings = self.settings
        return {
            "seed": self.seed,
            "children": self.puzzle.children,
            "mind": settings.mind_name,
            **(self.trained.summary() if self.trained else {}),
            "listener": settings.listener,
            "temperaments": self.temperament_names,
            "loss": settings.channel.loss,
            "misread": settings.channel.misread,
        }

    def command(self, **more: Any) -> str | None:
        """The `play` command for this class, or None if only Python could make it."""
        if self.practice is not None and not self.practice.replayable:
            return None
        return play_command(self.settings, {"seed": self.seed} | more)

    def __repr__(self) -> str:
        return f"<Lineup: {self.puzzle}; {self.settings.mind_name} mind, seed {self.seed}>"


def _by_kind(puzzle: Puzzle, names: dict[int, str]) -> str:
    kinds: dict[str, list[int]] = {}
    for child, name in sorted(names.items()):
        kinds.setdefault(name, []).append(child)
    return "; ".join(f"{name_agents(puzzle, who)} {name}" for name, who in kinds.items())


def line_up(settings: Settings, seed: int, progress: Progress = quietly) -> Lineup:
    """Train the class if it needs it, and seat it."""
    trained, practice = settings.saved, None
    if settings.trains:
        trained = train_class(
            settings.puzzle,
            settings.chosen_mapping,
            settings.chosen_teacher,
            seed,
            settings.hidden,
            settings.learner,
            lambda mind: seat(settings, mind, seed),
            progress,
            thresholds=settings.thresholds,
        )
        trained = replace(trained, temperaments=settings.temperaments)
        if settings.chosen_teacher.between_games:
            practice = Practice.start(trained)
    minds = seat(settings, trained.mind if trained else None, seed)
    return Lineup(settings, seed, minds, trained, practice)


def seat(settings: Settings, networks: Mind | None, seed: int) -> tuple[Mind, ...]:
    """One mind for each child: its own or else the class's `networks`, and then its temperament.

    Children with the same mind and temperament share an object, and so a pass.
    """
    puzzle = settings.puzzle
    taught_with = settings.saved.seed if settings.saved else seed  # For the under-trained.
    made: dict[tuple[int, Given | None], Mind] = {}

    def with_temperament(child: int, mind: Mind | None) -> Mind:
        assert mind is not None
        given = settings.temperaments.get(child)
        if (id(mind), given) not in made:
            wrapped = mind if given is None else wrap(mind, given)
            made[id(mind), given] = wrapped.prepare(puzzle, taught_with)
        return made[id(mind), given]

    children = range(1, puzzle.children + 1)
    minds = [with_temperament(child, settings.own_minds.get(child, networks)) for child in children]
    if settings.listener:
        slips = [mind.slip_chance for mind in minds]
        listener = LISTENERS[settings.listener](puzzle, minds[1:], slips, seed)
        minds[0] = with_temperament(1, listener)
    return tuple(minds)
