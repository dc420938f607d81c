"""The paper's Figure 3: error against the number of random lessons."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from environment.lineup import seat
from environment.settings import Settings, refuse_other_minds
from learners.course import Course
from learners.mappings import Mapping
from learners.population import Population
from learners.progress import Progress, quietly
from learners.teachers.random import RandomTeacher, lesson_keys
from learners.training import child_keys, enrol
from logic import chance
from logic.answers import WORDS, Array, Batch, read
from logic.driver import games_per_pass, play_games
from logic.errors import whole
from logic.exact import reasoner
from logic.judge import judge
from logic.mind import Mind
from logic.view import View
from muddylab.experiments.intervals import rate_interval
from muddylab.experiments.results import provenance, reserve_files, write_files

GAMES = 32
"""Each class plays every deal if there are no more than this, and otherwise this many."""


def curve(
    children: int | None = None,
    *,
    lessons: int = 150,
    points: int = 150,
    runs: int = 100,
    tests: int = 50,
    seed: int | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = quietly,
    **settings: Any,
) -> pd.DataFrame:
    """Train `runs` children on 1 to `lessons` random situations, and test each on `tests` more.

    One row for each of up to `points` numbers of lessons: `error` with its 95% band, the error for
    each correct answer, `error_unseen` on situations that were not among the lessons, and the
    share of games `solved` by classes made of those children.
    """
    refuse_other_minds(settings, "the curve is that of random lessons")
    chosen = Settings.of(children=children, lessons=lessons, **settings)
    whole("runs", runs, 1, 10_000)
    whole("tests", tests, 1, 10_000)
    seed = chance.settle_seed(seed)
    reserve_files(out, ["curve.csv", "curve.png"], force)

    counts = np.unique(
        np.linspace(1, lessons, whole("points", points, 2, 10_000)).round().astype(int)
    )
    size = chosen.puzzle.children
    trained = -(-runs // size) * size  # Whole classes.
    cost = trained * (lessons + tests) * chosen.chosen_mapping.width(chosen.puzzle)
    parts = []
    for some in np.array_split(counts, min(len(counts), 1 + len(counts) * cost // 2**22)):
        parts.append(_points(chosen, some, runs, trained, tests, seed))
        progress(sum(map(len, parts)), len(counts))
    table = pd.concat(parts, ignore_index=True)
    mapping = chosen.chosen_mapping.name
    about = {"children": size, "mapping": mapping, "runs": runs, "tests": tests}
    table.attrs = about | {
        "seed": seed,
        "paper": chosen.puzzle.classic and (size, mapping) == (5, "paper"),
    }
    if out is not None:
        from muddylab.plots.curve import draw_curve

        request = provenance("curve", seed, chosen.given | about)
        write_files(out, {"curve.csv": table, "curve.png": draw_curve(table), "run.json": request})
    return table


def _points(
    settings: Settings, counts: Array, runs: int, trained: int, tests: int, seed: int
) -> pd.DataFrame:
    """The rows for some lesson counts. A run keeps its start and its earlier lessons throughout."""
    keys = np.tile(child_keys(seed, np.arange(trained)), len(counts))
    course = enrol(
        settings.puzzle, settings.chosen_mapping, keys, settings.hidden, settings.learner
    )
    lessons = counts.repeat(trained)
    RandomTeacher(lessons).teach(course)
    results = _test(course, lessons, tests)
    answers, wrong, unseen = (
        part.reshape(len(counts), trained, tests)[:, :runs] for part in results
    )

    def error_among(chosen: Array) -> Array:
        tried = chosen.sum(axis=(1, 2))
        return np.where(tried > 0, (wrong & chosen).sum(axis=(1, 2)) / tried.clip(1), np.nan)

    low, high = rate_interval(wrong.mean(axis=2), runs * tests)
    return pd.DataFrame(
        {"lessons": counts, "error": wrong.mean(axis=(1, 2)), "error_low": low, "error_high": high}
        | {f"error_{word}": error_among(answers == code) for code, word in enumerate(WORDS)}
        | {"error_unseen": error_among(unseen)}
        | {"solved": _solved(settings, course, seed).reshape(len(counts), -1).mean(axis=1)}
    )


def _test(course: Course, lessons: Array, tests: int) -> tuple[Array, Array, Array]:
    """(learners, tests): the correct answer, whether it was missed, and whether it was new."""
    answers = np.empty((len(lessons), tests), np.int8)
    wrong, unseen = np.empty((2, len(lessons), tests), bool)
    for syllabus, who in course.by_syllabus():
        draws = chance.key(course.keys[who, None], "test", lessons[who, None], np.arange(tests))
        inputs, correct = syllabus.sample(draws.ravel())
        said = read(course.learners.predict(who.repeat(tests), inputs))
        answers[who], wrong[who] = correct.reshape(-1, tests), (said != correct).reshape(-1, tests)
        owner, taught = lesson_keys(course.keys[who], lessons[who])
        known = pd.Index(chance.key(who[owner], syllabus.names(taught)))
        tried = pd.Index(chance.key(who.repeat(tests), syllabus.names(draws.ravel())))
        unseen[who] = ~tried.isin(known).reshape(-1, tests)
    return answers, wrong, unseen


class _Seated(NamedTuple):
    learner: Array
    memory: Any


@dataclass(frozen=True, eq=False)
class _Classes(Mind):
    """Lets many classes play in one pass: in game g, seat s is learner `first[g] + s`."""

    mapping: Mapping
    learners: Population
    first: Array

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


def _solved(settings: Settings, course: Course, seed: int) -> Array:
    """(classes, deals): whether each class of consecutive learners solves each deal."""
    puzzle = settings.puzzle
    few = 2**puzzle.children <= GAMES
    deals = puzzle.every_deal() if few else puzzle.deal(seed, np.arange(GAMES) + 1)
    total, solved = len(course.keys) // puzzle.children * len(deals), []
    for start in range(0, total, games_per_pass(puzzle)):
        games = np.arange(start, min(total, start + games_per_pass(puzzle)))
        mind = _Classes(
            settings.chosen_mapping, course.learners, games // len(deals) * puzzle.children
        )
        mud = deals[games % len(deals)]
        played = play_games(puzzle, seat(settings, mind, seed), mud, seed, games + 1)
        solved.append(judge(played, reasoner(puzzle).textbook(mud), mud).solved)
    return np.concatenate(solved).reshape(-1, len(deals))
