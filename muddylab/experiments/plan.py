"""A sweep's plan: settings to cross, read from TOML and checked whole before anything runs."""

import json
import math
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from environment.applicability import why_unused
from environment.files import read_text
from environment.puzzle_files import file_named, load_example
from environment.settings import SETTING_NAMES, Settings
from environment.storage import load_class
from logic.chance import MAX_SEED
from logic.errors import BadInput, UnknownName, fraction, read_whole, unknown, whole
from logic.numbering import RANGE_SIGN, parse_numbers
from muddylab.experiments.fingerprint import LISTED_TWICE, label
from muddylab.experiments.games import Deals

MAX_CELLS = 10_000
MAX_RUNS = 1_000_000
AXES = (*SETTING_NAMES, "muddy_count", "games")
_WHOLE = ("children", "lessons", "hidden", "muddy_count", "games")
_SHARES = ("slip", "loss", "misread")
_WRITTEN_AS_TEXT = {"turns": "1,2,3", "thresholds": "0.25,0.75"}


class _Options(BaseModel):
    model_config = ConfigDict(strict=True)

    title: str = ""
    seed: int | None = None
    replicates: int = 5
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
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(
            f'{given} is not valid TOML: {error}. Text, such as "5%" or "3..6", needs quotes.'
        ) from None
    except ValueError:
        raise BadInput(f"{given} holds a number that is too long to read.") from None
    try:
        return _plan(data, Path(given).parent, text)
    except BadInput as error:
        raise BadInput(f"{given}: {error}") from None


def _plan(data: dict[str, Any], folder: Path, text: str | None) -> Plan:
    entries = {str(key).strip().lower().replace("-", "_"): value for key, value in data.items()}
    if len(entries) < len(data):
        raise BadInput("A key is given twice, in different spellings.")
    for key in entries:
        if key not in AXES and key not in _Options.model_fields:
            raise unknown("key", key, [*AXES, *_Options.model_fields])
    options = _read_options(entries)
    axes = {key: _read_axis(key, value) for key, value in entries.items() if key in AXES}
    _check_axes(axes, options.replicates)

    cells: dict[str, Cell] = {}
    refusals: list[str] = []
    why_left_out: dict[str, str] = {}
    load_once = cache(load_class)
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        try:
            # What only other combinations use is left out: a teacher for the exact mind, say.
            unused = {key: why for key in chosen if (why := why_unused(key, chosen))}
            why_left_out |= unused
            chosen = {key: value for key, value in chosen.items() if key not in unused}
            labels = {key: label(key, value) for key, value in chosen.items()}
            if (name := json.dumps(labels)) not in cells:
                cells[name] = _cell(labels, chosen, folder, load_once)
        except BadInput as error:
            where = ", ".join(f"{k} = {label(k, v)}" for k, v in chosen.items() if len(axes[k]) > 1)
            refusals.append(f"With {where}: {error}" if where else str(error))
            if isinstance(error, UnknownName):
                raise BadInput(refusals[-1]) from None
    if refusals and not (cells and options.skip_refused):
        hint = " To leave such combinations out, add skip_refused = true." if cells else ""
        raise BadInput(refusals[0] + hint)
    for key in axes:
        if not any(key in cell.labels for cell in cells.values()):
            raise BadInput(f"{key} applies to none of the plan's combinations: {why_left_out[key]}")
    varied = [key for key, values in axes.items() if len(values) > 1]
    return Plan(options, varied, list(cells.values()), refusals, text)


def _read_options(entries: dict[str, Any]) -> _Options:
    numbers = {
        key: whole(key, entries[key], low, high)
        for key, low, high in (("seed", 0, MAX_SEED), ("replicates", 1, MAX_RUNS))
        if entries.get(key) is not None
    }
    try:
        return _Options.model_validate(entries | numbers)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{first['loc'][0]}: {first['msg']}.") from None


def _read_axis(key: str, given: Any) -> list[Any]:
    """The values to cross. Numbers typed as text become numbers, and "3..6" becomes four."""
    listed = given if isinstance(given, list | tuple | range | np.ndarray) else [given]
    if len(listed) > MAX_CELLS:
        raise BadInput(f"{key} lists {len(listed):,} values; the limit is {MAX_CELLS:,}.")
    values: list[Any] = []
    for value in listed:
        if isinstance(value, int) and abs(value) > MAX_SEED:
            raise BadInput(f"{key} holds a number that is too long to read.")
        if key in _WRITTEN_AS_TEXT and isinstance(value, int | float):
            raise BadInput(
                f"A list gives the values to cross, so write {key} as text: "
                f'{key} = "{_WRITTEN_AS_TEXT[key]}".'
            )
        if value is None or (key, _word(value)) == ("games", "all"):
            values.append(value)
        elif key in _SHARES:
            values.append(fraction(key, value))
        elif key not in _WHOLE:
            values.append(value)
        elif isinstance(value, str) and len(RANGE_SIGN.split(value.strip(" -"))) == 2:
            values += parse_numbers(value, key)
        else:
            values.append(read_whole(key, value))
    return values


def _check_axes(axes: dict[str, list[Any]], replicates: int) -> None:
    if not axes:
        raise BadInput("The plan gives no settings. Start with a line such as children = [3, 5].")
    for key, values in axes.items():
        if not values:
            raise BadInput(f"{key} is an empty list.")
        if len({str(label(key, value)) for value in values}) < len(values):
            raise BadInput(f"{key} {LISTED_TWICE}")
    combinations = math.prod(map(len, axes.values()))
    if combinations > MAX_CELLS or combinations * replicates > MAX_RUNS:
        raise BadInput(
            f"The plan has {combinations:,} combinations and {combinations * replicates:,} runs; "
            f"the limits are {MAX_CELLS:,} and {MAX_RUNS:,}."
        )


def _cell(
    labels: dict[str, Any], chosen: dict[str, Any], folder: Path, load: Callable[[Path], Any]
) -> Cell:
    given = {key: value for key, value in chosen.items() if key not in ("games", "muddy_count")}
    for key, name in given.items():
        if isinstance(name, str):
            given[key] = load(folder / name) if key == "trained" else _in_folder(key, name, folder)
    settings = Settings.of(**given)
    deals = Deals.of(settings.puzzle, chosen.get("games", 1000), chosen.get("muddy_count"))
    return Cell(labels, settings, deals)


def _in_folder(key: str, text: str, folder: Path) -> Any:
    """A setting's text, or the path that it names. Files are found relative to the plan."""
    looks_like_a_path = Path(text).stem != text and not any(sign in text for sign in "{\n")
    if key == "rules" or (key in ("sight", "hearing") and looks_like_a_path):
        return folder / text
    if key == "puzzle" and "\n" not in text.strip():
        if looks_like_a_path:
            return folder / text
        return file_named(text, folder) or load_example(text)
    return text


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else None
