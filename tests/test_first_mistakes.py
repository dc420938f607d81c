"""What a newcomer types first either works, or is answered with what to type instead."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from muddylab import BadInput, ask, solve, sweep
from muddylab.cli import app

DICE = "agents A\nx in 1..6\nA sees x\nA is asked x > 3\n"


@pytest.fixture(autouse=True)
def beside_a_puzzle_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hats.puzzle").write_text(DICE)


def test_plain_english_is_answered_with_formulas_that_can_be_read():
    with pytest.raises(BadInput, match="Formulas read like") as refusal:
        ask("child 1 knows that child 2 is muddy")
    examples = str(refusal.value).split('"')[1::2]
    assert [ask(one, 3, muddy=[2]).holds for one in examples] == [True] * 4


def test_a_puzzle_file_is_found_without_its_ending():
    assert solve("hats").worlds == 6
    plan = {"puzzle": "hats", "mind": "exact", "games": "all", "replicates": 1}
    assert sweep(plan, workers=1)["games_played"].tolist() == [6]


def test_a_stray_puzzle_file_is_told_its_option():
    shown = CliRunner().invoke(app, ["play", "hats.puzzle"])
    assert shown.exit_code == 2
    assert "--puzzle hats.puzzle" in shown.output


def test_a_formula_that_names_too_many_children_is_told_so():
    with pytest.raises(BadInput, match="names 12 children"):
        ask(" or ".join(f"p{child}" for child in range(1, 13)), 2000)


def test_a_claim_about_many_agents_is_weighed_before_it_is_worked_out(monkeypatch):
    ring = {"children": 60, "sight": "ring", "muddy": [1]}
    assert ask("everyone knows muddy", **ring).true_in == 0
    monkeypatch.setattr("logic.worlds.limits.MAX_EFFORT", 10**7)
    assert ask("1 knows muddy", **ring).true_in == 0
    with pytest.raises(BadInput, match="limit of 10,000,000 steps"):
        ask("everyone knows muddy", **ring)
