"""Saved classes."""

import json

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from muddylab import BadInput, load_class, play, run_batch, save_class, train
from tests.conftest import ROOT


@pytest.mark.parametrize(
    "settings",
    [
        {"children": 5, "lessons": 10},
        {"children": 30, "hidden": 9, "temperament": "2=slips:0.2"},
        {"children": 4, "sight": "line", "announce": "at most 2", "turns": "4-1"},
        {"children": 4, "hearing": "ring", "thresholds": "0.2,0.7"},
        {"children": 3, "announce": "at least 1; ~K1 p1; p2 -> p3"},
        {"children": 3, "announce": "none"},
        {"puzzle": "five-hats"},
        {"puzzle": "logicians-in-a-bar", "hearing": "line"},
    ],
)
def test_a_saved_class_comes_back_whole(tmp_path, settings):
    trained = train(seed=1, out=tmp_path / "class.json", **settings)
    loaded = load_class(tmp_path / "class.json")
    assert (loaded.summary(), loaded.puzzle) == (trained.summary(), trained.puzzle)
    saved, fresh = play(trained=tmp_path / "class.json", seed=1), play(seed=1, **settings)
    assert np.array_equal(saved.outputs, fresh.outputs, equal_nan=True)


def test_format_version_1_opens():
    assert run_batch(trained=ROOT / "tests/data/class-v1.json", games="all").textbook == 1


@pytest.mark.parametrize("name", ["sight", "rules", "temperaments", "few-lessons"])
def test_classes_saved_in_version_1_play_the_same_games_also_when_saved_again(tmp_path, name):
    # `expected.json` holds what the first release, which saved these classes, made of them.
    folder = ROOT / "tests/data/saved-v1"
    expected = json.loads((folder / "expected.json").read_text())[name]
    save_class(load_class(folder / f"{name}.json"), tmp_path / "again.json")
    for path in folder / f"{name}.json", tmp_path / "again.json":
        assert list(load_class(path).verified_children) == expected["verified"]
        for game, outputs in enumerate(expected["outputs"], 1):
            played = play(trained=path, seed=5, game=game)
            np.testing.assert_allclose(played.outputs, np.array(outputs, float), atol=1e-8)


def test_an_existing_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "class.json"
    path.write_text("mine")
    with pytest.raises(BadInput, match="already exists"):
        train(3, out=path)
    assert path.read_text() == "mine"
    train(3, out=path, force=True)
    assert [p.name for p in tmp_path.iterdir()] == ["class.json"]


def edited(change):
    def damage(text):
        data = json.loads(text)
        change(data)
        return json.dumps(data)

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "not a saved class"),
        (lambda text: "[" * 100_000, "not a saved class"),
        (lambda text: '{"weights": []}', "not a class saved by muddylab"),
        (edited(lambda d: d.update(version=3)), "format version 3"),
        (edited(lambda d: d.update(mapping="count")), "wrong shape"),
        (edited(lambda d: d.update(children=[])), "children must be from 1"),
        (edited(lambda d: d["children"][0]["coefs"][0].pop()), "wrong shape"),
        (edited(lambda d: d["children"][0]["intercepts"][1].insert(0, np.nan)), "finite"),
        (edited(lambda d: d.pop("seed")), "damaged at seed"),
        (edited(lambda d: d.update(seed=-1)), "damaged at seed"),
        (edited(lambda d: d.update(seed=10**30)), "damaged at seed"),
        (edited(lambda d: d.update(version="1")), 'damaged at version.*no quotes, and is "1"'),
        (edited(lambda d: d.update(version=True)), "damaged at version"),
        (edited(lambda d: d.update(version=0)), "damaged at version"),
        (edited(lambda d: d.pop("version")), "damaged at version"),
        (edited(lambda d: d.update(turns=[10**30])), "damaged at turns"),
        (edited(lambda d: d.update(turns=[99])), "turns must name each"),
        (edited(lambda d: d.update(sees=[[-1]])), "damaged at sees"),
        (edited(lambda d: d.update(announcement="at least " + "9" * 5000)), "cannot be used"),
        (edited(lambda d: d.update(thresholds=[0.75, 0.25])), "thresholds must be"),
        (edited(lambda d: d.update(treshold=[0.1, 0.9])), "damaged at treshold"),
        (edited(lambda d: d.update(children=3)), "damaged at children"),
        (edited(lambda d: d["children"][0].update(lessons=-1)), "children.0.lessons"),
        (edited(lambda d: d["children"][0]["coefs"][0][0].pop()), "child 1's weights"),
        (edited(lambda d: d["children"][0]["coefs"][1].insert(0, [1e308])), "children.0.coefs"),
        (edited(lambda d: d["children"][0]["coefs"][1].insert(0, [10**400])), "children.0.coefs"),
        (lambda text: text.replace('"seed":', '"seed":' + "9" * 5000), "number that is too long"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(tmp_path, damage, cause):
    path = tmp_path / "class.json"
    path.write_text(damage((ROOT / "tests/data/class-v1.json").read_text()))
    with pytest.raises(BadInput, match=cause):
        load_class(path)


def test_a_learner_that_cannot_be_saved_is_refused(tmp_path):
    with pytest.raises(BadInput, match="can be saved"):
        save_class(train(2, learner=KNeighborsRegressor(1)), tmp_path / "class.json")


def test_saved_temperaments_stay_unless_replaced(tmp_path):
    train(3, temperament="2=liar", slip=0.3, out=tmp_path / "class.json")

    def kinds(**settings):
        return play(trained=tmp_path / "class.json", **settings).lineup.temperament_names

    assert kinds() == {1: "slips:0.3", 2: "liar", 3: "slips:0.3"}
    assert kinds(slip=0.1) == {1: "slips:0.1", 2: "liar", 3: "slips:0.1"}
    assert kinds(slip=0) == {2: "liar"}
    assert kinds(temperament="none") == {}


def test_a_saved_under_trained_child_is_the_same_under_any_seed(tmp_path):
    train(temperament="2=under-trained:12", hidden=9, seed=0, out=tmp_path / "class.json")
    games = [play(muddy=[1, 2], trained=tmp_path / "class.json", seed=seed) for seed in (1, 2)]
    assert np.array_equal(games[0].outputs, games[1].outputs, equal_nan=True)
    assert games[0].lineup.minds[1].learners.hidden[1] == 9
