"""A study reports what its games gave, with an interval only where there is doubt."""

import pytest
from typer.testing import CliRunner

from muddylab import batch, summarise, sweep
from muddylab.cli import app


@pytest.mark.parametrize(
    ("plan", "exact"),
    [
        ({"mind": "rules"}, True),
        ({"mind": "rules", "temperament": "1=hasty"}, True),
        ({"teacher": "tutor"}, True),
        ({"lessons": 500}, False),
        ({"mind": "rules", "slip": 1e-9}, False),
        ({"mind": "rules", "games": 7}, False),
    ],
)
def test_only_an_exact_figure_has_an_interval_of_no_width(plan, exact):
    runs = sweep({"children": 3, "games": "all", "replicates": 3, "seed": 1} | plan, workers=1)
    assert runs["solved"].nunique() == 1
    row = summarise(runs).iloc[0]
    assert (row["solved_low"] == row["solved"] == row["solved_high"]) == exact


def test_a_large_class_plays_the_same_games_in_a_sweep_as_in_a_batch():
    settings = {"children": 400, "mind": "rules", "temperament": "1=hasty", "games": 200}
    run = sweep(settings | {"replicates": 1, "seed": 1}, workers=1).iloc[0]
    games = batch(seed=int(run["seed"]), workers=1, **settings)
    assert run["games_played"] == len(games)
    for name in "rounds", "solved", "knew":
        assert run[name] == pytest.approx(games[name].mean())


def test_a_long_learner_name_stays_on_one_line(tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(
        "children = 3\nlessons = [5, 20]\nreplicates = 1\nseed = 1\n"
        'learner = ["DecisionTreeRegressor(max_depth=1)", "DecisionTreeRegressor(max_depth=2)"]\n'
    )
    shown = CliRunner().invoke(app, ["sweep", str(plan), "--workers", "1"], env={"COLUMNS": "80"})
    assert shown.output.count("DecisionTreeRegressor(max_depth=2)") == 2


def test_scale_says_why_a_line_is_missing():
    small = "--children 3 --replicates 1 --games 1 --workers 1 --seed 1"
    command = f"scale --teachers tutor --mappings count,history {small}"
    shown = CliRunner().invoke(app, command.split(), env={"COLUMNS": "200"}).output
    assert "Left out of the transfer study: history, tutor is not possible" in shown
    assert shown.count("Left out") == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("curve --out curve.jpg", "cannot write a .jpg file"),
        ("scale --out runs.parquet", "cannot write a .parquet file"),
        ("trust --listeners none,bayes", "none is no listener"),
    ],
)
def test_a_study_refuses_what_it_cannot_do_before_any_work(command, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = CliRunner().invoke(app, command.split())
    assert (shown.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in shown.output
