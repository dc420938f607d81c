"""The example puzzles' published answers, and `solve` and `ask` as people use them."""

import pickle
import subprocess
import sys

import pytest

from environment.puzzle_files import EXAMPLES, load_puzzle
from learners.mappings import HistoryMapping
from logic.errors import BadInput
from muddylab import ask, play, solve, train

GAMES = [name for name, path in EXAMPLES.items() if "is asked" in path.read_text()]


@pytest.mark.parametrize(
    ("name", "worlds_given", "solutions"),
    [
        ("sum-and-product", 2352, [(4, 13)]),
        ("cheryls-birthday", 10, [("July", 16)]),
        ("cheryls-age", 16, [(9, 4, 4)]),
        ("my-number-is-50", 134_550, [(50, 20, 30)]),
        ("consecutive-numbers", 40, [(1, 2), (2, 3), (18, 17), (19, 18)]),
    ],
)
def test_published_solutions(name, worlds_given, solutions):
    solution = solve(name)
    assert solution.lines[1].worlds == worlds_given
    assert [tuple(one.values()) for one in solution.solutions] == solutions


def test_published_checks_and_games():
    stamps = solve("eight-stamps")
    assert (stamps.lines[1].worlds, stamps.worlds, stamps.checks) == (19, 7, [True])
    assert solve("five-hats").checks == [True]
    assert solve("dining-cryptographers").checks == [True] * 4
    game = play(puzzle="logicians-in-a-bar", world="beer1=true, beer2=1, beer3=yes", mind="exact")
    assert game.rounds[2] == ["unknown", "unknown", "yes"]


def test_the_muddy_children_in_a_file_play_as_the_built_in_ones():
    for seed in range(6):
        told = play(puzzle="muddy-children", mind="exact", seed=seed)
        assert told.rounds == play(3, world=told.world, mind="exact").rounds


@pytest.mark.parametrize("name", [name for name in GAMES if "consecutive" not in name])
def test_networks_learn_the_examples_that_have_a_short_game(name):
    trained = train(puzzle=name, seed=0)
    assert trained.verified
    assert play(trained=trained, seed=1).textbook


def test_a_named_value_gets_an_input_for_each_name():
    puzzle = load_puzzle(
        "agents A, B\nhat in red, blue\nx in 1..3\nA sees hat, x\nB sees x > 1\nB is asked x"
    )
    labels = [HistoryMapping().labels(puzzle, seat) for seat in (0, 1)]
    assert labels[0] == ["hat = red", "hat = blue", "x", "round", "B said", "B since"]
    assert labels[1][:3] == ["x > 1", "unused", "unused"]
    assert HistoryMapping().width(puzzle) == 6


def test_a_file_as_people_save_it_is_the_same_puzzle(tmp_path):
    clean = EXAMPLES["logicians-in-a-bar"].read_text()
    typed = clean.replace(" sees ", "\tSEES\u00a0").replace(", ", " ,").replace("\n", " \r\n\r\n")
    (tmp_path / "bar.txt").write_bytes(typed.encode("utf-8-sig"))
    puzzle = load_puzzle(tmp_path / "bar.txt")
    assert {puzzle, pickle.loads(pickle.dumps(puzzle))} == {load_puzzle("Logicians in a bar")}
    assert puzzle != load_puzzle(clean.replace("Cat sees beer3", "Cat sees beer2"))


@pytest.mark.parametrize(
    ("world", "cause"),
    [
        ("a=1", "2 worlds have a=1"),
        ("a=1, b=5", "not possible"),
        ("a=1, c=2", "column 6: unknown name 'c'"),
        ("a=one", "a is a whole number"),
        ("1, 2", "as in x=4, y=13"),
    ],
)
def test_a_world_must_be_one_possible_world(world, cause):
    puzzle = load_puzzle("consecutive-numbers-game")
    assert puzzle.world("A = 0").tolist() == puzzle.world({"b": 1, "a": 0}).tolist() == [0, 1]
    with pytest.raises(BadInput, match=cause):
        puzzle.world(world)


def test_solve_at_the_command_line(cli):
    data = cli("solve", "sum-and-product", "--json").json
    assert (data["worlds"], data["solutions"], data["checks"]) == (1, [{"x": 4, "y": 13}], [])
    assert "given x < y and x + y <= 100 2,352" in " ".join(
        cli("solve", "sum-and-product").out.split()
    )
    assert "cheryls-birthday" in cli("solve").out
    run = cli("solve", "sum-and-produce")
    assert run.status == 2
    assert "Did you mean 'sum-and-product'" in run.err


def test_a_solution_shows_itself_briefly_and_keeps_text_as_text():
    solution = solve("# <b>Mine</b>\nx in 1..20000\ncheck x < 5")
    assert repr(solution) == "<Solution of <b>Mine</b>: 20,000 worlds left>"
    assert "&lt;b&gt;Mine" in solution._repr_html_()
    assert "check x &lt; 5" in solution._repr_html_()
    assert solution.verdict()[0] == "The check on line 3 is false in some world."
    assert (solution.worlds, len(solution.solutions)) == (20_000, 10_000)


def test_ask_shows_its_reading_the_chain_and_the_ladder(cli):
    words = (
        "ask",
        "everyone knows that everyone knows that at least 1",
        "--children",
        3,
        "--muddy",
        "1,2",
    )
    silent = cli(*words, "--announce", "none", "--json").json
    assert (silent["holds"], silent["true_in"], silent["worlds"]) == (False, 1, 8)
    assert [link["muddy"] for link in silent["witness"]] == [[2], []]
    assert (silent["ladder"]["depth"], silent["ladder"]["common"]) == (1, False)
    out = " ".join(cli(*words).out.split())
    assert (
        '"at least 1" is common knowledge. Without the announcement it is known to depth 1' in out
    )
    later = cli("ask", "K1 p1", "--children", 3, "--muddy", 1, "--muddy", 2, "--round", 1)
    assert "Read as: 1 knows that p1\nTrue after round 1" in later.out


def test_announcements_in_turn_are_not_one_conjunction():
    ignorant = "not 1 knows whether p1"
    assert ask("true", 2, "all", announce=["at least 1", ignorant]).worlds == 2
    assert ask("true", 2, "all", announce=f"at least 1 and {ignorant}").worlds == 3


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("solve sum-and-product", "mesa numba pandas scipy oxidd sklearn"),
        ("ask p1 --children 3", "mesa numba pandas oxidd sklearn"),
    ],
)
def test_questions_import_nothing_heavy(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "muddylab", *words.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "lark" in loaded
    assert not loaded & set(unwanted.split())


def test_the_classic_puzzle_needs_no_parser_and_no_diagrams():
    program = (
        "import sys; from logic.exact import reasoner; from logic.muddy import MuddyChildren;"
        "puzzle = MuddyChildren(9, None, 'At least one'); reasoner(puzzle).textbook(puzzle.mud(1));"
        "print({'lark', 'oxidd', 'scipy'} & sys.modules.keys())"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout.strip() == "set()"
