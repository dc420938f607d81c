"""Kept work is used again only for the experiment that did it, and is never lost unasked."""

import json
import shutil
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from agents.temperaments import Slips
from logic.errors import Failed
from logic.rules import RulesMind
from muddylab import (
    MINDS,
    TEACHERS,
    BadInput,
    Mind,
    batch,
    curve,
    load_results,
    plot,
    run_batch,
    scale,
    sweep,
    train,
    trust,
)
from muddylab.experiments.plan import load_plan
from muddylab.experiments.record import this_machine
from tests.conftest import ROOT

PLAN = {"children": [3, 4], "mind": "rules", "slip": 0.1, "replicates": 2, "games": 40, "seed": 5}
GAMES = {"children": 100, "games": 4000, "mind": "rules", "muddy_count": 2, "workers": 1}


@pytest.fixture(autouse=True)
def in_an_empty_folder_with_blank_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("muddylab.plots.choosing.plot", lambda table, measure=None: "a figure")


@pytest.fixture
def released():
    """What muddylab 0.1.0 wrote, less its figures."""
    shutil.copytree(ROOT / "tests/data/results-0.1.0", ".", dirs_exist_ok=True)


def interrupt(experiment, *arguments, after=1, **options):
    calls = []

    def progress(done, total):
        calls.append(done)
        if len(calls) == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        experiment(*arguments, progress=progress, **options)


def parts_done(experiment, *arguments, **options):
    """The experiment's result, and how many parts it had to work out."""
    calls = []
    result = experiment(*arguments, progress=lambda *done: calls.append(done), **options)
    return result, len(calls)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}


def test_temperaments_that_agree_only_in_the_smallest_class_are_different_experiments():
    small = {"replicates": 1, "cap": 5, "games": 2, "seed": 1, "out": "sc", "workers": 1}
    interrupt(scale, "3,8", temperament="1-3=slips:0.1", **small)
    with pytest.raises(BadInput, match="differs in unreliable"):
        scale("3,8", slip=0.1, **small)


def test_a_changed_file_is_a_different_experiment():
    plan = {"trained": "class.json", "replicates": 1, "games": 5}
    train(3, seed=1, out="class.json")
    sweep(plan, out="out", workers=1)
    assert parts_done(sweep, plan, out="out", workers=1)[1] == 0
    train(3, seed=1, lessons=2, out="class.json", force=True)
    with pytest.raises(BadInput, match="different experiment"):
        sweep(plan, out="out", workers=1)


SAYS = {"number": 0.5}


class ReadsAGlobal(Mind):
    def output(self, view, memory):
        return view.full(SAYS["number"])


@pytest.mark.parametrize("mind", ["mine", "exact", ReadsAGlobal()], ids=str)
def test_work_by_a_users_own_mind_is_used_again_only_when_asked(mind, monkeypatch):
    monkeypatch.setitem(MINDS, mind if isinstance(mind, str) else "unused", ReadsAGlobal)
    plan = PLAN | {"mind": mind, "slip": 0}
    assert set(sweep(plan, out="out", workers=1).unknown) == {1}
    monkeypatch.setitem(SAYS, "number", 1.0)
    with pytest.raises(BadInput, match=r"your own code \(mind\)"):
        sweep(plan, out="out", workers=1)
    assert set(sweep(plan, out="out", workers=1, resume=True).unknown) == {1}
    assert set(sweep(plan, out="out", workers=1, force=True).unknown) == {0}
    assert set(load_results("out").unknown) == {0}


def test_a_users_temperament_or_default_teacher_is_their_own_code_too(monkeypatch):
    class Mine(TEACHERS["tutor"]):
        pass

    monkeypatch.setitem(TEACHERS, "tutor", Mine)
    plan = {"temperament": {"all": lambda mind: Slips(mind, 0.1)}, "replicates": 1, "games": 5}
    sweep(plan, out="out", workers=1)
    with pytest.raises(BadInput, match=r"own code \(teacher, temperament\)"):
        sweep(plan, out="out", workers=1)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data.replace(b"4", b"5")])
@pytest.mark.parametrize("name", ["sweep", "batch"])
def test_a_damaged_part_is_done_again(name, damage):
    def run(**options):
        return sweep(PLAN, workers=1, **options) if name == "sweep" else batch(**GAMES, **options)

    whole, parts = parts_done(run, seed=1)
    interrupt(run, after=2, seed=1, out="out.csv")
    part = next(Path().glob("*/.parts/*"))
    part.write_bytes(damage(part.read_bytes()))
    table, done = parts_done(run, seed=1, out="out.csv")
    pd.testing.assert_frame_equal(table, whole)
    assert done == parts - 1
    assert [path.name for path in Path().iterdir()] == ["out.csv"]


def test_a_curve_goes_on_too_and_does_not_depend_on_the_size_of_its_parts(monkeypatch):
    options = {"lessons": 6, "runs": 7, "slip": 0.1, "seed": 1}
    whole = curve(**options)
    monkeypatch.setattr("muddylab.experiments.curve._NUMBERS_AT_ONCE", 600)
    interrupt(curve, after=5, out="out", **options)
    table, done = parts_done(curve, out="out", **options)
    pd.testing.assert_frame_equal(table, whole, check_exact=True)
    assert done == 6 * 2 - 5
    assert {path.name for path in Path("out").iterdir()} == {"curve.csv", "curve.png", "run.json"}


