"""Crossing settings, with replicates."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from environment.lineup import line_up
from learners.progress import Progress, quietly
from logic.chance import derive_seed
from muddylab.experiments.fingerprint import fingerprint
from muddylab.experiments.games import measure
from muddylab.experiments.plan import Cell, load_plan
from muddylab.experiments.runs import Row, report, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd

FIGURES = ("solved", "textbook", "wrong", "rounds", "error", "lessons_given")


class _Run(NamedTuple):
    cell: Cell
    replicate: int
    seed: int


def sweep(
    plan: str | Path | dict[str, Any],
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """Run a plan, and return one row a run. A run that failed has its cause under `failure`.

    With `out`, that folder gets the results, a summary, figures and the plan, and the same call
    goes on after an interruption. `summarise(table)` gives the summary in Python.
    """
    checked, where = load_plan(plan), Workers(workers, scheduler)
    options = checked.options
    cells = [cell.labels | fingerprint(cell.settings) for cell in checked.cells]
    request = {"title": options.title, "replicates": options.replicates, "combinations": cells}
    with workspace(out, "sweep", request, options.seed if seed is None else seed) as space:
        # Combinations share each replicate's seed, and so its deals, which sharpens comparisons.
        seeds = [derive_seed(space.seed, replicate) for replicate in range(options.replicates)]
        runs = [_Run(cell, *numbered) for cell in checked.cells for numbered in enumerate(seeds, 1)]
        rows = run_all(space, _run, runs, where, progress)

        # Workers import this module, and have no use for pandas or matplotlib.
        from muddylab.experiments.summary import summarise, tidy
        from muddylab.plots.sweep import draw_sweep

        labels = [run.cell.labels | {"replicate": run.replicate, "seed": run.seed} for run in runs]
        table = tidy(labels, rows)
        table.attrs = {"seed": space.seed, "varied": checked.varied, "title": options.title}
        table.attrs["refused"] = checked.refused
        if out is not None:
            summary = summarise(table)
            files: dict[str, Any] = {"results.csv": lambda: table, "summary.csv": lambda: summary}
            if checked.text is not None:
                files["plan.toml"] = lambda: checked.text
            for name in FIGURES:
                if name in summary:
                    files[f"{name}.png"] = partial(draw_sweep, summary, name)
            report(space, files)
    return table


def _run(run: _Run) -> Row:
    # With "none" among the listeners too, so that every row counts the same child's answers.
    judged = slice(1 if "listener" in run.cell.labels else None)
    return measure(line_up(run.cell.settings, run.seed), run.cell.deals, judged)
