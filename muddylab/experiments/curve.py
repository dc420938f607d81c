"""The paper's Figure 3: error against the number of random lessons."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from environment.lineup import seat
from environment.settings import Settings
from learners.course import Course, child_keys
from learners.lessons import Syllabus
from learners.mappings import Mapping
from learners.population import Population
from learners.progress import Progress, quietly
from learners.teachers.random import MAX_LESSONS, RandomTeacher, lesson_keys
from learners.training import enrol
from logic import chance
from logic.answers import PAPER, WORDS, Array, Batch, Thresholds
from logic.driver import games_per_pass, play_games
from logic.errors import BadInput, whole
from logic.exact import reasoner
from logic.judge import judge
from logic.mind import Mind
from logic.puzzle import MAX_LISTED
from logic.view import View
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.intervals import rate_interval, student_from_sums
from muddylab.experiments.output import Output
from muddylab.experiments.own_networks import refuse_other_minds
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, Work, complete
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

GAMES = 32
"""Each class plays every deal if there are no more than this, and otherwise this many."""

_NUMBERS_AT_ONCE = 2**22
_KINDS = (*WORDS, "unseen")
_SUMS = (
    *("wrong", "wrong_squared", "solved", "games"),
    *(f"{what}_{kind}" for kind in _KINDS for what in ("tried", "wrong")),
)


class _Design(NamedTuple):
    """The work is a list of classes: for each number of lessons, enough to seat `runs` children."""

    settings: Settings
    counts: Array
    runs: int
    tests: int
    seed: int

    @property
    def classes(self) -> int:
        """How many classes are trained for each number of lessons."""
        return -(-self.runs // self.settings.puzzle.children)


def curve(
    children: int | None = None,
    *,
    lessons: int = 150,
    points: int = 150,
    runs: int = 100,
    tests: int = 50,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    progress: Progress = quietly,
    **settings: Any,
) -> pd.DataFrame:
    """Train `runs` children on 1 to `lessons` random situations, and test each on `tests` more.

    One row for each of up to `points` numbers of lessons: `error` with its 95% band, the error for
    each correct answer, `error_unseen` on situations that were not among the lessons, and the
    share of games `solved` by classes made of those children.

    Args:
        children: the size of the class; 5 by default.
        lessons: the most lessons that a child is given.
        points: how many numbers of lessons to try, evenly spaced from 1 to `lessons`.
        runs: how many children are trained for each of those numbers.
        tests: how many random situations each is tested on.
        settings: as for `train`, but with no other mind, teacher or listener.

    The other arguments are as for `sweep`.

    >>> curve(lessons=100, points=2, runs=10, seed=1)["lessons"].tolist()
    [1, 100]
    """
    refuse_other_minds(settings, "the curve is that of random lessons")
    if settings.get("child_class") is not None:
        raise BadInput("child_class does not apply to the curve. Sweep it against lessons instead.")
    lessons, points = whole("lessons", lessons, 1, MAX_LESSONS), whole("points", points, 2, 10_000)
    runs, tests = whole("runs", runs, 1, 10_000), whole("tests", tests, 1, 10_000)
    chosen = Settings.of(children=children, lessons=lessons, **settings)
    puzzle, mapping = chosen.puzzle, chosen.chosen_mapping
    counts = np.unique(np.linspace(1, lessons, points).round().astype(int))
    about = {"children": puzzle.children, "mapping": mapping.name, "runs": runs, "tests": tests}
    details = fingerprint(chosen) | about | {"points": points}
    sums = np.zeros((len(counts), len(_SUMS)), np.int64)

    def take(span: range, part: bytes) -> None:
        first, more = json.loads(part)
        sums[first : first + len(more)] += more

    request = Request("curve", details, seed, own_code(chosen))
    with workspace(request, Output.of(out, format, force, resume)) as space:
        design = _Design(chosen, counts, runs, tests, space.seed)
        step = max(1, _learners_at_once(design) // puzzle.children)
        work = Work(len(counts) * design.classes, step, lambda span: partial(_part, design, span))
        complete(work, space, Workers(1), progress, take)
        table = pd.DataFrame([_row(design, *point) for point in zip(counts, sums, strict=True)])
        as_in_the_paper = puzzle.classic and (puzzle.children, mapping.name) == (5, "paper")
        table.attrs = about | {"seed": space.seed, "paper": as_in_the_paper}
        space.publish(table)
    return table


def _learners_at_once(design: _Design) -> int:
    width = design.settings.chosen_mapping.width(design.settings.puzzle)
    return max(1, _NUMBERS_AT_ONCE // ((int(design.counts[-1]) + design.tests) * width))


def _row(design: _Design, lessons: int, values: Array) -> Row:
    sums, runs, tests = dict(zip(_SUMS, values.tolist(), strict=True)), design.runs, design.tests
    error = sums["wrong"] / (runs * tests)
    low, high = student_from_sums(sums["wrong"], sums["wrong_squared"], runs)
    low, high = rate_interval((low / tests, high / tests), error, runs * tests)
    row = {"lessons": lessons, "error": error, "error_low": low, "error_high": high}
    for kind in _KINDS:
        tried = sums[f"tried_{kind}"]
        row[f"error_{kind}"] = sums[f"wrong_{kind}"] / tried if tried else np.nan
    return row | {"solved": sums["solved"] / sums["games"]}


def _part(design: _Design, span: range) -> bytes:
    """Train and test some classes. A run keeps its start and its earlier lessons at every point."""
    settings, size = design.settings, design.settings.puzzle.children
    point, run = np.divmod(np.arange(span.start * size, span.stop * size), design.classes * size)
    keys, lessons = child_keys(design.seed, run), design.counts[point]
    course = enrol(
        settings.puzzle,
        settings.chosen_mapping,
        keys,
        settings.hidden,
        settings.learner,
        thresholds=settings.thresholds,
    )
    RandomTeacher(lessons).teach(course)
    each = {name: np.zeros(len(keys), np.int64) for name in _SUMS}
    tested, at_once = np.flatnonzero(run < design.runs), _learners_at_once(design)
    for start in range(0, len(tested), at_once):
        for syllabus, who in course.by_syllabus(tested[start : start + at_once]):
            for name, values in _test(course, syllabus, who, lessons[who], design.tests).items():
                each[name][who] = values
    solved = _solved(settings, course, design.seed, span.start)
    each["solved"][::size], each["games"][::size] = solved.sum(axis=1), solved.shape[1]
    sums = pd.DataFrame(each).groupby(point).sum()
    return json.dumps([int(point[0]), sums.to_numpy().tolist()]).encode()


def _test(
    course: Course, syllabus: Syllabus, who: Array, lessons: Array, tests: int
) -> dict[str, Array]:
    """For each learner, how many situations of each kind it met, and how many it missed."""
    draws = chance.key(course.keys[who, None], "test", lessons[:, None], np.arange(tests)).ravel()
    inputs, correct = syllabus.sample(draws)
    said = course.learners.thresholds.read(course.learners.predict(who.repeat(tests), inputs))
    answers, wrong = correct[:, 0], said[:, 0] != correct[:, 0]
    owner, taught = lesson_keys(course.keys[who], lessons)
    known = pd.Index(chance.key(who[owner], syllabus.names(taught)))
    tried = pd.Index(chance.key(who.repeat(tests), syllabus.names(draws)))
    kinds = {word: answers == code for code, word in enumerate(WORDS)}
    marks = {"wrong": wrong}
    for kind, among in (kinds | {"unseen": ~tried.isin(known)}).items():
        marks |= {f"tried_{kind}": among, f"wrong_{kind}": among & wrong}
    counts = {name: marked.reshape(-1, tests).sum(axis=1) for name, marked in marks.items()}
    return counts | {"wrong_squared": counts["wrong"] ** 2}


class _Seated(NamedTuple):
    learner: Array
    memory: Any


@dataclass(frozen=True, eq=False)
class _Classes(Mind):
    """Lets many classes play in one pass: in game g, seat s is learner `first[g] + s`."""

    mapping: Mapping
    learners: Population
    first: Array
    thresholds: Thresholds = PAPER

    def start(self, view: View) -> _Seated:
        return _Seated(self.first[:, None] + view.seat, self.mapping.start(view))

    def remember(self, view: View, memory: _Seated) -> _Seated:
        return _Seated(memory.learner, self.mapping.remember(view, memory.memory))

    def output(self, view: View, memory: _Seated) -> Batch:
        inputs = self.mapping.inputs(view, memory.memory)
        outputs = self.learners.predict(
            memory.learner.ravel(), inputs.reshape(-1, inputs.shape[-1])
        )
        return outputs.reshape(memory.learner.shape)


def _solved(settings: Settings, course: Course, seed: int, first_class: int) -> Array:
    """(classes, deals): whether each class of consecutive learners solves each deal."""
    puzzle = settings.puzzle
    few = puzzle.children <= MAX_LISTED and puzzle.count_deals() <= GAMES
    deals = puzzle.every_deal() if few else puzzle.deal(seed, np.arange(GAMES) + 1)
    total, solved = len(course.keys) // puzzle.children * len(deals), []
    for start in range(0, total, games_per_pass(puzzle)):
        games = np.arange(start, min(total, start + games_per_pass(puzzle)))
        first = games // len(deals) * puzzle.children
        mind = _Classes(settings.chosen_mapping.ledger, course.learners, first, settings.thresholds)
        minds, worlds = seat(settings, mind, seed), deals[games % len(deals)]
        numbers = first_class * len(deals) + games + 1
        played = play_games(puzzle, minds, worlds, seed, numbers, channel=settings.channel)
        solved.append(judge(puzzle, played, reasoner(puzzle).textbook(worlds), worlds).solved)
    return np.concatenate(solved).reshape(-1, len(deals))
