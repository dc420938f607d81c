"""The saved class: one JSON file, with a format version and no code in it."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from environment.files import read_text, reserve, write_text
from environment.sight import resolve_sight
from learners.course import child_keys
from learners.estimators import Estimators
from learners.mappings import MAPPINGS, Mapping
from learners.networks import MAX_HIDDEN, Networks
from learners.population import check_thresholds
from learners.programs.mapping import ProgramMapping
from learners.regressors import UNRECORDED, Layers, Training
from learners.trained import TrainedClass
from logic.answers import PAPER, Thresholds
from logic.chance import MAX_SEED
from logic.errors import BadInput, look_up, within
from logic.muddy import MuddyChildren
from logic.programs.parser import parse_program
from logic.puzzle import MAX_CHILDREN, Announcement, Puzzle

FORMAT = "muddylab-class"
VERSION = 2
_LARGEST = 10**12
"""Far above any real weight or count, and far below where arithmetic would overflow."""

_Weight = Annotated[float, Field(allow_inf_nan=False, ge=-_LARGEST, le=_LARGEST)]
_Count = Annotated[int, Field(ge=0, le=_LARGEST)]
_Amount = Annotated[float, Field(allow_inf_nan=False, ge=0)]
_Number = Annotated[int, Field(ge=1, le=MAX_CHILDREN)]


class _Part(BaseModel):
    # A misspelt key would otherwise be dropped, and its default taken in silence.
    model_config = ConfigDict(extra="forbid")


class _Training(_Part):
    epochs: _Count
    rows: _Count
    rate: Annotated[_Amount, Field(gt=0, le=_LARGEST)]
    alpha: _Amount
    loss: _Amount


class _Child(_Part):
    lessons: _Count
    temperament: str | None
    coefs: tuple[list[list[_Weight]], list[list[_Weight]]]
    intercepts: tuple[list[_Weight], list[_Weight]]
    training: _Training | None = None

    def layers(self, number: int, width: int, outputs: int) -> Layers:
        (weights, out_weights), (biases, out_biases) = self.coefs, self.intercepts
        within(f"child {number}'s hidden units", len(biases), 1, MAX_HIDDEN)
        lengths = [len(row) for row in (*weights, biases, *out_weights, out_biases)]
        expected = [len(biases)] * (width + 1) + [outputs] * (len(biases) + 1)
        if len(weights) != width or lengths != expected:
            raise ValueError(f"child {number}'s weights have the wrong shape")
        return np.array(weights), np.array(biases), np.array(out_weights), np.array(out_biases)


class _File(_Part):
    format: str
    version: int
    sees: list[list[_Number]] | None
    announcement: str
    turns: tuple[_Number, ...] | None
    mapping: str
    rules: str | None
    teacher: Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,100}$")]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    thresholds: tuple[_Amount, _Amount]
    children: list[_Child]


def save_class(trained: TrainedClass, path: str | Path, force: bool = False) -> None:
    """Write a trained class to a JSON file.

    Args:
        trained: a class of three-layer tanh networks, as `train` gives by default.
        path: the file to write.
        force: whether to replace a file that is already there.
    """
    learners, puzzle = trained.learners, trained.puzzle
    networks = learners.stacked() if isinstance(learners, Estimators) else learners
    if not isinstance(networks, Networks):
        raise BadInput(
            f"Only three-layer tanh MLPRegressors can be saved, not {learners.describe()}."
        )
    rules = trained.mapping.program.text if isinstance(trained.mapping, ProgramMapping) else None
    if rules is None and trained.mapping.name not in MAPPINGS:
        raise BadInput(f"To save this class, register {trained.mapping.name} in MAPPINGS.")
    if not all(isinstance(given, str) for given in trained.temperaments.values()):
        raise BadInput("To save this class, register its temperaments and give them by name.")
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
        thresholds=trained.thresholds,
        children=[_child(trained, networks, seat) for seat in range(puzzle.children)],
    )
    write_text(reserve(path, force), file.model_dump_json() + "\n")


def _child(trained: TrainedClass, networks: Networks, seat: int) -> _Child:
    weights, biases, out_weights, out_biases = (part.tolist() for part in networks.layers(seat))
    training = networks.training(seat)
    try:
        return _Child(
            lessons=trained.lessons[seat],
            temperament=trained.temperaments.get(seat + 1),
            coefs=(weights, out_weights),
            intercepts=(biases, out_biases),
            training=_Training(**training._asdict()) if training.epochs else None,
        )
    except ValidationError as error:
        raise BadInput(f"Child {seat + 1} cannot be saved: it is faulty {_fault(error)}") from None


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"at {'.'.join(map(str, first['loc']))}: {first['msg']}."


def load_class(path: str | Path) -> TrainedClass:
    """Read a class that `save_class` or `muddylab train --out` wrote, in any format version.

    Loading runs no code. Whether the class is verified is worked out afresh from its weights.
    """
    data = _read(path)
    try:
        return _rebuilt(
            _File.model_validate(_from_version_1(data) if data["version"] == 1 else data)
        )
    except ValidationError as error:
        raise BadInput(f"{path} is damaged {_fault(error)}") from None
    except ValueError as error:
        raise BadInput(f"{path} cannot be used: {str(error).rstrip('.')}.") from None


def _read(path: str | Path) -> dict[str, Any]:
    """The JSON in a file that says it is a saved class, of a version that can be read."""
    text = read_text(path, "saved class", megabytes=256)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "is cut short or damaged" if FORMAT in text[:100] else "is not a saved class"
        why = "it holds a number that is too long"
        if isinstance(error, json.JSONDecodeError | RecursionError):
            why = "it is not valid JSON"
        raise BadInput(f"{path} {cause}: {why}.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadInput(f"{path} is not a class saved by muddylab.")
    version = data.get("version")
    if type(version) is not int or not 1 <= version <= 1000:
        raise BadInput(
            f"{path} is damaged at version: it should be a number such as {VERSION}, with no "
            f"quotes, and is {json.dumps(version)[:20]}."
        )
    if version > VERSION:
        raise BadInput(
            f"{path} has format version {version}, and this muddylab reads up to version "
            f"{VERSION}. Upgrade muddylab."
        )
    return data


def _from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had the paper's thresholds, and a `verified` for each child that is not trusted."""
    children = data.get("children")
    for child in children if isinstance(children, list) else []:
        if isinstance(child, dict):
            child.pop("verified", None)
    return {"thresholds": PAPER} | data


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
    return TrainedClass(
        puzzle=puzzle,
        mapping=mapping,
        learners=_networks(file, puzzle, mapping),
        teacher=file.teacher,
        seed=file.seed,
        lessons=tuple(child.lessons for child in children),
        temperaments={n: c.temperament for n, c in enumerate(children, 1) if c.temperament},
    )


def _networks(file: _File, puzzle: Puzzle, mapping: Mapping) -> Networks:
    thresholds, shape = Thresholds(*file.thresholds), (mapping.width(puzzle), mapping.outputs)
    check_thresholds(thresholds)
    layers = [child.layers(number, *shape) for number, child in enumerate(file.children, 1)]
    networks = Networks.of(layers, thresholds)
    networks.keys = child_keys(file.seed, np.arange(puzzle.children))
    networks.largest_input, networks.recurrent = puzzle.children, mapping.recurrent
    for seat, child in enumerate(file.children):
        networks.records[seat] = Training(**dict(child.training)) if child.training else UNRECORDED
    return networks
