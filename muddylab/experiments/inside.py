"""Looking inside a memory that nobody labelled: what it tracks, and what it causes."""

from typing import Any

import numpy as np
import pandas as pd

from environment.lineup import line_up
from environment.settings import Settings
from learners.course import child_keys
from learners.networks import Networks
from learners.progress import Progress
from learners.recurrent import Recurrent
from learners.trained import TrainedClass
from logic.answers import UNKNOWN, YES, Array
from logic.errors import BadInput
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.workspace import workspace

STUDIED = 20
"""The most children that are looked into."""
FEWEST_CHILDREN = 4

PREDICTORS = {
    "seen": ["seen"],
    "untrained": ["untrained_memory"],
    "untrained_and_seen": ["untrained_memory", "seen"],
    "memory": ["memory"],
    "memory_and_seen": ["memory", "seen"],
}
"""The columns through which a line is fitted to `at_least`, for each figure that is reported."""


def study_memory(
    chosen: Settings, request: Request, output: Output, progress: Progress
) -> pd.DataFrame:
    """`emergence` for the memory mapping: teach a class, look inside, and write the results."""
    _check_size(chosen.puzzle.children)
    with workspace(request, output) as space:
        trained = line_up(chosen, space.seed, progress).trained
        assert trained is not None
        table = look_inside(trained)
        table.attrs = {
            "children": trained.puzzle.children,
            "mapping": trained.mapping.name,
            "teacher": trained.teacher,
            "seed": space.seed,
            "verified": trained.verified,
        } | table.attrs
        space.publish(table)
    return table


def _check_size(children: int) -> None:
    if children < FEWEST_CHILDREN:
        raise BadInput(
            f"To look inside a memory, children must be at least {FEWEST_CHILDREN}: a smaller "
            "class has so few situations that a line fits almost any memory."
        )


def look_inside(trained: TrainedClass) -> pd.DataFrame:
    """The memories of a class with the `memory` mapping, in every round before anyone says yes.

    There is a row for each of the first 20 children, each number of muddy children `seen`, and
    each `round`. It has the true `at_least`, the child's `memory` and `output`, and the
    `untrained_memory` that its network had before any teaching. The table's `attrs` hold:

    - `r_squared`: how well a line through each of `PREDICTORS` gives `at_least`. Each child gets
      its own line, and the median, lowest and highest are reported.
    - `yes_a_round_early`: the share of games in which a child says yes exactly one round early,
      when it is always given the memory that it would have had one broadcast later.
    - `yes_on_time_with_another_memory`: the share in which it says yes in the right round, when
      its memory is taken from a game in which it saw more mud. A pure count would not mind.

    >>> from muddylab import train
    >>> look_inside(train(5, mapping="memory", seed=0)).attrs["yes_a_round_early"]
    1.0
    """
    if not trained.mapping.recurrent or not isinstance(trained.learners, Networks):
        raise BadInput("Only a class with the memory mapping has a memory to look inside.")
    children, networks = trained.puzzle.children, trained.learners
    _check_size(children)
    seats = np.arange(min(children, STUDIED))
    seen, quiet = np.tril_indices(children)
    who = seats.repeat(len(seen))
    games = np.tile(np.column_stack([seen, quiet, np.zeros_like(seen)]), (len(seats), 1))
    outputs, memories = Recurrent(networks).play(who, games)
    untrained = Networks.new(
        child_keys(trained.seed, seats), 3, 2, int(networks.hidden.min()), recurrent=True
    )
    table = pd.DataFrame(
        {
            "child": who + 1,
            "seen": games[:, 0],
            "round": games[:, 1] + 1,
            "at_least": games[:, 1] + 1,
            "memory": memories,
            "output": outputs,
            "untrained_memory": Recurrent(untrained).play(who, games)[1],
        }
    )
    kept = np.full((len(seats), children, children), np.nan)
    kept[who, games[:, 0], games[:, 1]] = memories
    table.attrs = {
        "r_squared": {name: _r_squared(table, columns) for name, columns in PREDICTORS.items()},
        "yes_a_round_early": float(
            np.mean([_early(networks, *child) for child in enumerate(kept)])
        ),
        "yes_on_time_with_another_memory": float(
            np.mean([_on_time(networks, *child) for child in enumerate(kept)])
        ),
    }
    return table


def _r_squared(table: pd.DataFrame, columns: list[str]) -> dict[str, Any]:
    each = []
    for _, own in table.groupby("child"):
        given, truth = own[columns].to_numpy(float), own["at_least"].to_numpy(float)
        given, truth = given - given.mean(axis=0), truth - truth.mean()
        residue = truth - given @ np.linalg.lstsq(given, truth)[0]
        each.append(float(1 - residue @ residue / (truth @ truth)))
    return {"median": float(np.median(each)), "lowest": min(each), "highest": max(each)}


def _early(networks: Networks, seat: int, kept: Array) -> float:
    """`kept[seen, quiet]` is the child's own memory after so many quiet broadcasts."""
    early = [
        _yes_at_last(networks, seat, seen, kept[seen, None, 1 : seen + 1])
        & _yes_at_last(networks, seat, seen, kept[seen, None, : seen + 1])
        for seen in range(1, len(kept))
    ]
    return float(np.mean(early))


def _on_time(networks: Networks, seat: int, kept: Array) -> float:
    on_time = [
        _yes_at_last(networks, seat, seen, kept[seen + 1 :, : seen + 1])
        for seen in range(1, len(kept) - 1)
    ]
    return float(np.concatenate(on_time).mean())


def _yes_at_last(networks: Networks, seat: int, seen: int, memories: Array) -> Array:
    """For (games, rounds) memories: whether the child says unknown until the last, and then yes."""
    inputs = np.column_stack(np.broadcast_arrays(seen, 0, memories.ravel()))
    outputs = networks.predict(np.full(len(inputs), seat), inputs)[:, 0]
    said = networks.thresholds.read(outputs).reshape(memories.shape)
    return np.asarray((said[:, :-1] == UNKNOWN).all(axis=1) & (said[:, -1] == YES))


def findings(about: dict[str, Any]) -> list[str]:
    """What the `attrs` of a table from `look_inside` say, in sentences."""
    fit = {name: f"{one['median']:.3f}" for name, one in about["r_squared"].items()}
    return [
        f"A line through the memory gives at_least with R² {fit['memory']}, or "
        f"{fit['memory_and_seen']} together with the number seen (medians over the children).",
        f"Before any teaching those were {fit['untrained']} and {fit['untrained_and_seen']}. The "
        f"number seen alone gives {fit['seen']}.",
        "Given the memory of one broadcast later, a child says yes exactly a round early in "
        f"{about['yes_a_round_early']:.1%} of games. A verified child must: it has no other clock.",
        "Given the memory from a game in which it saw more mud, it says yes on time in "
        f"{about['yes_on_time_with_another_memory']:.1%}. A pure count would give 100%.",
    ]
