"""The mapping that fits any puzzle."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from learners.mappings.base import Mapping, columns
from logic.answers import UNKNOWN, Array
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.view import View


class _Sensor(NamedTuple):
    """An input that gives one `column` of what is observed, or else whether it equals a `code`."""

    label: str
    column: int = 0
    code: float | None = None


_UNUSED = _Sensor("unused", code=np.nan)
"""Agents who are shown less than others get inputs that are always 0, as nothing equals NaN."""


class HistoryMapping(Mapping):
    """What a child has been shown, the round, and what each other child has said and when.

    A number or a truth is one input. A named value, such as a colour, has no size, and so gets an
    input for each name that it can be.
    """

    def inputs(self, view: View, memory: Any) -> Array:
        heard = view.heard
        decided = np.where(heard.since > 0, heard.answers - UNKNOWN, 0)
        said, since = view.others(decided), view.others(heard.since)
        return columns(view, _sensed(view), view.round, said, since)

    def labels(self, puzzle: Puzzle, seat: int) -> list[str]:
        others = [name for other, name in enumerate(puzzle.names) if other != seat]
        if isinstance(puzzle, MuddyChildren):
            shown = [f"{name} muddy" for name in others]
        else:
            shown = [sensor.label for sensor in _sensors(puzzle)[seat]]
        said, since = ([f"{name} {what}" for name in others] for what in ("said", "since"))
        return [*shown, "round", *said, *since]


def _sensed(view: View) -> Array:
    if isinstance(view.puzzle, MuddyChildren):
        return view.others(view.foreheads)
    column, code, compares = (table[view.seat] for table in _sensor_tables(view.puzzle))
    column = np.broadcast_to(column, (*view.observed.shape[:-1], column.shape[-1]))
    values = np.take_along_axis(view.observed, column, axis=-1)
    return np.where(compares, values == code, values)


def _sensors(puzzle: Puzzle) -> list[list[_Sensor]]:
    """Each agent's inputs for what it is shown. All have equally many."""
    rows = []
    for seat in range(puzzle.children):
        row = []
        labels = puzzle.observation_labels(seat)
        for column in np.flatnonzero(puzzle.shown[seat]).tolist():
            names = puzzle.observation_names(seat, column).items()
            each_name = [
                _Sensor(f"{labels[column]} = {name}", column, code) for code, name in names
            ]
            row += each_name or [_Sensor(labels[column], column)]
        rows.append(row)
    width = max(map(len, rows))
    return [row + [_UNUSED] * (width - len(row)) for row in rows]


@lru_cache(maxsize=2)
def _sensor_tables(puzzle: Puzzle) -> tuple[Array, Array, Array]:
    """(n, inputs) for each input: its column, its code, and whether it compares the two."""
    rows = _sensors(puzzle)
    return (
        np.array([[sensor.column for sensor in row] for row in rows], np.intp),
        np.array([[sensor.code or 0 for sensor in row] for row in rows], float),
        np.array([[sensor.code is not None for sensor in row] for row in rows], bool),
    )
