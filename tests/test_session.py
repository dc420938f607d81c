"""The page's behaviour, without a browser."""

import sys

import pytest

from environment.settings import Settings
from muddylab import BadInput
from muddylab.web.board import board
from muddylab.web.controls import controls
from muddylab.web.session import Session
from tests.conftest import ROOT


def opened(**settings):
    return Session.open(Settings.of(**settings), [1, 3], 0, 1)


def test_changing_the_mud_or_resetting_does_not_train_again():
    session = opened()
    for control, value in ("mud", "2"), ("muddy", "4"), ("deal", ""):
        assert session.changed(control, value).room().lineup is session.lineup


def test_a_control_drops_the_settings_that_it_makes_pointless():
    session = opened().changed("lessons", "7")
    assert session.lineup.trained.lessons == (7,) * 5
    assert session.changed("teacher", "tutor").lineup.trained.verified
    assert session.changed("mind", "rules").lineup.trained is None


def test_a_visitor_cannot_name_a_file(tmp_path):
    (tmp_path / "sight.json").write_text('{"1": [], "2": [], "3": [], "4": [], "5": []}')
    for control in "sight", "rules", "trained":
        with pytest.raises(BadInput, match="Unknown"):
            opened().changed(control, str(tmp_path / "sight.json"))


def test_a_saved_class_and_a_sight_file_stay_on_offer():
    saved = opened(trained=ROOT / "tests/data/class-v1.json")
    assert saved.changed("mind", "exact").lineup.puzzle.children == 3
    session = opened(sight={1: [2], 2: [3], 3: []})
    assert (
        session.changed("sight", "ring").changed("sight", "as given").lineup.puzzle
        == session.lineup.puzzle
    )


def test_the_inspector_shows_the_output_that_was_said():
    session = opened(slip=0.3, lessons=12)
    room = session.room()
    room.step()
    room.step()
    for child in room.children:
        if child.output == child.output:
            assert f"output {child.output:z.2f}" in board(room, child.number, "", {})
    assert 'value="0.3"' in controls(session)


def test_without_the_web_extra_serve_says_how_to_add_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "solara", None)
    run = cli("serve")
    assert run.status == 2
    assert 'pip install ".[web]"' in run.err
