"""The page's behaviour, without a browser."""

import html
import re
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic.mind import Mind
from muddylab import BadInput, play
from muddylab.web.address import CHOICES, TABS
from muddylab.web.board import board
from muddylab.web.notebook import show
from muddylab.web.opening import Opening
from muddylab.web.scenes import scene_of, scenes
from muddylab.web.session import Session
from tests.conftest import ROOT

SAVED = ROOT / "tests/data/class-v1.json"
TABLES = ROOT / "examples/rules/three_children.rules"
OPENING = Opening(muddy=[1, 3], seed=1)


def opened(address="", *uses, opening=OPENING):
    session = Session(opening)
    for use in [("open", address), *uses]:
        session.use(*([use] if isinstance(use, str) else use))
    return session


def words(session):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", board(session))).split())


def worlds(session, kind=""):
    states = re.findall(r'class="world\b([^"]*)"', board(session))
    return sum(kind in state.split() if kind else "gone" not in state for state in states)


def visit_everything(session, rounds=20):
    """Draw every tab at both moments of each round."""
    for _ in range(rounds):
        for tab in TABS:
            session.use("tab", tab)
            assert 'class="face"' in board(session)
        session.use("tab", "worlds")
        session.use("heard", str(session.place.round))
        assert 'class="face"' in board(session)
        assert session.refusal is None
        if session.finished:
            return
        session.use("step")


@pytest.mark.parametrize("name", scenes())
def test_every_scene_can_be_played_and_its_address_returns_to_it(name):
    session = opened("", ("scene", name))
    assert scene_of(session.choices) == name
    visit_everything(session, rounds=8)
    assert board(opened(session.address)) == board(session)


MINDS = [
    {"mind": "rules"},
    {"mind": "exact"},
    {"lessons": "9"},
    {"teacher": "practice"},
    {"mapping": "history"},
    {"listener": "bayes"},
]
PUZZLES = [{}, {"sight": "line"}, {"hearing": "ring"}, {"announce": "none"}, {"turns": "3,1,2"}]
TROUBLES = [{"temperament": "2=liar, 3=hasty"}, {"slip": "0.2", "loss": "0.3", "misread": "0.2"}]


@pytest.mark.parametrize("mind", MINDS, ids=str)
def test_the_page_plays_what_play_does_and_refuses_what_it_refuses(mind):
    for puzzle, trouble in product(PUZZLES, TROUBLES):
        settings = mind | puzzle | trouble
        session = opened("children=3", *settings.items())
        try:
            game = play(3, seed=1, **settings)
        except BadInput:
            assert opened("children=3&" + "&".join(map("=".join, settings.items()))).refusal
            continue
        session.use("go", str(len(game.rounds)))
        assert session.playing.game.rounds == game.rounds
        for tab in "worlds", "mind":
            session.use("tab", tab)
            session.use("go", f"{min(2, len(game.rounds))},2")
            assert "Child 2" in words(session)


def test_the_inspector_and_the_worlds_show_one_moment():
    session = opened("children=5&muddy=1,3,4&round=3", ("go", "2,1"))
    assert "Child 1 says unknown in round 2" in words(session)
    assert "Of the 2 worlds that fit" in words(session)
    assert (worlds(session), worlds(session, "imagined"), worlds(session, "falling")) == (26, 2, 10)
    session.use("heard", "2")
    assert "Child 1 would now say yes" in words(session)
    assert (worlds(session), worlds(session, "imagined"), worlds(session, "falling")) == (16, 1, 0)
    assert session.place.played == 3


def test_the_graph_of_three_children_is_the_cube_less_a_corner():
    def edges_by_child(address):
        paths = re.findall(r'd="([^"]*)"[^>]*class="edge', board(opened(address)))
        return [path.count("M") for path in paths]

    assert edges_by_child("children=3&announce=none") == [4, 4, 4]
    assert edges_by_child("children=3") == [3, 3, 3]


