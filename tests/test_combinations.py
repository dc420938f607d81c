"""Every mind, teacher, temperament and puzzle, crossed: each works everywhere or is refused."""

from itertools import product

import pytest

from muddylab import BadInput, batch, play, sweep, train
from tests.conftest import ROOT

TABLES = str(ROOT / "examples/rules/three_children.rules")
MINDS = [
    {},
    {"mind": "rules"},
    {"mind": "exact"},
    {"lessons": 9},
    {"teacher": "play"},
    {"mapping": "count", "hidden": 4},
    {"mapping": "history"},
    {"rules": TABLES},
    {"rules": TABLES, "mind": "compiled"},
    {"listener": "bayes"},
    {"listener": "wary", "mind": "network"},
    {"listener": "fuzzy"},
]
PUZZLES = [{}, {"sight": "line"}, {"announce": "at most 2"}, {"turns": "3,1,2"}]
TEMPERAMENTS = [
    {},
    {"temperament": "2=liar, 3=hasty"},
    {"temperament": "2=silent, 3=under-trained"},
    {"slip": 0.2},
]


@pytest.fixture(autouse=True)
def short_apprenticeship(monkeypatch):
    monkeypatch.setattr("learners.listeners.wary.GAMES", 2000)
    monkeypatch.setattr("learners.listeners.fuzzy.STEPS", 5)


def name(settings):
    return "-".join(f"{key}={value}"[:24] for key, value in settings.items()) or "default"


@pytest.mark.parametrize(
    ("mind", "puzzle", "temperament"), list(product(MINDS, PUZZLES, TEMPERAMENTS)), ids=name
)
def test_one_game_is_the_same_through_every_interface(mind, puzzle, temperament, cli):
    settings = {"children": 3} | mind | puzzle | temperament
    options = [word for key, value in settings.items() for word in (f"--{key}", value)]
    classic_only = {"teacher", "hidden", "listener"} & mind.keys() or mind == {"mind": "rules"}
    hasty_in_turn = "turns" in puzzle and "hasty" in str(temperament)
    if (puzzle and classic_only) or hasty_in_turn:
        for attempt in lambda: play(**settings), lambda: batch(**settings), lambda: sweep(settings):
            with pytest.raises(BadInput, match=r"only the classic puzzle|does not fit turns"):
                attempt()
        assert cli("play", *options).status == 2
        return

    [run] = sweep(settings | {"replicates": 1, "games": 1, "seed": 0}, workers=1).itertuples()
    game = play(seed=run.seed, **settings)
    assert (run.solved, run.textbook, run.rounds) == (game.solved, game.textbook, len(game.rounds))
    assert cli("play", *options, "--seed", run.seed, "--json").json["rounds"] == game.rounds
    [row] = batch(games=1, seed=run.seed, **settings).itertuples()
    assert (row.textbook, row.rounds, row.wrong) == (
        game.textbook,
        len(game.rounds),
        len(game.wrong),
    )
    if not {"mind", "listener"} & mind.keys():
        train(seed=run.seed, out="class.json", **settings)
        assert play(trained="class.json", seed=run.seed).rounds == game.rounds
