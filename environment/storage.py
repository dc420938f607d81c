"""The saved class: one JSON file, with a format version and no code in it."""

import json
from pathlib import Path

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from environment.files import read_text, reserve, write_text
from environment.sight import resolve_sight
from learners.estimators import Estimators
from learners.mappings import MAPPINGS
from learners.networks import MAX_HIDDEN, Layers, Networks
from learners.programs.mapping import ProgramMapping
from learners.training import TrainedClass
from logic.errors import BadInput, look_up
from logic.muddy import MuddyChildren
from logic.programs.parser import parse_program
from logic.puzzle import Announcement

FORMAT = "muddylab-class"
VERSION = 1


class _Child(BaseModel):
    lessons: int
    verified: bool
    temperament: str | None
    coefs: tuple[list[list[FiniteFloat]], list[list[FiniteFloat]]]
    intercepts: tuple[list[FiniteFloat], list[FiniteFloat]]

    def layers(self, width: int) -> Layers:
        weights, out_weights = map(np.array, self.coefs)
        biases, out_biases = map(np.array, self.intercepts)
        shapes = weights.shape, out_weights.shape, out_biases.shape
        if shapes != ((width, len(biases)), (len(biases), 1), (1,)) or len(biases) > MAX_HIDDEN:
            raise ValueError("a network's weights have the wrong shape")
        return weights, biases, out_weights, out_biases


class _File(BaseModel):
    format: str
    version: int
    sees: list[list[int]] | None
    announcement: str
    turns: tuple[int, ...] | None
    mapping: str
    rules: str | None
    teacher: str
    seed: int
    children: list[_Child]


def save_class(trained: TrainedClass, path: str | Path, force: bool = False) -> None:
    """Write a trained class to a file. An existing file is replaced only with `force`."""
    learners, puzzle = trained.learners, trained.puzzle
    networks = learners.stacked() if isinstance(learners, Estimators) else learners
    if not isinstance(networks, Networks):
        raise BadInput("Only three-layer tanh MLPRegressors can be saved.")
    rules = trained.mapping.program.text if isinstance(trained.mapping, ProgramMapping) else None
    if rules is None and trained.mapping.name not in MAPPINGS:
        raise BadInput(f"To save this class, register {trained.mapping.name} in MAPPINGS.")
    if not all(isinstance(given, str) for given in trained.temperaments.values()):
        raise BadInput("To save this class, register its temperaments and give them by name.")
    children = []
    for seat in range(puzzle.children):
        weights, biases, out_weights, out_biases = (part.tolist() for part in networks.layers(seat))
        children.append(
            _Child(
                lessons=trained.lessons[seat],
                verified=trained.verified_children[seat],
                temperament=trained.temperaments.get(seat + 1),
                coefs=(weights, out_weights),
                intercepts=(biases, out_biases),
            )
        )
    file = _File(
        format=FORMAT,
        version=VERSION,
        sees=None if puzzle.sees is None else [list(seen) for seen in puzzle.sees],
        announcement=str(puzzle.announcement),
        turns=puzzle.turns,
        mapping=trained.mapping.name,
        rules=rules,
        teacher=trained.teacher,
        seed=trained.seed,
        children=children,
    )
    write_text(reserve(path, force), file.model_dump_json() + "\n")


def load_class(path: str | Path) -> TrainedClass:
    """Read a class that `save_class` or `muddylab train --out` wrote."""
    text = read_text(path, "saved class", megabytes=256)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        cause = "is cut short or damaged" if FORMAT in text[:100] else "is not a saved class"
        raise BadInput(f"{path} {cause}: it is not valid JSON.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadInput(f"{path} is not a class saved by muddylab.")
    if data.get("version") != VERSION:
        raise BadInput(
            f"{path} has format version {data.get('version')}, and this muddylab reads version "
            f"{VERSION}. Upgrade muddylab."
        )
    try:
        return _rebuilt(_File.model_validate(data))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadInput(f"{path} is damaged at {place}: {first['msg']}.") from None
    except ValueError as error:
        raise BadInput(f"{path} cannot be used: {str(error).rstrip('.')}.") from None


def _rebuilt(file: _File) -> TrainedClass:
    children = file.children
    sees = resolve_sight(dict(enumerate(file.sees, 1)) if file.sees else "full", len(children))
    puzzle = MuddyChildren(len(children), sees, Announcement.parse(file.announcement), file.turns)
    mapping = (
        look_up("mapping", file.mapping, MAPPINGS)()
        if file.rules is None
        else ProgramMapping(parse_program(file.rules, "the saved rules"))
    )
    mapping.check(puzzle)
    width = mapping.width(puzzle)
    return TrainedClass(
        puzzle=puzzle,
        mapping=mapping,
        learners=Networks.of([child.layers(width) for child in children]),
        teacher=file.teacher,
        seed=file.seed,
        lessons=tuple(child.lessons for child in children),
        verified_children=tuple(child.verified for child in children),
        temperaments={n: c.temperament for n, c in enumerate(children, 1) if c.temperament},
    )