def test_a_formula_lights_its_worlds_and_the_ladder_shows_what_is_announced():
    session = opened("children=3&muddy=1,3", ("formula", "1 knows that p1"))
    assert worlds(session, "lit") == 1
    assert "True in 1 world, and false in the real one." in words(session)
    session.use("formula", "")
    assert "Unannounced yes yes no no no no Now yes yes yes yes yes yes" in words(session)
    session.use("formula", "p9 <b>")
    assert 'role="alert"' in board(session)
    assert worlds(session) == 7


def test_after_a_mistake_the_worlds_are_those_left_if_it_is_believed():
    session = opened("children=5&temperament=2=hasty&muddy=1,2&round=1&heard=yes")
    assert "1 world, if child 2 is believed" in words(session)
    assert "If child 2 is believed, 1 world is left." in words(session)
    assert 'class="world gone real' in board(session)


def test_nobody_would_say_anything_before_its_turn():
    session = opened("", ("scene", "wise-men"), ("tab", "mind"))
    assert "Child 3 is not asked yet" in words(session)
    assert "output" not in re.sub("gives no output", "", words(session))


def test_a_temperament_explains_its_output():
    session = opened("children=3&muddy=2&temperament=2=liar&round=1&child=2&tab=mind")
    assert "Its mind gives yes, but a liar swaps yes and no. So it says no" in words(session)


def test_compiled_and_fuzzy_minds_have_networks_to_draw():
    compiled = Opening(rules=TABLES, mind="compiled", seed=0)
    for session in opened(opening=compiled), opened("children=3&listener=fuzzy&slip=0.1"):
        session.use("tab", "mind")
        assert board(session).count('class="node"') > 10


def test_accidents_and_hearing_are_drawn():
    assert board(opened("children=4&muddy=all&loss=1&round=2")).count("badge missed") == 4
    assert board(opened("children=4&misread=1")).count('class="link misreads') == 6
    ring = board(opened("children=5&mind=exact&hearing=ring"))
    assert (ring.count('class="link hears'), ring.count("badge")) == (5, 0)


def test_practice_goes_from_game_to_game_until_the_class_is_right():
    session = opened("children=3&teacher=practice")
    while not session.finished:
        session.use("step")
    errors = session.playing.errors
    assert errors[0] > 0.2
    assert errors[-1] == 0
    assert opened(session.address).playing.errors == errors


def test_a_story_ends_with_its_published_answer():
    assert "x=4, y=13" in words(opened("puzzle=sum-and-product&round=99"))
    started = Opening(puzzle="Cheryl's birthday")
    assert "month=July, day=16" in words(opened("round=99", opening=started))


def test_changing_the_mud_does_not_train_again():
    session = opened()
    lineup = session.playing.game.lineup
    for use in ("mud", "2"), ("muddy", "4"), ("deal", ""):
        session.use(*use)
        assert session.playing.game.lineup.trained is lineup.trained


def test_picked_mud_is_never_replaced_unasked():
    session = opened("", ("seed", "7"), ("announce", "at least 2"))
    assert session.playing.game.muddy == [1, 3]
    session.use("announce", "exactly 3")
    assert session.refusal.controls == ("muddy", "announce")
    session.use("muddy", "1,2,3")
    assert (session.refusal, session.playing.puzzle.announcement) == (None, "exactly 3")


@pytest.mark.parametrize("settings", [{"trained": SAVED}, {"rules": TABLES}])
def test_a_file_waits_while_another_mind_plays(settings):
    session = opened(opening=Opening(seed=0, **settings))
    before = session.playing.game.lineup.describe()
    session.use("mind", "exact")
    assert (session.playing.game.lineup.trained, session.playing.puzzle.children) == (None, 3)
    session.use("mind", "network")
    assert session.playing.game.lineup.describe() == before


def test_a_sight_table_stays_on_offer():
    opening = Opening(sight={1: [2], 2: [3], 3: []}, seed=0)
    session = opened("", ("sight", "blind 2"), opening=opening)
    assert session.playing.puzzle.sees == ((2, 3), (), (1, 2))
    session.use("sight", "given")
    assert session.playing.puzzle.sees == ((2,), (3,), ())


