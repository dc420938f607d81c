"""The agent-count experiment: what changes as the class grows."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from environment.lineup import Lineup, line_up, seat
from environment.settings import Settings
from learners.course import Course
from learners.mappings import CountMapping
from learners.network_mind import NetworkMind
from learners.networks import Networks
from learners.progress import Progress, quietly
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.teachers.tutor import NotVerified, Tutor
from learners.training import child_keys, enrol, train_class
from learners.verification import first_mistakes, verify, wrong_answers
from logic.answers import Array
from logic.chance import derive_seed
from logic.errors import BadInput, whole
from logic.muddy import MuddyChildren
from logic.numbering import Numbers, parse_numbers
from logic.puzzle import MAX_CHILDREN
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import Deals, game_rates, measure
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd

SIZES = (3, 5, 10, 16, 30, 100, 300, 1000)
HOME = 5
"""The size of the class in which the children of the transfer study are tutored."""
_PLAY_UP_TO = 12


class _Limits(NamedTuple):
    budget: int
    cap: int
    sample: int
    games: int
    unreliable: dict[str, Any]


class _Run(NamedTuple):
    study: str
    children: int
    mapping: str
    teacher: str
    replicate: int
    seed: int
    limits: _Limits

    def settings(self, **more: Any) -> Settings:
        given = {"children": self.children, "mapping": self.mapping, "teacher": self.teacher}
        return Settings.of(**given | more)


def scale(
    children: Numbers = SIZES,
    *,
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
    transfer: how `count` children tutored among 5 fare in this class.

    `temperament` and `slip` apply to the games.
    """
    sizes = sorted(
        {whole("children", n, 1, MAX_CHILDREN) for n in parse_numbers(children, "children")}
    )
    limits = _Limits(
        whole("budget", budget, 1, MAX_LESSONS),
        whole("cap", cap, 1, MAX_LESSONS),
        whole("sample", sample, 1, MAX_CHILDREN),
        whole("games", games, 1, 10**6),
        {"temperament": temperament, "slip": slip},
    )
    replicates = whole("replicates", replicates, 1, 1000)
    checked = [Settings.of(children=size, **limits.unreliable) for size in sizes]
    where = Workers(workers, scheduler)
    details = limits._asdict() | {"children": sizes, "replicates": replicates, "unreliable": "{}"}
    if any(settings.temperaments for settings in checked):
        details["unreliable"] = [fingerprint(settings) for settings in checked]
    request = Request("scale", details, seed, set().union(*map(own_code, checked)))
    with workspace(request, Output.of(out, format, force, resume)) as space:
        runs = [
            _Run(
                study,
                size,
                mapping,
                teacher,
                replicate + 1,
                derive_seed(space.seed, replicate),
                limits,
            )
            for size in reversed(sizes)  # The slowest first, so that the workers end together.
            for study, mapping, teacher in _ARMS
            for replicate in range(replicates)
        ]
        table = space.stored
        if table is None:
            rows = run_all(space, _run, runs, where, progress)

            from muddylab.experiments.summary import tidy

            table = tidy([dict(zip(_Run._fields[:-1], run, strict=False)) for run in runs], rows)
            table = table.sort_values(["study", "children"], kind="stable", ignore_index=True)
        table.attrs = {"seed": space.seed} | dict(zip(_Limits._fields[:4], limits, strict=False))
        space.publish(table)
    return table


def _run(run: _Run) -> Row:
    try:
        return _STUDIES[run.study](run)
    except BadInput as refusal:
        return {"note": f"not possible: {refusal}"}


