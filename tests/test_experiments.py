"""Batches, sweeps and the agent-count experiment."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from muddylab import BadInput, Mind, batch, play, run_batch, scale, summarise, sweep
from muddylab.experiments.intervals import student, wilson
from muddylab.experiments.plan import load_plan
from tests.conftest import ROOT


def test_intervals_equal_scipys():
    assert wilson(0.3, 50) == pytest.approx(stats.binomtest(15, 50).proportion_ci(method="wilson"))
    values = np.array([1.0, 2, 4, 8])
    assert student(values) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_any_row_of_a_batch_replays_in_play():
    settings = {"children": 4, "lessons": 14, "slip": 0.1}
    rows = batch(games=25, seed=2, **settings)
    assert 0 < rows.textbook.sum() < 25
    for row in rows.itertuples():
        game = play(seed=row.seed, game=row.game, **settings)
        assert " ".join(map(str, game.muddy)) == row.muddy
        assert (len(game.rounds), game.solved, game.textbook) == (
            row.rounds,
            row.solved,
            row.textbook,
        )
        assert len(game.wrong) == row.wrong
        if game.mistake:
            assert (game.mistake.round, game.mistake.child) == (
                row.mistake_round,
                row.mistake_child,
            )
        else:
            assert pd.isna(row.mistake_round)


def test_the_summary_describes_the_rows_and_replays_a_failure(cli):
    summary = cli("batch", "--games", 500, "--slip", 0.05, "--out", "games.csv", "--json").json
    rows = pd.read_csv("games.csv")
    assert (summary["games"], summary["solved"]) == (500, rows.solved.mean())
    assert summary["rounds"] == rows.rounds.mean()
    assert summary["intervals"]["solved"][0] < summary["solved"] < summary["intervals"]["solved"][1]
    assert not cli(*shlex.split(summary["replay"])[1:], "--json").json["textbook"]
    assert [path.name for path in Path().iterdir()] == ["games.csv"]
    assert "already exists" in cli("batch", "--out", "games.csv").err


def test_csv_and_parquet_hold_the_same_rows(tmp_path):
    tables = [
        batch(games=50, slip=0.1, seed=1, out=tmp_path / f"g.{kind}") for kind in ("csv", "parquet")
    ]
    pd.testing.assert_frame_equal(*tables)


def test_every_possible_game():
    rows = batch(4, games="all", announce="at most 2", seed=0)
    assert len(set(rows.muddy)) == len(rows) == 11
    assert "none" in set(rows.muddy)
    assert batch(4, games="all", muddy_count=2, seed=0).muddy_count.tolist() == [2] * 6
    assert run_batch(9, games=50, muddy_count=3, seed=0).rounds == 4


def test_a_sweep_crosses_its_settings_and_fills_its_folder(cli):
    text = "\ufeffSeed = 3\r\n\r\nreplicates = 2\r\nChildren = [3, 4]\r\n"
    text += 'mind = ["Network", "exact"]\r\nlessons = [2, 150]\r\nmuddy-count = 2'
    Path("plan.toml").write_bytes(text.encode())
    assert cli("sweep", "plan.toml", "--out", "out", "--workers", 1, "--json").json["runs"] == 12
    summary = pd.read_csv("out/summary.csv")
    assert summary.query("lessons == 2").solved_high.notna().all()
    assert summary.query("lessons == 2").solved.max() < 0.5
    assert (
        summary.query("mind == 'exact'")[["solved", "rounds"]].to_numpy().tolist() == [[1, 3]] * 2
    )
    record = json.loads(Path("out/run.json").read_text())
    assert (record["seed"], record["version"]) == (3, 1)
    assert "mesa" in record["versions"]
    assert {"plan.toml", "results.csv", "solved.png"} <= {
        path.name for path in Path("out").iterdir()
    }
    Path("out/results.csv").write_text("annotated")
    assert cli("sweep", "plan.toml", "--out", "out").status == 0
    assert Path("out/results.csv").read_text() == "annotated"


def test_a_run_of_a_sweep_is_the_batch_with_its_seed():
    [run] = sweep({"lessons": 15, "replicates": 1, "games": 300}, workers=1).itertuples()
    assert run.solved == pytest.approx(run_batch(lessons=15, games=300, seed=run.seed).solved)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("childern = 3", "Did you mean 'children'"),
        ("children = [3, 3000]", "With children = 3000"),
        ("children = [3, 3]", "twice"),
        ("children = []", "empty list"),
        ('children = "five"', "whole number"),
        ("children = 3\nChildren = 4", "twice"),
        ("children = [3, 8]\nmuddy_count = 5", "skip_refused"),
        ('mind = ["rules", "exact"]\nlessons = 5', "applies to none"),
        ("turns = [1, 2, 3]", "as text"),
        ("children = 3\nreplicates = 0", "replicates"),
        ("children = 3\nchildren = 4", "not valid TOML"),
        ('mind = ["rules", "exactt"]\nskip_refused = true', "Did you mean"),
        ("trained = 5", "name of a saved class"),
        ("", "no settings"),
        (f"children = {list(range(1, 200))}\nlessons = {list(range(1, 200))}", "limits"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_plan_is_refused_before_anything_is_written(tmp_path, text, cause):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        sweep(tmp_path / "plan.toml", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples/plans").glob("*.toml")), ids=lambda p: p.name
)
def test_the_example_plans_are_sound(path):
    assert len(load_plan(path).cells) > 1


def test_refused_combinations_can_be_left_out():
    table = sweep(
        {"children": [3, 8], "muddy_count": 5, "skip_refused": True, "replicates": 1}, workers=1
    )
    assert table.children.tolist() == [8]
    assert len(table.attrs["refused"]) == 1


def test_a_failed_run_is_recorded_and_the_rest_go_on(cli):
    Path("plan.toml").write_text(
        'children = 6\nsight = "blind"\nannounce = "at least 2"\n'
        "hidden = [1, 12]\nreplicates = 1\nseed = 0"
    )
    run = cli("sweep", "plan.toml", "--out", "out", "--workers", 1)
    assert run.status == 1
    assert "1 of 2 runs" in run.err
    results = pd.read_csv("out/results.csv")
    assert "could not verify" in results.failure[0]
    assert results.solved[1] == 1


def test_users_text_stays_text(tmp_path):
    class Named(Mind):
        def output(self, view, memory):
            return view.full(0.5)

        def __str__(self):
            return r"=SUM($\nonsense$)"

    sweep(
        {"mind": [Named(), "rules"], "title": r"$\oops$", "replicates": 1}, out=tmp_path, workers=1
    )
    assert pd.read_csv(tmp_path / "results.csv").mind[0].startswith("'=SUM")
    assert (tmp_path / "solved.png").exists()


def test_scale_reports_all_four_studies(tmp_path):
    table = scale("3, 20", cap=60, games=30, replicates=2, seed=0, out=tmp_path, workers=1)
    mean = summarise(table).set_index(["study", "children", "mapping", "teacher"]).to_dict("index")
    notes = table.groupby(["study", "children", "mapping", "teacher"]).note.first()
    assert mean["lessons", 20, "count", "tutor"]["lessons_given"] < 20
    assert notes["lessons", 20, "count", "random"] == "not reached"
    assert "too many situations" in notes["lessons", 20, "paper", "tutor"]
    assert mean["budget", 20, "count", "random"]["error"] < 0.3
    assert mean["budget", 20, "count", "random"]["solved"] < 0.3
    assert 9 < mean["rounds", 20, "count", "tutor"]["rounds"] < 13
    assert mean["transfer", 3, "count", "tutor"]["solved"] == 1
    assert mean["transfer", 3, "count", "tutor"]["largest_class"] >= 5
    assert mean["transfer", 20, "count", "tutor"]["solved"] < 0.5
    assert mean["transfer", 20, "count", "occam"]["solved"] == 1
    assert mean["transfer", 20, "count", "occam"]["proved"] == 1
    assert (tmp_path / "scale.png").exists()


def test_scale_compares_teachers_mappings_and_learners(cli):
    words = "--children 5,7 --replicates 1 --games 10 --sample 1 --seed 0 --workers 1 --out out "
    words += "--teachers tutor,occam --mappings paper "
    words += "--learners default --learners DecisionTreeRegressor"
    run = cli("scale", *words.split())
    assert run.status == 0
    runs = pd.read_csv("out/results.csv").query("study == 'transfer' and children == 7")
    runs = runs.set_index(["teacher", "learner"])
    assert runs.solved["occam", "default"] == 1
    assert "a weight of its own" in runs.note["tutor", "default"]
    assert "cannot teach another learner" in runs.note["occam", "DecisionTreeRegressor"]
    assert "Did you mean 'occam'" in cli("scale", "--teachers", "ocam").err


def test_a_mean_never_leaves_out_the_replicates_that_hit_the_cap():
    table = scale([5], cap=10, sample=1, games=1, replicates=6, seed=0, workers=1)
    arm = "study == 'lessons' and mapping == 'count' and teacher == 'random'"
    assert 0 < table.query(arm).lessons_given.count() < 6
    assert summarise(table).query(arm).lessons_given.isna().all()


def test_whole_numbers_are_wide_and_deals_have_no_commas(tmp_path):
    rows = batch(400, games=20, mind="rules", seed=0, out=tmp_path / "games.parquet")
    assert (rows.rounds**2).tolist() == [rounds**2 for rounds in rows.rounds.tolist()]
    assert {
        str(kind).lower() for kind in rows.drop(columns="knew").select_dtypes("number").dtypes
    } == {"int64"}
    assert pd.read_parquet(tmp_path / "games.parquet").rounds.dtype == np.int64
    assert [len(deal.split()) for deal in rows.muddy] == rows.muddy_count.tolist()


def test_a_batchs_intervals_claim_no_more_than_it_measured(cli):
    class Guesser(Mind):
        def output(self, view, memory):
            return view.draw("guess")

    rows = batch(games=5, mind="rules", seed=1)
    expected = stats.ttest_1samp(rows.rounds, 0).confidence_interval()
    assert rows.attrs["intervals"]["rounds"] == pytest.approx(expected)
    assert "rounds" not in run_batch(games=1, mind="rules").intervals
    assert run_batch(games="all", mind="rules", temperament="2=liar").exact
    assert not run_batch(games="all", mind=Guesser(), temperament="2=liar").exact
    assert "this one class" in cli("batch", "--lessons", 10).out


def test_a_plan_reads_numbers_as_people_type_them(tmp_path):
    text = 'children = ["3..4", 6]\nslip = "5%"\ngames = 1e3\nreplicates = "2"\nmind = "rules"'
    (tmp_path / "plan.toml").write_text(text)
    assert [cell.labels for cell in load_plan(tmp_path / "plan.toml").cells] == [
        {"children": size, "slip": 0.05, "games": 1000, "mind": "rules"} for size in (3, 4, 6)
    ]
    for text in f"children = {'9' * 5000}", f"mind = 0x{'f' * 5000}":
        (tmp_path / "plan.toml").write_text(text)
        with pytest.raises(BadInput, match="too long"):
            load_plan(tmp_path / "plan.toml")
