"""A sweep's plan: settings to cross, read from TOML and checked whole before anything runs."""

import json
import math
import tomllib
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from environment.files import read_text
from environment.settings import Settings, unused_by
from logic.chance import MAX_SEED
from logic.errors import BadInput, UnknownName, unknown
from muddylab.experiments.games import Deals

MAX_CELLS = 10_000
MAX_RUNS = 1_000_000
AXES = (*(field.name for field in fields(Settings)), "muddy_count", "games")
_FILES = ("sight", "trained", "rules")


class _Options(BaseModel):
    model_config = ConfigDict(strict=True)

    title: str = ""
    seed: int | None = Field(None, ge=0, le=MAX_SEED)
    replicates: int = Field(5, ge=1, le=MAX_RUNS)
    skip_refused: bool = False


@dataclass(frozen=True, eq=False)
class Cell:
    """One combination of settings: as the table names it, and as it is run."""

    labels: dict[str, Any]
    settings: Settings
    deals: Deals


@dataclass(frozen=True, eq=False)
class Plan:
    """`varied` names the settings that were given several values. `text` is the TOML, if any."""

    options: _Options
    varied: list[str]
    cells: list[Cell]
    refused: list[str]
    text: str | None


def load_plan(given: str | Path | dict[str, Any]) -> Plan:
    """Read and check a plan from a TOML file, or from a dictionary with the same keys."""
    if isinstance(given, dict):
        return _plan(given, Path(), None)
    text = read_text(given, "plan", megabytes=1)
    try:
        return _plan(tomllib.loads(text), Path(given).parent, text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{given} is not valid TOML: {error}.") from None
    except BadInput as error:
        raise BadInput(f"{given}: {error}") from None


def _plan(data: dict[str, Any], folder: Path, text: str | None) -> Plan:
    entries = {str(key).strip().lower().replace("-", "_"): value for key, value in data.items()}
    if len(entries) < len(data):
        raise BadInput("A key is given twice, in different spellings.")
    for key in entries:
        if key not in AXES and key not in _Options.model_fields:
            raise unknown("key", key, [*AXES, *_Options.model_fields])
    try:
        options = _Options.model_validate(entries)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{first['loc'][0]}: {first['msg']}, not {first['input']!r}.") from None
    axes = {
        key: list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]
        for key, value in entries.items()
        if key in AXES
    }
    _check_axes(axes, options.replicates)

    cells: dict[str, Cell] = {}
    refusals: list[str] = []
    for values in product(*axes.values()):
        chosen = _applicable(dict(zip(axes, values, strict=True)), axes)
        labels = {key: _label(value) for key, value in chosen.items()}
        if (name := json.dumps(labels)) in cells:
            continue
        try:
            cells[name] = _cell(labels, chosen, folder)
        except BadInput as error:
            where = ", ".join(f"{k} = {v}" for k, v in labels.items() if len(axes[k]) > 1)
            refusals.append(f"With {where}: {error}" if where else str(error))
            if isinstance(error, UnknownName):
                raise BadInput(refusals[-1]) from None
    if refusals and not (cells and options.skip_refused):
        hint = " To leave such combinations out, add skip_refused = true." if cells else ""
        raise BadInput(refusals[0] + hint)
    for key in axes:
        if not any(key in cell.labels for cell in cells.values()):
            raise BadInput(f"{key} applies to none of the plan's combinations.")
    varied = [key for key, values in axes.items() if len(values) > 1]
    return Plan(options, varied, list(cells.values()), refusals, text)


def _check_axes(axes: dict[str, list[Any]], replicates: int) -> None:
    if not axes:
        raise BadInput("The plan gives no settings. Start with a line such as children = [3, 5].")
    for key, values in axes.items():
        if not values:
            raise BadInput(f"{key} is an empty list.")
        if len({str(_label(value)) for value in values}) < len(values):
            raise BadInput(f"{key} lists one value twice, or two objects that print alike.")
    if any(isinstance(order, int) for order in axes.get("turns", [])):
        raise BadInput(
            'A list gives the values to cross, so write an order as text: turns = "1,2,3".'
        )
    combinations = math.prod(map(len, axes.values()))
    if combinations > MAX_CELLS or combinations * replicates > MAX_RUNS:
        raise BadInput(
            f"The plan has {combinations:,} combinations and {combinations * replicates:,} runs; "
            f"the limits are {MAX_CELLS:,} and {MAX_RUNS:,}."
        )


def _applicable(chosen: dict[str, Any], axes: dict[str, list[Any]]) -> dict[str, Any]:
    """Leave out what only other combinations use: a teacher for the exact mind, say."""
    unused: list[str] = []
    if len(axes.get("mind", [])) > 1:
        unused += unused_by(chosen["mind"])
    if len(axes.get("teacher", [])) > 1 and _word(chosen["teacher"]) != "random":
        unused += ["lessons"]
    return {key: value for key, value in chosen.items() if key not in unused}


def _cell(labels: dict[str, Any], chosen: dict[str, Any], folder: Path) -> Cell:
    given = {key: value for key, value in chosen.items() if key not in ("games", "muddy_count")}
    for key in _FILES:
        if isinstance(name := given.get(key), str) and Path(name).suffix and "{" not in name:
            given[key] = folder / name
    settings = Settings.of(**given)
    deals = Deals.of(settings.puzzle, chosen.get("games", 1000), chosen.get("muddy_count"))
    return Cell(labels, settings, deals)


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else None


def _label(value: Any) -> Any:
    """A value as the results table shows it."""
    if isinstance(value, str):
        return value if Path(value).suffix else " ".join(value.lower().split())
    if isinstance(value, int | float) or value is None:
        return value
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, default=_label)
    if " at 0x" in str(value) or isinstance(value, type):
        return getattr(value, "__name__", type(value).__name__)
    return value.item() if hasattr(value, "item") else str(value)