def _lessons(run: _Run) -> Row:
    """The lessons that verify each sampled child. The mean is given only if all get there."""
    settings, (_, cap, sample, _, _) = run.settings(), run.limits
    puzzle, mapping = settings.puzzle, settings.chosen_mapping
    mapping.check_listed(puzzle)
    if run.teacher == "play":
        if run.children > _PLAY_UP_TO:
            return {"note": f"not tried past {_PLAY_UP_TO} children"}
        trained = train_class(puzzle, mapping, settings.chosen_teacher, run.seed)
        needed = np.where(trained.verified_children, 0, np.nan)
    else:
        keys = child_keys(run.seed, np.arange(min(sample, run.children)))
        search = _tutored if run.teacher == "tutor" else _randomly_taught
        needed = search(lambda some: enrol(puzzle, mapping, some), keys, cap)
    row: Row = {"verified": float(np.isfinite(needed).mean()), "sampled": len(needed)}
    if row["verified"] < 1:
        return row | {"note": "not reached"}
    return row | {"lessons_given": float(needed.mean())}


def _tutored(course_for: Callable[[Array], Course], keys: Array, cap: int) -> Array:
    def lessons(key: Array) -> float:
        try:
            return float(Tutor(most_lessons=cap).teach(course_for(key))[0])
        except NotVerified:
            return np.nan

    return np.array([lessons(key) for key in keys[:, None]])


def _randomly_taught(course_for: Callable[[Array], Course], keys: Array, cap: int) -> Array:
    """The first count, on a ladder that rises by a fifth at each rung, that verifies each child."""
    needed = np.full(len(keys), np.nan)
    for lessons in np.unique(np.minimum(1.2 ** np.arange(65), cap).round().astype(int)):
        if len(left := np.flatnonzero(np.isnan(needed))):
            course = course_for(keys[left])
            RandomTeacher(lessons).teach(course)
            needed[left[verify(course)]] = lessons
    return needed


def _class_at_play(run: _Run) -> Row:
    lessons = run.limits.budget if run.teacher == "random" else None
    lineup = line_up(run.settings(lessons=lessons, **run.limits.unreliable), run.seed)
    row = measure(lineup, Deals.of(lineup.puzzle, run.limits.games))
    assert lineup.trained is not None
    return row | {
        "verified": float(np.mean(lineup.trained.verified_children)),
        "sampled": run.children,
    }


def _transfer(run: _Run) -> Row:
    """Copies of the five children fill the class. `largest_class` is their median reach."""
    mapping, settings = CountMapping(), run.settings(**run.limits.unreliable)
    home = train_class(MuddyChildren(HOME), mapping, Tutor(), run.seed).learners
    assert isinstance(home, Networks)
    copies = Networks.of([home.layers(place % HOME) for place in range(run.children)])
    minds = seat(settings, NetworkMind(mapping, copies), run.seed)
    reach = np.array([_largest_class(home, child) for child in range(HOME)])
    row = {"verified": float((reach >= run.children).mean()), "sampled": HOME}
    rates, _ = game_rates(
        Lineup(settings, run.seed, minds, None), Deals.of(settings.puzzle, run.limits.games)
    )
    return row | {"largest_class": float(np.median(reach))} | rates


def _largest_class(learners: Networks, child: int) -> int:
    """A child is verified in a class of n if it never errs while seeing fewer than n muddy."""
    who = np.array([child])
    for size in (30, 300, MAX_CHILDREN):
        situations = CountMapping().syllabi(MuddyChildren(size))[0].everything()
        if (last := first_mistakes(learners, who, situations, 0.0).max()) >= 0:
            early = situations.take(slice(last + 1))
            return int(early.inputs[wrong_answers(learners, who, early)[0].argmax(), 0])
    return MAX_CHILDREN


_STUDIES = {
    "lessons": _lessons,
    "budget": _class_at_play,
    "rounds": _class_at_play,
    "transfer": _transfer,
}
_ARMS = [
    ("rounds", "count", "tutor"),
    *(
        ("lessons", mapping, teacher)
        for mapping in ("paper", "count")
        for teacher in ("tutor", "random")
    ),
    ("lessons", "count", "play"),
    ("budget", "paper", "random"),
    ("budget", "count", "random"),
    ("transfer", "count", "tutor"),
]
