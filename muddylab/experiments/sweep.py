"""Crossing settings, with replicates."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from environment.lineup import line_up
from learners.progress import Progress, quietly
from logic.chance import derive_seed
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import is_exact, measure
from muddylab.experiments.output import Output
from muddylab.experiments.plan import Cell, load_plan
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd


class _Run(NamedTuple):
    cell: Cell
    replicate: int
    seed: int


def sweep(
    plan: str | Path | dict[str, Any],
    *,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """Run a plan, and return one row a run. A run that failed has its cause under `failure`.

    Args:
        plan: a TOML file of settings, or a dictionary with the same keys. Lists are crossed.
        out: a folder for the results, a summary, figures and the plan, or else one .csv or figure
            file. After an interruption, the same call goes on from the work that it kept.
        format: that of the figures: "png" (the default), "pdf" or "svg".
        force: replace results, and any unfinished work that this call cannot go on with.
        resume: go on from work done by your own code, which you know has not changed.
        seed: overrides the plan's. It is drawn if neither gives one.
        workers, scheduler: how many local workers to use, or a Dask scheduler's address.
        progress: called with the runs done so far and the runs in all.

    >>> sweep({"mind": ["rules", "exact"], "replicates": 1}, workers=1)["solved"].tolist()
    [1.0, 1.0]
    """
    checked, where = load_plan(plan), Workers(workers, scheduler)
    options, cells = checked.options, checked.cells
    combinations = [cell.labels | fingerprint(cell.settings) for cell in cells]
    request = Request(
        "sweep",
        {"replicates": options.replicates, "combinations": combinations},
        options.seed if seed is None else seed,
        set().union(*(own_code(cell.settings) for cell in cells)),
    )
    with workspace(request, Output.of(out, format, force, resume)) as space:
        table = space.stored
        if table is None:
            # Combinations share each replicate's seed, and so its deals, to sharpen comparisons.
            seeds = [derive_seed(space.seed, replicate) for replicate in range(options.replicates)]
            runs = [_Run(cell, *numbered) for cell in cells for numbered in enumerate(seeds, 1)]
            rows = run_all(space, _run, runs, where, progress)

            from muddylab.experiments.summary import tidy  # Workers have no use for pandas.

            labels = [r.cell.labels | {"replicate": r.replicate, "seed": r.seed} for r in runs]
            table = tidy(labels, rows)
        table.attrs = {"seed": space.seed, "varied": checked.varied, "title": options.title}
        table.attrs["refused"] = checked.refused
        space.publish(table, checked.text)
    return table


def _run(run: _Run) -> Row:
    # With "none" among the listeners too, so that every row counts the same child's answers.
    judged = slice(1 if "listener" in run.cell.labels else None)
    lineup, deals = line_up(run.cell.settings, run.seed), run.cell.deals
    row = measure(lineup, deals, judged)
    if deals.every:
        settings = run.cell.settings
        taught_by_chance = settings.trains and not settings.chosen_teacher.verifies
        row["exact"] = is_exact(lineup, deals) and not taught_by_chance
    return row
