"""How the rules emerge from play, generation by generation."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from environment.applicability import refuse_other_minds
from environment.lineup import line_up, seat
from environment.settings import Settings
from learners.progress import Progress, quietly
from learners.teachers.play import PlayTeacher
from logic.mind import Mind
from muddylab.experiments.games import Deals, play_deals
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.workspace import workspace


def emergence(
    children: int = 7,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    progress: Progress = quietly,
    **settings: Any,
) -> pd.DataFrame:
    """For each generation of the play teacher and each number muddy, the share of textbook games.

    Each generation is judged on every deal. The children never learn the result.
    """
    refuse_other_minds(settings, "these children learn from play")
    rows: list[dict[str, Any]] = []

    def judge(mind: Mind) -> None:
        deals = Deals.of(chosen.puzzle, "all")
        played = list(play_deals(seat(chosen, mind, space.seed), deals, space.seed))
        muddy = np.concatenate([one.mud.sum(axis=1) for one in played])
        textbook = np.concatenate([one.scores.textbook for one in played])
        generation = len(rows) // size + 1
        for count in range(1, size + 1):
            share = float(textbook[muddy == count].mean())
            rows.append({"generation": generation, "muddy_count": count, "textbook": share})

    chosen = Settings.of(children=children, teacher=PlayTeacher(judge), **settings)
    size = chosen.puzzle.children
    request = Request("emergence", settings | {"children": size}, seed)
    with workspace(request, Output.of(out, format, force)) as space:
        trained = line_up(chosen, space.seed, progress).trained
        assert trained is not None
        table = pd.DataFrame(rows)
        table.attrs = {
            "children": size,
            "mapping": trained.mapping.name,
            "seed": space.seed,
            "verified": trained.verified,
            "generations": len(rows) // size,
        }
        space.publish(table)
    return table
