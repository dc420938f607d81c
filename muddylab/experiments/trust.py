"""Listeners compared in child 1's seat, on the same deals, among classmates who slip."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from environment.lineup import line_up
from environment.settings import Settings
from learners.progress import Progress, quietly
from logic.errors import fraction, read_whole
from logic.numbering import parse_fractions, parse_names, parse_numbers
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import Deals, measure
from muddylab.experiments.intervals import wilson
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd

FINALS = ("right", "wrong", "unknown")
SLIPS = (0.0, 0.02, 0.05, 0.1, 0.2)
SIZES = (3, 5, 7, 10)


class _Run(NamedTuple):
    settings: Settings
    deals: Deals
    seed: int


def trust(
    children: int = 5,
    slip: float = 0.05,
    *,
    games: int = 100_000,
    listeners: Iterable[str] | None = None,
    slips: Iterable[float] | None = None,
    sizes: Iterable[int] | None = None,
    temperament: Any = None,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """One row for each class and listener: its right, wrong and unknown final answers.

    The first rows are for `children` and `slip`. Others vary one of the two, over `slips` and
    `sizes`; with `out`, both have defaults, for the figure. With a `temperament` in the class,
    the forgetful listener joins in, to show what the wary one gains by keeping a record.
    """
    usual = ["trusting", "bayes", "wary", "fuzzy", *["forgetful"] * (temperament is not None)]
    names = parse_names(listeners or usual)
    children, slip = read_whole("children", children), fraction("slip", slip)
    slips = None if slips is None else parse_fractions(slips, "slips")
    sizes = None if sizes is None else parse_numbers(sizes, "sizes")
    points = [(children, slip)]
    points += [(children, one) for one in (SLIPS * (out is not None) if slips is None else slips)]
    if sizes is None:
        sizes = [n for n in SIZES * (out is not None) if temperament is None or n > children]
    points += [(size, slip) for size in sizes]
    cells = [
        Settings.of(children=size, slip=rate, listener=name, temperament=temperament)
        for size, rate in dict.fromkeys(points)
        for name in names
    ]
    games = read_whole("games", games)
    deals, where = [Deals.of(cell.puzzle, games) for cell in cells], Workers(workers, scheduler)
    details = {"games": games, "classes": [fingerprint(cell) for cell in cells]}
    request = Request("trust", details, seed, set().union(*map(own_code, cells)))
    with workspace(request, Output.of(out, format, force, resume)) as space:
        table = space.stored
        if table is None:
            runs = [_Run(*run, space.seed) for run in zip(cells, deals, strict=True)]
            rows = run_all(space, _run, runs, where, progress, may_fail=False)

            import pandas as pd

            table = pd.DataFrame(rows)
        table.attrs = {
            "seed": space.seed,
            "children": children,
            "slip": slip,
            "games": games,
        }
        space.publish(table)
    return table


def _run(run: _Run) -> Row:
    rates, settings = measure(line_up(run.settings, run.seed), run.deals, slice(1)), run.settings
    row: Row = {
        "children": settings.puzzle.children,
        "slip": settings.slip,
        "listener": settings.listener,
    }
    for name in FINALS:
        low, high = wilson(rates[name], run.deals.count)
        row |= {name: rates[name], f"{name}_low": float(low), f"{name}_high": float(high)}
    return row | {"textbook": rates["textbook"]}