def test_a_new_title_neither_blocks_nor_repeats_the_work():
    interrupt(sweep, PLAN, out="out", workers=1)
    assert parts_done(sweep, PLAN | {"title": "New"}, out="out", workers=1)[1] == 3
    for name in "results.csv", "solved.png":
        Path("out", name).write_text("before")
    assert parts_done(sweep, PLAN | {"title": "Newer"}, out="out", workers=1)[1] == 0
    assert Path("out/results.csv").read_text() == "before"
    assert Path("out/solved.png").read_text() == "a figure"


def test_force_clears_only_unfinished_work_that_does_not_match():
    interrupt(run_batch, out="games.csv", **GAMES)
    interrupt(run_batch, out="games.csv", force=True, **GAMES)
    assert len(list(Path().glob("*/.parts/*"))) == 2
    with pytest.raises(BadInput, match="different experiment"):
        run_batch(3, out="games.csv")
    assert run_batch(3, out="games.csv", force=True).games == len(pd.read_csv("games.csv")) == 1000
    assert [path.name for path in Path().iterdir()] == ["games.csv"]


def test_a_folder_copied_without_its_parts_is_read_and_left_alone():
    table = sweep(PLAN, out="out", workers=1)
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    before = contents("copy")
    again, done = parts_done(sweep, PLAN, out="copy", workers=1)
    assert (done, contents("copy")) == (0, before)
    pd.testing.assert_frame_equal(again, table, check_dtype=False)


@pytest.mark.parametrize("change", [{"versions": {"muddylab": "0.0.1"}}, {"source": "edited"}])
def test_another_versions_parts_are_neither_used_nor_removed(change):
    interrupt(sweep, PLAN, after=3, out="out", workers=1)
    record = Path("out/run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    before = contents("out/.parts")
    assert parts_done(sweep, PLAN, out="out", workers=1)[1] == 4
    assert before.items() <= contents("out/.parts").items()


def test_the_record_names_each_machine_and_another_muddylab_is_refused(monkeypatch):
    monkeypatch.setitem(this_machine(), "processor", "the parent's")
    sweep(PLAN, out="out", workers=2)
    parent, worker = json.loads(Path("out/run.json").read_text())["workers"]
    assert parent["processor"] != worker["processor"]
    assert worker["versions"]["numpy"] == np.__version__
    monkeypatch.setitem(this_machine(), "source", "edited")
    with pytest.raises(Failed, match="A worker runs muddylab"):
        sweep(PLAN, workers=2)


def test_an_exception_that_cannot_travel_is_reported_as_itself():
    class Awkward(Exception):
        def __init__(self, one, other):
            super().__init__(f"{one} and {other}")
            self.lock = threading.Lock()

    class Broken(RulesMind):
        def output(self, view, memory):
            raise Awkward("this", "that")

    table = sweep({"mind": Broken(), "replicates": 1}, workers=2)
    assert table.failure.tolist() == ["Awkward: this and that"]


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize(
    ("folder", "file", "run"),
    [
        ("sweep", "results", lambda **out: sweep("plan.toml", **out)),
        ("scale", "results", lambda **out: scale([3], replicates=1, games=10, **out)),
        (
            "trust",
            "trust",
            lambda **out: trust(games=200, listeners="trusting,bayes", slips=0.1, sizes=3, **out),
        ),
        ("curve", "curve", None),
        ("emergence", "emergence", None),
    ],
)
def test_finished_folders_of_the_first_release_open_whole(folder, file, run):
    before = contents(folder)
    table = run(out=folder) if run else load_results(folder)
    written = pd.read_csv(f"{folder}/{file}.csv", dtype={"failure": "string"})
    pd.testing.assert_frame_equal(table, written)
    assert before.items() <= contents(folder).items()
    assert plot(folder).axes


@pytest.mark.usefixtures("released")
def test_unfinished_work_of_the_first_release_is_finished_with_its_seed_and_kept():
    before = contents("sweep-unfinished/.parts") | contents("games.csv.unfinished/.parts")
    assert parts_done(sweep, "plan.toml", out="sweep-unfinished", workers=1)[1] == 8
    rows = batch(out="games.csv", **GAMES)
    assert before.items() <= contents(".").items()
    old = pd.read_parquet("games.csv.unfinished/.parts/0.parquet")
    assert len(rows) == 4000
    assert rows.muddy[: len(old)].tolist() == old.muddy.str.replace(",", " ").tolist()


def test_huge_requests_start_at_once_in_little_memory():
    tracemalloc.start()
    try:
        load_plan({"children": 16, "games": "all", "mind": "rules", "slip": np.arange(300) / 1e3})
        interrupt(run_batch, 2000, mind="rules", muddy_count=1, games="1e9", workers=1)
        interrupt(curve, runs=10_000, tests=10_000)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
    with pytest.raises(BadInput, match="run_batch"):
        batch(games=1e9)


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize(
    ("folder", "plan"),
    [
        ("sweep-trained", "trained.toml"),
        ("sweep-listeners", "listeners.toml"),
        (
            "sweep-objects",
            {
                "children": 3,
                "learner": [DecisionTreeRegressor(max_depth=2), DecisionTreeRegressor()],
            }
            | {"lessons": 30, "replicates": 2, "games": 20, "seed": 1},
        ),
    ],
)
def test_a_released_sweep_that_cannot_be_matched_opens_whole_and_is_left_alone(folder, plan):
    before = contents(folder)
    with pytest.raises(BadInput, match=r"work of muddylab 0\.1\.0.*load_results"):
        sweep(plan, out=folder, workers=1)
    assert contents(folder) == before
    written = pd.read_csv(f"{folder}/results.csv", dtype={"failure": "string"})
    pd.testing.assert_frame_equal(load_results(folder), written)
    assert len(written) == 4
    assert plot(folder).axes