def test_children_and_turns_can_be_changed_one_after_the_other():
    assert opened("children=4&turns=1-4", ("children", "5")).playing.puzzle.turns == (1, 2, 3, 4, 5)
    session = opened("children=3&turns=3,1,2", ("children", "4"))
    assert session.refusal.controls == ("turns", "children")
    session.use("turns", "4,3,1,2")
    assert (session.refusal, session.playing.puzzle.children) == (None, 4)


def test_a_refusal_names_the_control_that_mends_it():
    session = opened("sight=line&mind=exact", ("listener", "bayes"))
    assert session.refusal.controls == ("sight", "listener")
    assert "Use the exact" not in session.refusal.message
    assert opened("children=13", ("sight", "ring")).refusal.controls == ("mind", "sight")
    assert "from 1 to 200, not 0" in opened("", ("children", "0")).refusal.message
    assert opened("", ("children", "0"), ("children", "4")).refusal is None


def test_a_visitor_cannot_name_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "sight": '{"1": [], "2": [], "3": [], "4": [], "5": []}',
        "hearing": '{"1": [], "2": [], "3": [], "4": [], "5": []}',
        "puzzle": "agents Private\nx in 1..2\nPrivate is asked x",
        "trained": SAVED.read_text(),
        "rules": TABLES.read_text(),
    }
    for name, text in files.items():
        (tmp_path / "mine").write_text(text)
        Opening(**{name: "mine"})  # Whoever starts the page may.
        for value in "mine", tmp_path / "mine", "given":
            assert opened(f"{name}={value}").refusal
            assert opened("", (name, str(value))).refusal
    (tmp_path / "five-hats").write_text(files["puzzle"])
    assert opened("puzzle=five-hats&mind=exact").playing.puzzle.children == 5
    assert opened("learner=Ridge").refusal


@pytest.mark.parametrize(
    "address",
    [
        "children=201",
        "lessons=1001",
        "temperament=2=under-trained:5000",
        "children=21&sight=ring&mind=exact",
        "children=21&announce=p1 or p2&mind=exact",
        "children=9&hearing=ring",
        "children=7&sight=star&teacher=occam",
        "children=7&mapping=history&teacher=occam",
        "children=100&mapping=Memory",
        "teacher=practice&game=1001",
        "formula=" + "p" * 1001,
        "&".join(["utm_x=1"] * 2000),
        "children=3&children=4",
        "chidren=3",
        "round=-1",
    ],
    ids=lambda address: address[:40],
)
def test_an_address_is_held_to_the_limits(address):
    session = opened(address)
    assert session.refusal.message.startswith("This address cannot be opened.")
    assert session.choices == OPENING.choices


@given(
    st.sampled_from([*CHOICES, "go", "heard", "child", "mud", "tab", "pace", "formula", "scene"]),
    st.one_of(st.text(max_size=12), st.sampled_from(["", "0", "-1", "99", "1e9", "given", "none"])),
)
def test_any_text_in_any_control_is_used_or_refused_and_stays_text(control, text):
    session = opened("children=3&mind=exact&round=1", (control, text))
    assert 'class="face"' in board(session)
    session.use(control, f'"><script>{text}')
    assert "<script" not in board(session)


def test_a_users_own_mind_can_be_shown():
    class Optimist(Mind):
        def output(self, view, memory):
            return view.full(0.0)

    session = opened(opening=Opening(children=3, mind=Optimist()))
    visit_everything(session)
    assert "First mistake" in words(session)


def test_a_notebook_gets_a_plain_widget_that_answers_its_controls():
    import ipywidgets

    widget = show(3, muddy=[1, 3], seed=0)
    assert type(widget) is ipywidgets.VBox  # Solara's own frame would send telemetry.
    pane = widget.children[0].children[-1]
    pane.vue_used(["first", "step", "", ""])
    assert "Child 1 says unknown in round 1" in pane.screen["html"]


def test_without_the_web_extra_serve_says_how_to_add_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "solara", None)
    run = cli("serve")
    assert run.status == 2
    assert 'pip install ".[web]"' in run.err
