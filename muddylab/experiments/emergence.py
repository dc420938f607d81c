"""How the rules emerge from play, generation by generation."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from environment.lineup import line_up, seat
from environment.settings import Settings, refuse_other_minds
from learners.progress import Progress, quietly
from learners.teachers.play import PlayTeacher
from logic.chance import settle_seed
from logic.mind import Mind
from muddylab.experiments.games import Deals, play_deals
from muddylab.experiments.results import provenance, reserve_files, write_files


def emergence(
    children: int = 7,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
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
        played = list(play_deals(seat(chosen, mind, settled), deals, settled))
        muddy = np.concatenate([one.mud.sum(axis=1) for one in played])
        textbook = np.concatenate([one.scores.textbook for one in played])
        generation = len(rows) // children + 1
        for count in range(1, children + 1):
            share = float(textbook[muddy == count].mean())
            rows.append({"generation": generation, "muddy_count": count, "textbook": share})

    chosen = Settings.of(children=children, teacher=PlayTeacher(judge), **settings)
    settled = settle_seed(seed)
    reserve_files(out, ["emergence.csv", "emergence.png"], force)
    trained = line_up(chosen, settled, progress).trained
    assert trained is not None
    table = pd.DataFrame(rows)
    about = {"children": children, "mapping": trained.mapping.name}
    table.attrs = about | {
        "seed": settled,
        "verified": trained.verified,
        "generations": len(rows) // children,
    }
    if out is not None:
        from muddylab.plots.emergence import draw_emergence

        files = {"emergence.csv": table, "emergence.png": draw_emergence(table)}
        write_files(out, files | {"run.json": provenance("emergence", settled, settings | about)})
    return table
