"""One run of each of the four studies that `scale` sets against class size."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from environment.lineup import line_up
from environment.practice import practised_until_verified
from environment.settings import Settings
from learners.course import Course, child_keys
from learners.mappings import CountMapping
from learners.networks import Networks
from learners.proof import reach_of
from learners.teachers.play import PlayTeacher
from learners.teachers.random import RandomTeacher
from learners.teachers.tutor import NotVerified, Tutor
from learners.trained import TrainedClass
from learners.training import enrol
from learners.transfer import as_counting
from learners.verification import verify
from logic.answers import Array
from logic.errors import BadInput
from logic.puzzle import MAX_CHILDREN
from muddylab.experiments.games import Deals, game_rates, measure
from muddylab.experiments.runs import Row

HOME = 5
"""The size of the class in which the children of the transfer study are taught."""
_WHOLE_CLASS_UP_TO = 12
"""The largest class that is taught through its own games, which cannot be done for a sample."""


class Arm(NamedTuple):
    """One line of one study. A `learner` of None stands for the default networks."""

    study: str
    mapping: str
    teacher: str
    learner: Any = None

    def settings(self, children: int, **more: Any) -> Settings:
        return Settings.of(
            children=children,
            mapping=self.mapping,
            teacher=self.teacher,
            learner=self.learner,
            **more,
        )


class Run(NamedTuple):
    """`unreliable` holds the settings that act in the games. `call` is new for each experiment."""

    arm: Arm
    children: int
    replicate: int
    seed: int
    budget: int
    cap: int
    sample: int
    games: int
    unreliable: dict[str, Any]
    call: str


def run_study(run: Run) -> Row:
    """What the run measured, or a `note` on why it could not."""
    try:
        return _STUDIES[run.arm.study](run)
    except BadInput as refusal:
        return {"note": f"not possible: {refusal}"}
    except NotVerified:
        return {"note": "not reached", "verified": 0.0, "sampled": 1}


def _lessons(run: Run) -> Row:
    """The lessons that verify each sampled child. The mean is given only if all get there."""
    settings = run.arm.settings(run.children)
    puzzle, mapping, teacher = settings.puzzle, settings.chosen_mapping, settings.chosen_teacher
    mapping.check_listed(puzzle)

    def course_for(keys: Array) -> Course:
        return enrol(puzzle, mapping, keys, learner=settings.learner)

    keys = _sampled_keys(run)
    if isinstance(teacher, PlayTeacher) or teacher.between_games:
        if run.children > _WHOLE_CLASS_UP_TO:
            return {"note": f"not tried past {_WHOLE_CLASS_UP_TO} children."}
        trained = _taught(settings, run.seed)
        needed = np.where(trained.verified_children, trained.lessons, np.nan)
    elif type(teacher) is RandomTeacher:
        needed = _randomly_taught(course_for(keys), run.cap)
    else:
        teach = Tutor(most_lessons=run.cap).teach if type(teacher) is Tutor else teacher.teach
        needed = np.array([_lessons_given(teach, course_for(key)) for key in keys[:, None]])
    reached = needed <= run.cap
    row: Row = {"verified": float(reached.mean()), "sampled": len(needed)}
    if not reached.all():
        return row | {"note": "not reached"}
    return row | {"lessons_given": float(needed.mean())}


def _sampled_keys(run: Run) -> Array:
    return child_keys(run.seed, np.arange(min(run.sample, run.children)))


def _taught(settings: Settings, seed: int) -> TrainedClass:
    lineup = line_up(settings, seed)
    trained = (practised_until_verified(lineup) if lineup.practises else lineup).trained
    assert trained is not None
    return trained


def _lessons_given(teach: Callable[[Course], Array], course: Course) -> float:
    try:
        lessons = float(teach(course)[0])
    except NotVerified:
        return np.nan
    return lessons if verify(course)[0] else np.nan


def _randomly_taught(untaught: Course, cap: int) -> Array:
    """The first count, on a ladder that rises by a fifth at each rung, that verifies each child."""
    keys = untaught.keys
    needed = np.full(len(keys), np.nan)
    for lessons in np.unique(np.minimum(1.2 ** np.arange(65), cap).round().astype(int)):
        if len(left := np.flatnonzero(np.isnan(needed))):
            # `take` copies, so every try starts from the same untaught learners.
            course = replace(untaught, learners=untaught.learners.take(left), keys=keys[left])
            RandomTeacher(lessons).teach(course)
            needed[left[verify(course)]] = lessons
    return needed


def _class_at_play(run: Run) -> Row:
    lessons = run.budget if run.arm.teacher == "random" else None
    lineup = line_up(run.arm.settings(run.children, lessons=lessons, **run.unreliable), run.seed)
    row = measure(lineup, Deals.of(lineup.puzzle, run.games))
    assert lineup.trained is not None
    verified = float(np.mean(lineup.trained.verified_children))
    return row | {"verified": verified, "sampled": run.children}


def _transfer(run: Run) -> Row:
    """Copies of the children who were taught at home fill the class."""
    home, reach = _taught_at_home(run.arm, run.seed, run.call)
    settings = Settings.of(children=run.children, trained=home, **run.unreliable)
    rates, _ = game_rates(line_up(settings, run.seed), Deals.of(settings.puzzle, run.games))
    mapping, learners = home.mapping, home.learners
    if run.children != HOME:
        mapping, learners = as_counting(mapping, learners)
    # Each child is verified once, and not in every seat that its copies take.
    syllabi, keys = [mapping.syllabi(settings.puzzle)[0]] * HOME, np.arange(HOME)
    verified = verify(Course(mapping.pupils(learners), keys, lambda: syllabi))
    return {"verified": float(verified.mean()), "sampled": HOME} | reach | rates


@lru_cache(maxsize=256)
def _taught_at_home(arm: Arm, seed: int, call: str) -> tuple[TrainedClass, Row]:
    """Every size needs the same class. No other `call` gets it: a user's code may have changed."""
    home = _taught(arm.settings(HOME), seed)
    return home, _reach(home)


def _reach(home: TrainedClass) -> Row:
    """The share of the children proved right in every class, and the median largest class."""
    try:
        mapping, networks = as_counting(home.mapping, home.learners)
    except BadInput:
        return {}
    if type(mapping) is not CountMapping or not isinstance(networks, Networks):
        return {}
    reaches = [reach_of(networks.take(child)) for child in np.arange(HOME)[:, None]]
    largest = [MAX_CHILDREN if r.largest is None else min(r.largest, MAX_CHILDREN) for r in reaches]
    proved = float(np.mean([reach.proved for reach in reaches]))
    return {"proved": proved, "largest_class": float(np.median(largest))}


_STUDIES = {
    "lessons": _lessons,
    "budget": _class_at_play,
    "rounds": _class_at_play,
    "transfer": _transfer,
}
