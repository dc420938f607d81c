"""Checking learners against every situation, and scoring them where they fail."""

from typing import NamedTuple

import numpy as np

from learners.course import Course
from learners.lessons import SCORED, Situations
from learners.population import Population
from logic.answers import WORDS, Array

_FIRST_STAGE = 16


def first_mistakes(
    learners: Population, who: Array, situations: Situations, margin: float
) -> Array:
    """(learners, 3) rows that each gets wrong, at most one for each answer; -1 where none.

    The list is tried in stages that double in length, and a learner stops at its first stage with
    a mistake. So the simplest mistakes come first, and only a perfect learner is tried on all.
    """
    mistakes = np.full((len(who), 3), -1)
    perfect, start, stop = np.arange(len(who)), 0, _FIRST_STAGE
    while len(perfect) and start < len(situations.inputs):
        worst = learners.worst_misses(who[perfect], situations.take(slice(start, stop)), margin)
        mistakes[perfect] = np.where(worst < 0, -1, worst + start)
        perfect, start, stop = perfect[(worst < 0).all(axis=1)], stop, 2 * stop
    return mistakes


def verify(course: Course) -> Array:
    """Whether each learner is right on every situation. False where they cannot be listed."""
    verified = np.ones(len(course.keys), bool)
    for syllabus, who in course.by_syllabus():
        if syllabus.listed is None:
            verified[who] = False
        else:
            verified[who] = (first_mistakes(course.learners, who, syllabus.listed, 0.0) < 0).all(1)
    return verified


def wrong_answers(learners: Population, who: Array, situations: Situations) -> Array:
    """(learners, situations): whether each learner answers each situation wrongly."""
    inputs, answers = situations
    wrong = np.empty((len(who), len(inputs)), bool)
    step = max(1, 2**21 // inputs.size)
    for start in range(0, len(who), step):
        some = who[start : start + step]
        outputs = learners.predict(some.repeat(len(inputs)), np.tile(inputs, (len(some), 1)))
        said = learners.thresholds.read(outputs).reshape(len(some), *answers.shape)
        wrong[start : start + step] = (said != answers).any(axis=2)
    return wrong


class Errors(NamedTuple):
    """The share of situations answered wrongly: of all, and of those that call for each answer."""

    error: float
    by_answer: dict[str, float | None]


def score(course: Course, most_learners: int = 20) -> Errors:
    """The mean errors of the first learners, on every situation or else on a fixed sample."""
    wrong, share = np.zeros(3), np.zeros(3)
    for syllabus, who in course.by_syllabus(np.arange(min(len(course.keys), most_learners))):
        situations = syllabus.test_paper
        for answer in range(3):
            rows = np.flatnonzero(situations.answers[:, 0] == answer)
            if len(rows):
                weight = len(who) * len(rows) / len(situations.inputs)
                if len(rows) > SCORED:
                    rows = np.random.default_rng(0).choice(rows, SCORED, replace=False)
                share[answer] += weight
                wrong[answer] += (
                    weight * wrong_answers(course.learners, who, situations.take(rows)).mean()
                )
    by_answer = {
        word: float(w / s) if s else None for word, w, s in zip(WORDS, wrong, share, strict=True)
    }
    return Errors(float(wrong.sum() / share.sum()), by_answer)
