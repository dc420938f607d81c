"""What "verified" rests on: the weights as they are, the thresholds in use, and fresh kernels."""

import ast
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from environment.storage import load_class, save_class
from learners.course import Teacher
from learners.lessons import Situations
from learners.mappings import CountMapping
from learners.teachers import PlayTeacher, RandomTeacher, Tutor
from learners.training import train_class
from logic.answers import Thresholds
from logic.errors import BadInput
from logic.muddy import MuddyChildren
from muddylab import train
from tests.conftest import ROOT


def right_by_scikit_learn(trained):
    inputs, answers = trained.mapping.syllabi(trained.puzzle)[0].listed
    low, high = trained.thresholds
    children = range(1, trained.puzzle.children + 1)
    outputs = np.array([trained.learner(child).predict(inputs) for child in children])
    return np.where(outputs <= low, 0, np.where(outputs >= high, 2, 1)) == answers[:, 0]


@pytest.mark.parametrize("teacher", [Tutor(), PlayTeacher()])
@pytest.mark.parametrize("pair", [(0.1, 0.9), (0.45, 0.55), (0.05, 0.6)])
def test_teachers_teach_to_the_thresholds_and_a_saved_class_keeps_them(tmp_path, teacher, pair):
    trained = train_class(
        MuddyChildren(5), CountMapping(), teacher, 0, thresholds=Thresholds(*pair)
    )
    save_class(trained, tmp_path / "class.json")
    loaded = load_class(tmp_path / "class.json")
    assert loaded.mind.thresholds == pair
    assert loaded.verified
    assert right_by_scikit_learn(loaded).all()


def test_other_thresholds_give_another_verdict_on_the_same_weights():
    trained = train_class(MuddyChildren(5), CountMapping(), RandomTeacher(150), 0)
    assert trained.verified
    trained.learners.thresholds = Thresholds(0.25, 0.502)
    right = right_by_scikit_learn(trained)
    assert not trained.verified
    assert trained.verified_children == tuple(right.all(axis=1))
    assert trained.errors.error == pytest.approx(1 - right.mean())


@pytest.mark.parametrize("pair", [(0.6, 0.9), (0.75, 0.25), (0, 1), (0.25, np.nan)])
def test_thresholds_that_would_misread_the_targets_are_refused(pair):
    with pytest.raises(BadInput, match="thresholds must be"):
        train_class(MuddyChildren(3), CountMapping(), Tutor(), 0, thresholds=Thresholds(*pair))


def test_a_teachers_word_is_not_taken():
    class Boastful(Teacher):
        verifies = True

        def teach(self, course):
            return [0] * len(course.keys)

    assert not any(train(3, teacher=Boastful(), seed=0).verified_children)


def test_a_files_word_is_not_taken(tmp_path):
    data = json.loads((ROOT / "tests/data/class-v1.json").read_text())
    assert data["children"][1]["verified"]
    data["children"][1]["coefs"][1] = [[0.0]] * 6
    (tmp_path / "class.json").write_text(json.dumps(data))
    loaded = load_class(tmp_path / "class.json")
    assert [child for child, right in enumerate(loaded.verified_children) if not right] == [1]
    assert "all verified" not in loaded.describe()


def test_a_change_to_a_learner_undoes_its_verification():
    networks, trees = train(3, seed=0), train(3, learner=DecisionTreeRegressor(), seed=0)
    assert networks.verified
    assert trees.verified
    assert networks.errors.error == 0
    networks.learners.second[2] = 0
    trees.learners.each[2].fit(np.zeros((1, 4)), [1])
    assert networks.verified_children == trees.verified_children == (True, True, False)
    assert networks.errors.error > 0


@pytest.mark.parametrize("row", [0, 15, 16, 4095, 4096, 4097, 5000, 8999])
def test_one_mistake_is_found_anywhere_in_a_long_run(row):
    inputs = np.column_stack([np.full(9000, 15.0), np.linspace(1, 10, 9000), np.zeros(9000)])
    inputs[row, 1] = 16
    unknown = Situations(inputs, np.ones((9000, 1), np.int8))
    found = train(16, seed=0).learners.worst_misses(np.arange(16), unknown, 0.0)
    assert found.tolist() == [[-1, row, -1]] * 16


def test_kernels_are_built_from_their_own_folder_alone():
    for source in (ROOT / "learners/kernels").glob("*.py"):
        for node in ast.walk(ast.parse(source.read_text())):
            if isinstance(node, ast.Import):
                assert not {one.name.split(".")[0] for one in node.names} & {"logic", "learners"}
            if isinstance(node, ast.ImportFrom) and node.module.startswith(("logic", "learners")):
                names = [one.name for one in node.names]
                assert node.module.startswith("learners.kernels") or names == ["Array"]


def test_a_cached_kernel_does_not_outlive_an_edit_to_another_file(tmp_path):
    shutil.copy(ROOT / "learners/kernels/running.py", tmp_path)
    (tmp_path / "probe.py").write_text(
        "from constants import VALUE\nfrom running import kernel\n"
        "@kernel\ndef value():\n    return VALUE\n"
        "print(value(), sum(value.stats.cache_hits.values()))\n"
    )

    def run(value):
        (tmp_path / "constants.py").write_text(f"VALUE = {value}\n")
        words, env = [sys.executable, "-B", "probe.py"], os.environ | {"PYTHONPATH": "."}
        return subprocess.check_output(words, cwd=tmp_path, env=env, text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_numba_is_not_imported_until_a_kernel_is_needed():
    probe = (
        "import sys, learners.training, learners.transfer, learners.listeners, environment.storage;"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True) == "False\n"


@pytest.mark.parametrize("settings", [{}, {"mapping": "memory"}, {"sight": "ring"}])
def test_the_tutors_word_agrees_with_a_fresh_examination(settings):
    tutored = train(5, seed=0, **settings)
    assert tutored.verified_children == replace(tutored, _findings={}).verified_children
    untaught = train(5, seed=0, lessons=1, **settings).learners
    untaught.bias[:, 0] = 9.0
    assert not replace(tutored, learners=untaught).verified
    assert tutored.verified
