"""The command line, as people type it."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from muddylab import play
from tests.conftest import ROOT

SAVED = ROOT / "tests/data/class-v1.json"


def test_with_no_arguments_five_children_are_tutored_and_play():
    run = subprocess.run(
        [sys.executable, ROOT / "run_sim.py"], capture_output=True, text=True, check=True
    )
    assert run.stdout.startswith("5 children")
    assert "exactly as logic requires" in run.stdout


def test_help_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "muddylab", "--help"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"mesa", "sklearn", "numba", "numpy", "pandas"}


def test_play_shows_outputs_at_least_and_a_verdict(cli):
    out = cli("play", "--children", 3, "--muddy", "1,3", "--mind", "rules").out
    assert out.count("yes 1.00") == 2
    assert "at_least 2" in out
    assert "Solved in 3 rounds" in out


def test_the_first_mistake_is_marked_and_explained(cli):
    out = " ".join(
        cli("play", "--muddy", "1,3", "--temperament", "3=liar", "--seed", 0).out.split()
    )
    assert out.count("^ mistake") == 1
    assert "in round 2 child 3 said no, where logic required yes" in out
    assert "child 1 would have said yes in round 1" in out


def test_a_large_class_fits_a_screen(cli):
    lines = cli("play", "--children", 300, "--seed", 0).out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "exactly as logic requires" in lines[-1]


def test_a_drawn_seed_is_reported_and_replays_the_game(cli):
    first = cli("play", "--lessons", 9, "--slip", 0.2, "--sight", "ring", "--json").json
    assert cli(*shlex.split(first["command"])[1:], "--json").json == first


def test_train_then_play(cli):
    trained = cli("train", "--children", 4, "--out", "deep/class.json", "--json").json
    assert trained["verified"]
    assert len(trained["lessons"]) == 4
    assert cli("play", "--trained", "deep/class.json", "--json").json["textbook"]
    assert "already exists" in cli("train", "--out", "deep/class.json").err


def test_a_tutor_that_gives_up_fails_the_command(cli):
    run = cli(
        "train",
        "--hidden",
        1,
        "--children",
        6,
        "--sight",
        "blind",
        "--announce",
        "at least 2",
        "--seed",
        0,
    )
    assert run.status == 1
    assert "could not verify" in run.err


def test_curve_writes_a_table_and_a_figure_and_keeps_them(cli):
    arguments = "curve", "--lessons", 10, "--runs", 5, "--out", "fig"
    row = cli(*arguments, "--json").json["rows"][0]
    assert row["lessons"] == 1
    assert row["error_by_answer"].keys() == {"yes", "no", "unknown"}
    assert Path("fig/curve.png").read_bytes().startswith(b"\x89PNG")
    before = Path("fig/curve.csv").read_text()
    assert cli(*arguments).status == 2
    assert Path("fig/curve.csv").read_text() == before


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ('--muddy "1, 3"', "--muddy 1,3"),
        ("--muddy 3 --muddy 1", "--muddy 1,3"),
        ('--muddy " 3 1 "', "--muddy 1,3"),
        ('--muddy "[1, 2, 3]"', "--muddy 1-3"),
        ('--muddy NONE --announce "At  most 2"', '--muddy none --announce "at most 2"'),
        ("--announce at_least_2", '--announce "at least 2"'),
        ('--mind " Exact" --sight Ring', "--mind exact --sight ring"),
        (
            '--temperament "2 = Liar; 3: slips 0.5"',
            "--temperament 2=liar --temperament 3=slips:0.5",
        ),
        ("--teacher Random --lessons 9 --mapping COUNT", "--lessons 9 --mapping count"),
    ],
)
def test_options_as_people_type_them(cli, typed, clean):
    games = [cli("play", "--seed", 1, "--json", *shlex.split(text)).json for text in (typed, clean)]
    assert games[0]["rounds"] == games[1]["rounds"]
    assert games[0]["muddy"] == games[1]["muddy"]


def test_a_sight_file_as_windows_saves_it(cli):
    Path("sight.json").write_bytes(
        b'\xef\xbb\xbf{\r\n "2": ["3"],\r\n\r\n " 1": [3, 2], "3": []}\r\n'
    )
    assert cli("play", "--sight", "sight.json", "--json").json["sees"] == {
        "1": [2, 3],
        "2": [3],
        "3": [],
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--muddy none", '"at least 1" is false with 0 muddy'),
        ('--muddy 1 --announce "exactly 2"', '"exactly 2" is false with 1 muddy'),
        ('--announce "at least 9"', "cannot be true in a class of 5"),
        ('--announce "some"', '"at least K"'),
        ('--announce "at least -1"', '"at least K"'),
        ("--muddy 6", "no child 6"),
        ("--muddy 0", "no child 0"),
        ("--muddy 2,2", "child 2 is listed more than once"),
        ("--muddy one", "cannot read 'one'"),
        ("--children 0", "from 1 to 2,000"),
        ("--children 2001", "from 1 to 2,000"),
        ("--seed -1", "seed must be from 0"),
        ("--mind exakt", "Did you mean 'exact'"),
        ("--lessons 0", "lessons must be from 1"),
        ("--lessons 5 --teacher tutor", "random teacher"),
        ("--lessons 5 --mind rules", "lessons does not apply"),
        ("--trained nowhere.json", "Cannot read"),
        (f"--trained {SAVED} --children 6", "does not fit 6 children"),
        (f"--trained {SAVED} --sight line", "does not fit"),
        (f"--trained {SAVED} --hidden 3", "already trained"),
        (f"--trained {SAVED} --mind exact", "trained does not apply"),
        ("--sight ring --mind rules", "only the classic puzzle"),
        ("--turns 1-5 --mapping count", "only the classic puzzle"),
        ("--turns 1,2", "each of the 5 children once"),
        ("--sight rng", "Did you mean 'ring'"),
        ("--sight ring --children 301 --mind exact", "at most 300"),
        ("--sight ring --children 15", "Use the exact mind"),
        ("""--sight '{"1": [1], "2": []}'""", "child 1 sees itself"),
        ("""--sight '{"1": [3], "2": []}'""", "no child 3"),
        ("""--sight '{"1": [], "3": []}'""", "child 2 has no entry"),
        ("""--sight '{"1": [], "1": []}'""", "two entries"),
        ("""--sight '{"Ann": []}'""", "unknown child 'Ann'"),
        ("""--sight '{"1": 2}'""", "needs a list"),
        ("--temperament liar", "Write 2=liar"),
        ("--temperament 2=lier", "Did you mean 'liar'"),
        ("--temperament 2=liar:3", "does not take the number"),
        ("--temperament 2=liar,2=silent", "given two"),
        ("--temperament 2=slips:1.5", "from 0 to 1"),
        ("--slip 0.1 --temperament all=hasty", "no effect"),
        ("--turns 1-5 --temperament 2=hasty", "does not fit turns"),
        ("--slip nan", "from 0 to 1"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, arguments, cause):
    run = cli("play", *shlex.split(arguments))
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert len(run.err.splitlines()) == 1


@pytest.mark.parametrize("temperament", [{2: "liar"}, ["2=liar", "3=silent"]])
def test_a_game_with_temperaments_and_slips_replays(cli, temperament):
    game = play(temperament=temperament, slip=0.2, seed=1)
    assert cli(*shlex.split(game.command)[1:], "--json").json["rounds"] == game.rounds
