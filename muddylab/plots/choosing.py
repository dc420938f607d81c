"""The right figure for any experiment's table."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from logic.errors import BadInput, look_up
from muddylab.experiments.results import load_results
from muddylab.experiments.summary import MEASURES, summarise
from muddylab.plots.batch import draw_games, draw_rounds
from muddylab.plots.claims import draw_claims
from muddylab.plots.curve import draw_curve
from muddylab.plots.emergence import draw_emergence
from muddylab.plots.inside import draw_inside
from muddylab.plots.scale import draw_scale
from muddylab.plots.sweep import draw_sweep
from muddylab.plots.trust import draw_trust

# A table is known by its columns, which survive a trip through a file where its attrs do not.
_BY_COLUMNS = {
    ("study", "runs", "failed"): draw_scale,
    ("study", "arm", "value"): draw_claims,
    ("lessons", "error_unseen"): draw_curve,
    ("generation", "muddy_count"): draw_emergence,
    ("memory", "untrained_memory", "at_least"): draw_inside,
    ("listener", "right_low", "children", "slip"): draw_trust,
    ("game", "rounds", "solved", "textbook"): draw_games,
    ("game", "round", "answer"): draw_rounds,
}


def plot(table: pd.DataFrame | str | Path, measure: str | None = None) -> Figure:
    """The matplotlib figure for an experiment's results. Save it with its `savefig`.

    Args:
        table: what an experiment or `summarise` returned, or some of its rows, or the folder or
            file that it was written to.
        measure: for a sweep, the column to draw; "solved" by default.

    >>> from muddylab import batch
    >>> len(plot(batch(4, games=100, mind="rules", slip=0.1, seed=1)).axes)
    2
    """
    if isinstance(table, str | Path):
        table = load_results(table)
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise BadInput("plot takes an experiment's table, with at least one row.")
    if "replicate" in table and "failure" in table:
        table = summarise(table)
    if "runs" in table and "failed" in table and "study" not in table:
        measured = {name: name for name in MEASURES if name in table}
        if not measured:
            raise BadInput("Every combination has a failed run, so there is nothing to draw.")
        return draw_sweep(table, look_up("measure", measure or "solved", measured))
    if measure is not None:
        raise BadInput("measure applies only to a sweep. Other figures show all their measures.")
    for columns, draw in _BY_COLUMNS.items():
        if all(name in table for name in columns):
            return draw(table)
    raise BadInput("plot takes an experiment's table, with all of its columns.")
