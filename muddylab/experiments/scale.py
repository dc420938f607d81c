"""The agent-count experiment: what changes as the class grows."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.settings import Settings
from learners.mappings import MAPPINGS
from learners.progress import Progress, quietly
from learners.teachers import TEACHERS
from learners.teachers.random import MAX_LESSONS
from logic.chance import derive_seed
from logic.errors import BadInput, look_up, whole
from logic.numbering import Numbers, parse_names, parse_numbers
from logic.puzzle import MAX_CHILDREN
from muddylab.experiments.fingerprint import LISTED_TWICE, fingerprint, label, own_code
from muddylab.experiments.output import Output
from muddylab.experiments.plan import MAX_RUNS
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.scale_studies import HOME, Arm, Run, run_study
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd

SIZES = (3, 5, 10, 16, 30, 100, 300, 1000)

Names = str | Iterable[str]


def scale(
    children: Numbers = SIZES,
    *,
    teachers: Names | None = None,
    mappings: Names | None = None,
    learners: Any = None,
    budget: int = 40,
    cap: int = 5000,
    sample: int = 5,
    games: int = 100,
    replicates: int = 10,
    temperament: Any = None,
    slip: float | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """Four studies against class size, one row a run, told apart by the `study` column.

    lessons: how many verify a child, on `sample` children a run, searching up to `cap`.
    budget: error and games solved after `budget` random lessons.
    rounds: how long a tutored class's games take.
    transfer: how children taught among 5 fare in this class.

    Args:
        children: the class sizes.
        teachers: the names of those to compare in the lessons and transfer studies.
        mappings: the names of those to compare in every study but rounds.
        learners: likewise a list of scikit-learn regressors or their names, in which "default"
            stands for the usual networks.
        games: how many each class plays.
        temperament, slip: these apply to the games.

    The other arguments are as for `sweep`.

    >>> runs = scale([30], teachers="occam", mappings="count", replicates=1, seed=1, workers=1)
    >>> runs.query("study == 'transfer'")[["proved", "solved"]].to_numpy().tolist()
    [[1.0, 1.0]]
    """
    listed = parse_numbers(children, "children")
    sizes = sorted({whole("children", size, 1, MAX_CHILDREN) for size in listed})
    arms = _arms(teachers, mappings, learners)
    limits = {
        "budget": whole("budget", budget, 1, MAX_LESSONS),
        "cap": whole("cap", cap, 1, MAX_LESSONS),
        "sample": whole("sample", sample, 1, MAX_CHILDREN),
        "games": whole("games", games, 1, 10**6),
    }
    replicates = whole("replicates", replicates, 1, 1000)
    whole("The number of runs", len(sizes) * len(arms) * replicates, 1, MAX_RUNS)
    unreliable = {"temperament": temperament, "slip": slip}
    classes = [Settings.of(children=size, **unreliable) for size in sizes]
    where, call = Workers(workers, scheduler), secrets.token_hex()

    taught = _possible_at_home(arms)
    details: dict[str, Any] = limits | {"children": sizes, "replicates": replicates}
    details["unreliable"] = "{}"
    if any(settings.temperaments for settings in classes):
        details["unreliable"] = [*map(fingerprint, classes)]
    details["defaults"] = {"parts": [*map(fingerprint, taught)]}
    if not (teachers is None and mappings is None and learners is None):
        details["compared"] = [*map(_labels, arms)]
    request = Request("scale", details, seed, set().union(*map(own_code, classes + taught)))
    with workspace(request, Output.of(out, format, force, resume)) as space:
        table = space.stored
        if table is None:
            runs = [
                Run(
                    arm,
                    size,
                    replicate + 1,
                    derive_seed(space.seed, replicate),
                    unreliable=unreliable,
                    call=call,
                    **limits,
                )
                # The slowest come first, so that the workers end together.
                for size, arm, replicate in product(reversed(sizes), arms, range(replicates))
            ]
            table = _table(runs, run_all(space, run_study, runs, where, progress))
        table.attrs = {"seed": space.seed} | limits
        space.publish(table)
    return table


def _arms(teachers: Names | None, mappings: Names | None, learners: Any) -> list[Arm]:
    """What to compare. The defaults leave out pairs that are slow and show nothing new."""
    kinds = _learners(learners)
    inputs = _known("mapping", mappings or "paper,count", MAPPINGS)
    lessons = product(inputs, _known("teacher", teachers or "tutor,random", TEACHERS))
    transfer = product(
        inputs if mappings else ["count"], parse_names(teachers or "tutor,random,occam")
    )
    return [
        Arm("rounds", "count", "tutor"),
        *(Arm("lessons", pair[0], pair[1], kind) for pair, kind in product(lessons, kinds)),
        *(Arm("budget", mapping, "random", kind) for mapping, kind in product(inputs, kinds)),
        *(Arm("transfer", pair[0], pair[1], kind) for pair, kind in product(transfer, kinds)),
    ]


def _known(kind: str, given: Names, registry: dict[str, Any]) -> list[str]:
    return [look_up(kind, name, {one: one for one in registry}) for name in parse_names(given)]


def _learners(given: Any) -> list[Any]:
    listed = given if isinstance(given, list | tuple) else [given]
    kinds = [None if str(one).strip().lower() == "default" else one for one in listed]
    for kind in kinds:
        Settings.of(learner=kind)
    if len({label("learner", kind) for kind in kinds}) < len(kinds):
        raise BadInput(f"learners {LISTED_TWICE}")
    return kinds


def _possible_at_home(arms: list[Arm]) -> list[Settings]:
    """The arms' settings, which name all the code that can take part."""
    possible = []
    for arm in arms:
        with suppress(BadInput):  # Its runs will each note why.
            possible.append(arm.settings(HOME))
    return possible


def _labels(arm: Arm) -> Row:
    return arm._asdict() | {"learner": label("learner", arm.learner) or "default"}


def _table(runs: list[Run], rows: list[Row]) -> "pd.DataFrame":
    from muddylab.experiments.summary import tidy  # Workers have no use for pandas.

    labels = [
        {"study": run.arm.study, "children": run.children}
        | _labels(run.arm)
        | {"replicate": run.replicate, "seed": run.seed}
        for run in runs
    ]
    table = tidy(labels, rows)
    if all(run.arm.learner is None for run in runs):
        table = table.drop(columns="learner")
    return table.sort_values(["study", "children"], kind="stable", ignore_index=True)
