"""The saved class: one JSON file, with a format version and no code in it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from environment.files import read_text, reserve, write_text
from environment.graphs import resolve_graph
from environment.saved_format import (
    FORMAT,
    VERSION,
    SavedChild,
    SavedClass,
    SavedPuzzleFile,
    SavedTraining,
    from_version_1,
)
from learners.course import child_keys
from learners.estimators import as_networks
from learners.mappings import MAPPINGS, Mapping
from learners.networks import MAX_HIDDEN, Networks
from learners.population import check_thresholds
from learners.programs.mapping import ProgramMapping
from learners.regressors import UNRECORDED, Training
from learners.trained import TrainedClass
from logic.answers import Thresholds
from logic.errors import BadInput, look_up
from logic.file_puzzle import FilePuzzle
from logic.muddy import MuddyChildren
from logic.programs.parser import parse_program
from logic.puzzle import Puzzle
from logic.relations import Sees


def save_class(trained: TrainedClass, path: str | Path, force: bool = False) -> None:
    """Write a trained class to a JSON file.

    Args:
        trained: a class of three-layer tanh networks, as `train` gives by default.
        path: the file to write.
        force: whether to replace a file that is already there.

    Example:
        >>> import tempfile
        >>> from muddylab import train
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     save_class(train(3, seed=0), f"{folder}/three.json")
        ...     load_class(f"{folder}/three.json").verified
        True
    """
    if not isinstance(trained, TrainedClass):
        raise BadInput(
            f"save_class takes a class that train gave, and then a path: not {trained!r}."
        )
    learners, puzzle = trained.learners, trained.puzzle
    networks = as_networks(learners)
    if networks is None:
        raise BadInput(
            f"Only three-layer tanh MLPRegressors can be saved, not {learners.describe()}."
        )
    rules = trained.mapping.program.text if isinstance(trained.mapping, ProgramMapping) else None
    if rules is None and trained.mapping.name not in MAPPINGS:
        raise BadInput(f"To save this class, register {trained.mapping.name} in MAPPINGS.")
    if not trained.mapping.built_in and not _comes_back_the_same(trained.mapping, puzzle):
        raise BadInput(
            f"This class cannot be saved: a file holds only the name {trained.mapping.name}, and "
            "that mapping, made with no arguments, is not the one that the class was taught with. "
            "Register a subclass that has these arguments as its defaults."
        )
    if networks.hidden.max() > MAX_HIDDEN:
        raise BadInput(f"Only networks of up to {MAX_HIDDEN} hidden units can be saved.")
    if not all(isinstance(given, str) for given in trained.temperaments.values()):
        raise BadInput("To save this class, register its temperaments and give them by name.")
    file = SavedClass(
        format=FORMAT,
        version=VERSION,
        **_puzzle_fields(puzzle),
        mapping=trained.mapping.name,
        rules=rules,
        teacher=trained.teacher,
        seed=trained.seed,
        thresholds=trained.thresholds,
        children=[_child(trained, networks, seat) for seat in range(puzzle.children)],
    )
    if _puzzle(file) != puzzle:
        raise BadInput(f"This class cannot be saved: a file cannot describe its puzzle, {puzzle}.")
    write_text(reserve(path, force), file.model_dump_json() + "\n")


def _comes_back_the_same(mapping: Mapping, puzzle: Puzzle) -> bool:
    """Whether the mapping that `load_class` would make by this one's name gives the same inputs."""
    try:
        loaded = MAPPINGS[mapping.name]()
    except TypeError:
        return False
    if not vars(mapping) and not vars(loaded):
        return type(loaded) is type(mapping)
    pairs = set(zip(mapping.syllabi(puzzle), loaded.syllabi(puzzle), strict=True))
    return all(
        np.array_equal(one.everything().inputs, other.everything().inputs) for one, other in pairs
    )


def _puzzle_fields(puzzle: Puzzle) -> dict[str, Any]:
    fields = {"hears": puzzle.hears, "turns": puzzle.turns}
    if isinstance(puzzle, FilePuzzle):
        saved = SavedPuzzleFile(name=Path(puzzle.source).name or "puzzle", text=puzzle.text)
        return fields | {"puzzle": saved, "sees": None, "announcement": None}
    return fields | {"puzzle": None, "sees": puzzle.sees, "announcement": puzzle.announcement}


def _child(trained: TrainedClass, networks: Networks, seat: int) -> SavedChild:
    weights, biases, out_weights, out_biases = (part.tolist() for part in networks.layers(seat))
    training = networks.training(seat)
    try:
        return SavedChild(
            lessons=trained.lessons[seat],
            temperament=trained.temperaments.get(seat + 1),
            coefs=(weights, out_weights),
            intercepts=(biases, out_biases),
            training=SavedTraining(**training._asdict()) if training.epochs else None,
        )
    except ValidationError as error:
        raise BadInput(f"Child {seat + 1} cannot be saved: it is faulty {_fault(error)}") from None


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"at {'.'.join(map(str, first['loc']))}: {first['msg']}."


def load_class(path: str | Path) -> TrainedClass:
    """Read a class that `save_class` or `muddylab train --out` wrote, in any format version.

    Loading runs no code. Whether the class is verified is worked out afresh from its weights.
    `save_class` has an example.

    Args:
        path: the JSON file. A mapping of your own must be registered in `MAPPINGS` first.
    """
    data = _read(path)
    try:
        return _rebuilt(
            SavedClass.model_validate(from_version_1(data) if data["version"] == 1 else data)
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


def _puzzle(file: SavedClass) -> Puzzle:
    children = len(file.children)

    def table(setting: str, rows: list[list[int]] | None) -> Sees | None:
        return resolve_graph(setting, dict(enumerate(rows, 1)) if rows else "full", children)

    sees, hears = table("sight", file.sees), table("hearing", file.hears)
    if file.puzzle is None:
        if file.announcement is None:
            raise BadInput("it has neither a puzzle nor an announcement")
        return MuddyChildren(children, sees, file.announcement, file.turns, hears)
    if file.sees is not None or file.announcement is not None:
        raise BadInput("with a puzzle file, sees and announcement must be null")
    puzzle = FilePuzzle(file.puzzle.text, file.puzzle.name, file.turns or (), hears)
    if puzzle.children != children:
        raise BadInput(f"its puzzle has {puzzle.children} agents, and it has {children} networks")
    return puzzle


def _rebuilt(file: SavedClass) -> TrainedClass:
    children, puzzle = file.children, _puzzle(file)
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


def _networks(file: SavedClass, puzzle: Puzzle, mapping: Mapping) -> Networks:
    thresholds, shape = Thresholds(*file.thresholds), (mapping.width(puzzle), mapping.outputs)
    check_thresholds(thresholds)
    layers = [child.layers(number, *shape) for number, child in enumerate(file.children, 1)]
    networks = Networks.of(layers, thresholds)
    networks.keys = child_keys(file.seed, np.arange(puzzle.children))
    networks.largest_input, networks.recurrent = puzzle.children, mapping.recurrent
    for seat, child in enumerate(file.children):
        networks.records[seat] = Training(**dict(child.training)) if child.training else UNRECORDED
    return networks
