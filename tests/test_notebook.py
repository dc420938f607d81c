"""What a notebook shows."""

import nbformat
import pytest
from nbclient import NotebookClient

import muddylab
from muddylab import Channel, Classroom, explain, play, prove, run_batch, solve, train
from tests.conftest import ROOT


@pytest.mark.filterwarnings("ignore::DeprecationWarning:jupyter_client")
def test_the_tutorial_runs_and_shows_tables_and_figures(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tutorial.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("image/png"), kinds.count("text/html")) == (2, 6)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_public_objects_have_short_reprs():
    room, trained = Classroom(100, rng=0, loss=0.1), train(100, seed=0)
    room.run_model()
    game, child = room.result(), room.child(1)
    things = [room, child, child.view, child.view.heard, child.memory, child.mind, room.puzzle]
    things += [game, game.mistake, game.moment(1, 1), room.lineup, room.lineup.settings, Channel()]
    things += [trained, trained.mapping, explain(trained), prove(trained), run_batch(games=5)]
    things += [solve("sum-and-product"), muddylab.ask("p1"), room.lineup.settings.chosen_teacher]
    things += [
        muddylab.parse_program("a -> b"),
        muddylab.compile_rules(muddylab.parse_program("a -> b")),
    ]
    assert [repr(one)[:80] for one in things if len(repr(one)) > 300 or " at 0x" in repr(one)] == []


def test_a_large_game_shows_as_a_small_table_and_names_stay_text():
    assert len(play(300, seed=0)._repr_html_()) < 4000
    text = "# <img src=x>\nagents Ann\nx in true, false\nAnn sees x\nAnn is asked x"
    shown = play(puzzle=text)._repr_html_()
    assert "&lt;img" in shown
    assert "<img" not in shown


def test_a_game_as_a_frame():
    game = play(3, [1, 2], temperament="1=hasty", seed=0)
    frame = game.to_frame()
    assert frame.answer.to_numpy().reshape(-1, 3).tolist() == game.rounds
    assert frame.output.to_numpy() == pytest.approx(game.outputs.ravel(), nan_ok=True)
    first = frame.dropna(subset="cause").iloc[0]
    assert first[["round", "child", "answer", "required", "cause"]].tolist() == [
        1,
        1,
        "yes",
        "unknown",
        "erred",
    ]


def test_play_json_has_the_numbers_that_the_table_shows(cli):
    game = cli("play", "--children", 3, "--muddy", "1,3", "--mind", "rules", "--json").json
    assert game["outputs"] == [[0.5] * 3, [1, 0.5, 1], [None, 0, None]]
    assert game["at_least"] == [[1] * 3, [2] * 3, [2] * 3]
