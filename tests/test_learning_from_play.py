"""Children who learn with no teacher."""

import sys
from pathlib import Path

import numpy as np
import pytest

from learners.course import Playground, child_keys
from learners.mappings import CountMapping, MemoryMapping
from learners.teachers.play import PlayTeacher
from learners.training import enrol
from learners.verification import verify
from logic.muddy import MuddyChildren
from muddylab import BadInput, emergence, train


@pytest.mark.parametrize("children", [3, 5, 7])
def test_classes_verify_on_nineteen_of_twenty_seeds(children):
    assert sum(train(children, teacher="play", seed=seed).verified for seed in range(20)) >= 19


def test_twelve_children_get_there_too():
    assert train(12, teacher="play", seed=0).verified


@pytest.mark.parametrize("mapping", [CountMapping(), MemoryMapping()])
def test_the_teacher_consults_neither_the_rules_nor_the_exact_reasoner(mapping):
    puzzle, called = MuddyChildren(5), set()
    ground = Playground(puzzle, mapping, lambda mind: [mind] * 5)
    course = enrol(puzzle, mapping, child_keys(0, np.arange(5)), playground=ground)
    sys.setprofile(lambda frame, *_: called.add((frame.f_code.co_filename, frame.f_code.co_name)))
    try:
        PlayTeacher().teach(course)
    finally:
        sys.setprofile(None)
    places = {"/".join(Path(file).parts[-2:]) for file, _ in called}
    assert "logic/driver.py" in places
    assert not [
        place for place in places if place.startswith(("exact/", "logic/rules", "logic/judge"))
    ]
    assert not {"syllabi", "verify"} & {name for _, name in called}
    assert verify(course).all()


def test_the_induction_emerges_a_level_at_a_time(tmp_path):
    table = emergence(6, seed=0, out=tmp_path)
    first = table[table.textbook == 1].groupby("muddy_count").generation.min()
    assert first.is_monotonic_increasing
    assert first[6] >= first[1] + 3
    assert (tmp_path / "emergence.png").exists()


def test_children_learn_among_their_real_classmates():
    assert not train(4, teacher="play", temperament="2=hasty", seed=0).verified


def test_other_puzzles_are_refused():
    with pytest.raises(BadInput, match="only the classic puzzle"):
        train(4, teacher="play", sight="ring")
