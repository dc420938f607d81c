"""How the rules emerge from play, generation by generation."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from environment.lineup import Lineup, line_up, seat
from environment.settings import Settings
from learners.progress import Progress, quietly
from learners.teachers.play import PlayTeacher
from logic.errors import BadInput
from logic.mind import Mind
from muddylab.experiments.games import Deals, play_deals
from muddylab.experiments.inside import study_memory
from muddylab.experiments.output import Output
from muddylab.experiments.own_networks import refuse_other_minds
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

    Args:
        children: the size of the class.
        settings: as for `train`. With `mapping="memory"` it looks inside the children's memories
            instead (see `look_inside`), and `teacher` may then be "tutor" too.

    The other arguments are as for `sweep`.

    >>> emergence(3, seed=1).attrs["verified"]
    True
    """
    settings = {name: value for name, value in settings.items() if value is not None}
    output = Output.of(out, format, force)
    asked = Settings.of(children=children, **{"teacher": "play"} | settings)
    size = asked.puzzle.children
    request = Request("emergence", settings | {"children": size}, seed)
    but_for_the_teacher = {name: one for name, one in settings.items() if name != "teacher"}
    refuse_other_minds(but_for_the_teacher, "these children learn as they are watched")
    if asked.chosen_mapping.recurrent:
        return study_memory(asked, request, output, progress)
    if type(asked.chosen_teacher) is not PlayTeacher:
        raise BadInput("Only the play teacher has generations to watch. Leave out teacher.")
    rows: list[dict[str, Any]] = []

    def judge(mind: Mind) -> None:
        deals = Deals.of(chosen.puzzle, "all")
        lineup = Lineup(chosen, space.seed, seat(chosen, mind, space.seed), None)
        passes = list(play_deals(lineup, deals))
        muddy = np.concatenate([some.worlds.sum(axis=1) for some in passes])
        textbook = np.concatenate([some.played.scores.textbook for some in passes])
        generation = rows[-1]["generation"] + 1 if rows else 1
        for count in np.unique(muddy).tolist():
            share = float(textbook[muddy == count].mean())
            rows.append({"generation": generation, "muddy_count": count, "textbook": share})

    chosen = Settings.of(children=children, teacher=PlayTeacher(judge), **but_for_the_teacher)
    with workspace(request, output) as space:
        trained = line_up(chosen, space.seed, progress).trained
        assert trained is not None
        table = pd.DataFrame(rows)
        table.attrs = {
            "children": size,
            "mapping": trained.mapping.name,
            "seed": space.seed,
            "verified": trained.verified,
            "generations": rows[-1]["generation"],
        }
        space.publish(table)
    return table
