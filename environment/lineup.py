"""From settings to a mind in every seat."""

import json
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from agents.temperaments import Given, Slips, wrap
from environment.settings import Settings
from environment.wording import counted, name_children
from learners.progress import Progress, quietly
from learners.training import TrainedClass, train_class
from logic.mind import Mind
from logic.puzzle import Puzzle


@dataclass(frozen=True, eq=False)
class Lineup:
    """A class that is ready to play any number of games."""

    settings: Settings
    seed: int
    minds: tuple[Mind, ...]
    trained: TrainedClass | None

    @property
    def puzzle(self) -> Puzzle:
        return self.settings.puzzle

    def describe(self) -> list[str]:
        """Who is playing, in a line or two."""
        settings = self.settings
        lines = [self.trained.describe() if self.trained else f"The {settings.mind_name} mind."]
        if settings.program:
            rules = counted(len(settings.program.rules), "rule")
            lines.append(f"Following the {rules} of {settings.program.source}.")
        if settings.listener:
            lines.append(f"Child 1 is the {settings.listener.strip().lower()} listener.")
        kinds: dict[str, list[int]] = {}
        for child, given in self.temperament_names.items():
            kinds.setdefault(given, []).append(child)
        if kinds:
            each = (f"{name_children(sorted(children))} {kind}" for kind, children in kinds.items())
            lines.append(f"Temperaments: {'; '.join(each)}.")
        return lines

    @cached_property
    def temperament_names(self) -> dict[int, str]:
        given = self.settings.temperaments
        return {child: getattr(one, "__name__", str(one)) for child, one in given.items()}

    def summary(self) -> dict[str, Any]:
        """Who is playing, for JSON output."""
        return {
            "seed": self.seed,
            "children": self.puzzle.children,
            "mind": self.settings.mind_name,
            **(self.trained.summary() if self.trained else {}),
            "listener": self.settings.listener,
            "temperaments": self.temperament_names,
        }

    def command(self, **more: Any) -> str | None:
        """The `play` command for this class, or None if only Python could make it."""
        words = ["muddylab", "play"]
        for name, value in (self.settings.given | {"seed": self.seed} | more).items():
            if (text := _as_typed(name, value, self.settings)) is None:
                return None
            words += [f"--{name}", text]
        return shlex.join(words)


def line_up(settings: Settings, seed: int, progress: Progress = quietly) -> Lineup:
    """Train the class if it needs it, and seat it."""
    trained, mind = settings.saved, settings.ready_mind
    if mind is None:
        trained = train_class(
            settings.puzzle,
            settings.chosen_mapping,
            settings.chosen_teacher,
            seed,
            settings.hidden,
            settings.learner,
            lambda mind: seat(settings, mind, seed),
            progress,
        )
        trained = replace(trained, temperaments=settings.temperaments)
        mind = trained.mind
    return Lineup(settings, seed, seat(settings, mind, seed), trained)


def seat(settings: Settings, mind: Mind, seed: int) -> tuple[Mind, ...]:
    """One mind for each child. Those with the same temperament share an object, and so a pass."""
    puzzle, temperaments = settings.puzzle, settings.temperaments
    given = [temperaments.get(child) for child in range(1, puzzle.children + 1)]
    taught_with = settings.saved.seed if settings.saved else seed  # For the under-trained.
    minds: dict[Given | None, Mind] = {
        one: (mind if one is None else wrap(mind, one)).prepare(puzzle, taught_with)
        for one in set(given)
    }
    seated = [minds[one] for one in given]
    if settings.chosen_listener:
        slips = [one.chance if isinstance(one, Slips) else settings.slip or 0.0 for one in seated]
        seated[0] = settings.chosen_listener(puzzle, seated[1:], slips, seed)
    return tuple(seated)


def _as_typed(name: str, value: Any, settings: Settings) -> str | None:
    if isinstance(value, str | int | float | Path):
        return str(value)
    if name == "sight":
        sees = settings.puzzle.sees_by_child()
        return json.dumps(sees, separators=(",", ":")) if sees else "full"
    if name == "temperament":
        pairs = settings.own_temperaments.items()
        typed = all(isinstance(given, str) for _, given in pairs)
        return ",".join(f"{child}={given}" for child, given in pairs) or "none" if typed else None
    if name in ("turns", "muddy"):
        return ",".join(map(str, value)) or "none"
    return None
