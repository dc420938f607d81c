"""A batch's rows against the same games played one at a time in Mesa."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

from muddylab import BadInput, batch, curve, play, plot, run_batch, sweep

DICE = "agents Ann, Bob\nx in 1..3\ny in 1..3\ngiven x <= y\nAnn sees x\nBob sees y\n"
DICE += "Ann is asked y\nBob is asked x = y\n"


@pytest.mark.parametrize(
    "settings",
    [
        {"children": 4, "lessons": 12, "slip": 0.1, "loss": 0.1, "misread": 0.1},
        {"children": 3, "mind": "exact", "turns": "1-3", "hearing": "ring"},
        {"children": 3, "teacher": "practice"},
        {"puzzle": DICE, "slip": 0.2},
    ],
    ids=["accidents", "turns", "practice", "file"],
)
def test_rows_of_detail_are_each_games_record(settings):
    rows = batch(games=12, detail="rounds", seed=1, **settings)
    games = batch(games=12, seed=1, **settings)
    assert rows.attrs == games.attrs
    for number, own in rows.groupby("game"):
        game = play(seed=1, game=number, **settings)
        shared = own.columns.drop(["seed", "game"])
        ours, record = own[shared].reset_index(drop=True), game.to_frame()[shared]
        pd.testing.assert_frame_equal(ours, record, check_dtype=False, check_categorical=False)
        assert games.knew[number - 1] == len(game.knew) / game.lineup.puzzle.children
    assert plot(rows).axes
    assert plot(games).axes


def test_detail_streams_to_either_kind_of_file(cli, monkeypatch):
    monkeypatch.setattr("muddylab.experiments.games.ROWS_OF_DETAIL", 300)
    for name in "rounds.csv", "rounds.parquet":
        cli("batch", "--games", 35, "--detail", "rounds", "--seed", 1, "--out", name)
    text, binary = pd.read_csv("rounds.csv"), pd.read_parquet("rounds.parquet")
    assert len(text) == 5 * batch(games=35, seed=1).rounds.sum()
    assert text.answer.tolist() == binary.answer.tolist() == binary.required.tolist()
    assert "give out" in cli("batch", "--detail", "rounds").err


def test_where_nobody_can_know_nobody_knew():
    done = run_batch(sight="ring", mind="exact", games="all")
    assert (done.solved, done.knew) == (1, 0)


def test_a_class_that_practises_goes_on_after_an_interruption(tmp_path, monkeypatch):
    options = {"teacher": "practice", "games": 40, "seed": 2}
    whole = batch(**options)
    monkeypatch.setattr("muddylab.experiments.batch._Player.step", 3)

    def interrupt(done, total):
        if (done, total) == (6, 40):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        batch(out=tmp_path / "games.csv", progress=interrupt, **options)
    resumed = batch(out=tmp_path / "games.csv", workers=2, **options)
    pd.testing.assert_frame_equal(resumed, whole)
    assert resumed.attrs == whole.attrs
    assert not whole.attrs["intervals"]


def test_a_puzzle_files_worlds_replay(cli):
    Path("dice.puzzle").write_text(DICE)
    words = "--puzzle dice.puzzle --mind exact --games all --temperament Ann=silent "
    summary = cli("batch", *words.split(), "--out", "games.csv", "--json").json
    assert set(pd.read_csv("games.csv").world) == {
        f"x={x}, y={y}" for x in (1, 2, 3) for y in range(x, 4)
    }
    assert not cli(*shlex.split(summary["replay"])[1:], "--json").json["textbook"]


@pytest.mark.parametrize(
    ("key", "name", "texts"),
    [
        ("puzzle", "dice", [DICE, DICE.replace("<=", "!=")]),
        ("hearing", "who.json", ['{"1": [2], "2": []}', '{"1": [], "2": [1]}']),
    ],
)
def test_a_plans_files_are_found_beside_it_and_known_by_their_contents(tmp_path, key, name, texts):
    plan = tmp_path / "plan.toml"
    plan.write_text(f'{key} = "{name}"\nmind = "exact"\nloss = ["0%", "100%"]\nreplicates = 1')
    (tmp_path / name).write_text(texts[0])
    knew = sweep(plan, out=tmp_path / "out", workers=1, seed=0).knew
    assert knew[0] > knew[1]
    (tmp_path / name).write_text(texts[1])
    with pytest.raises(BadInput, match="different experiment"):
        sweep(plan, out=tmp_path / "out")


def test_the_curve_honours_the_other_settings():
    def last(**settings):
        return curve(lessons=150, points=2, runs=10, seed=0, **settings).iloc[-1]

    assert last().solved > 0.9 > 0.6 > last(loss=0.5).solved
    assert last(puzzle=DICE).solved == 1
    assert last(mapping="memory").solved > 0.5
    assert last(thresholds="0.01,0.99").error > last().error
