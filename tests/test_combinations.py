"""Every pair of settings works, the same through every interface, or is refused helpfully."""

import re
from itertools import combinations

import pytest

from muddylab import BadInput, batch, play, sweep, train
from tests.conftest import ROOT

TABLES = str(ROOT / "examples/rules/three_children.rules")
SOUND = [
    ("sight", "line"),
    ("hearing", "star"),
    ("announce", "at most 2"),
    ("announce", "not 1 knows whether p1"),
    ("turns", "3,1,2"),
    ("puzzle", "logicians-in-a-bar"),
    ("mind", "exact"),
    ("mind", "rules"),
    ("mind", "2=exact"),
    ("teacher", "occam"),
    ("mapping", "count"),
    ("mapping", "bounds"),
    ("mapping", "history"),
    ("mapping", "memory"),
    ("hidden", 9),
    ("learner", "DecisionTreeRegressor"),
    ("thresholds", "0.2,0.7"),
    ("trained", str(ROOT / "tests/data/class-v1.json")),
    ("listener", "bayes"),
]
"""Settings under which a class must still play by the textbook."""
UNSOUND = [
    ("rules", TABLES),
    ("mind", "compiled"),
    ("teacher", "play"),
    ("teacher", "practice"),
    ("lessons", 9),
    ("temperament", "2=liar, 3=hasty"),
    ("temperament", "2=silent, 3=under-trained"),
    ("slip", 0.2),
    ("listener", "wary"),
    ("listener", "fuzzy"),
    ("loss", 0.3),
    ("misread", 0.2),
]
PAIRS = [pair for pair in combinations(SOUND + UNSOUND, 2) if pair[0][0] != pair[1][0]]
ADVICE = re.compile(r"\b(use|give|leave|choose|edit|train|try|size|write|add)\b", re.IGNORECASE)


@pytest.fixture(autouse=True)
def short_apprenticeship(monkeypatch):
    monkeypatch.setattr("learners.listeners.wary.GAMES", 500)
    monkeypatch.setattr("learners.listeners.fuzzy.STEPS", 3)


def name(pair):
    return " ".join(f"{key}={str(value)[-24:]}" for key, value in pair)


@pytest.mark.parametrize("pair", PAIRS, ids=name)
def test_a_pair_of_settings(pair, cli):
    settings = dict(pair) if "puzzle" in dict(pair) else dict(pair, children=3)
    options = [word for key, value in settings.items() for word in (f"--{key}", value)]
    rows, refusal = None, ""
    try:
        rows = batch(games=6, seed=0, **settings)
    except BadInput as error:
        refusal = str(error)
    if rows is None:
        assert ADVICE.search(refusal.split(". ", 1)[-1]), f"it must say what to do: {refusal}"
        assert cli("play", *options).err == f"Error: {refusal}\n"
        with pytest.raises(BadInput):
            sweep(settings)
        return

    if set(pair) <= set(SOUND):
        assert rows.textbook.all()
    row = rows.iloc[-1]
    game = cli("play", *options, "--seed", 0, "--game", 6, "--json").json
    assert (game["solved"], game["textbook"]) == (row.solved, row.textbook)
    assert (len(game["rounds"]), len(game["wrong"])) == (row.rounds, row.wrong)
    assert game["command"] is not None


@pytest.mark.parametrize("setting", SOUND + UNSOUND, ids=lambda setting: name([setting]))
def test_a_setting_holds_in_a_sweep_and_in_a_saved_class(setting, tmp_path):
    settings = dict([setting]) if setting[0] == "puzzle" else dict([setting], children=3)
    if setting == ("mind", "compiled"):
        settings["rules"] = TABLES
    [run] = sweep(settings | {"replicates": 1, "games": 1, "seed": 0}, workers=1).itertuples()
    game = play(seed=run.seed, **settings)
    assert (run.solved, run.textbook, run.rounds) == (game.solved, game.textbook, len(game.rounds))
    not_saved = "mind", "trained", "listener", "loss", "misread", "learner"
    if setting[0] not in not_saved and setting[1] != "practice":
        train(seed=run.seed, out=tmp_path / "class.json", **settings)
        assert play(trained=tmp_path / "class.json", seed=run.seed).rounds == game.rounds
