"""What the JSON of a saved class holds, and the limits on it."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from environment.puzzle_files import MAX_MEGABYTES
from learners.networks import MAX_HIDDEN
from learners.regressors import Layers
from logic.answers import PAPER
from logic.chance import MAX_SEED
from logic.errors import within
from logic.puzzle import MAX_CHILDREN

FORMAT = "muddylab-class"
VERSION = 2
_LARGEST = 10**12
"""Far above any real weight or count, and far below where arithmetic would overflow."""

_Weight = Annotated[float, Field(allow_inf_nan=False, ge=-_LARGEST, le=_LARGEST)]
_Count = Annotated[int, Field(ge=0, le=_LARGEST)]
_Amount = Annotated[float, Field(allow_inf_nan=False, ge=0)]
_Name = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,255}$")]
_Number = Annotated[int, Field(ge=1, le=MAX_CHILDREN)]


class _Part(BaseModel):
    # A misspelt key would otherwise be dropped, and its default taken in silence.
    model_config = ConfigDict(extra="forbid")


class SavedTraining(_Part):
    epochs: _Count
    rows: _Count
    rate: Annotated[_Amount, Field(gt=0, le=_LARGEST)]
    alpha: _Amount
    loss: _Amount


class SavedChild(_Part):
    lessons: _Count
    temperament: str | None
    coefs: tuple[list[list[_Weight]], list[list[_Weight]]]
    intercepts: tuple[list[_Weight], list[_Weight]]
    training: SavedTraining | None = None

    def layers(self, number: int, width: int, outputs: int) -> Layers:
        (weights, out_weights), (biases, out_biases) = self.coefs, self.intercepts
        within(f"child {number}'s hidden units", len(biases), 1, MAX_HIDDEN)
        lengths = [len(row) for row in (*weights, biases, *out_weights, out_biases)]
        expected = [len(biases)] * (width + 1) + [outputs] * (len(biases) + 1)
        if len(weights) != width or lengths != expected:
            raise ValueError(f"child {number}'s weights have the wrong shape")
        return np.array(weights), np.array(biases), np.array(out_weights), np.array(out_biases)


class SavedPuzzleFile(_Part):
    name: _Name
    text: Annotated[str, Field(max_length=MAX_MEGABYTES * 2**20)]


class SavedClass(_Part):
    """With a `puzzle` file, that says what is seen and announced, and those two fields are null."""

    format: str
    version: int
    puzzle: SavedPuzzleFile | None
    sees: list[list[_Number]] | None
    hears: list[list[_Number]] | None
    announcement: str | None
    turns: tuple[_Number, ...] | None
    mapping: str
    rules: str | None
    teacher: _Name
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    thresholds: tuple[_Amount, _Amount]
    children: list[SavedChild]


def from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had muddy children who all heard each other, and the paper's thresholds.

    It also said whether each child was verified, which is no longer taken on trust.
    """
    children = data.get("children")
    for child in children if isinstance(children, list) else []:
        if isinstance(child, dict):
            child.pop("verified", None)
    return {"thresholds": PAPER, "puzzle": None, "hears": None} | data
