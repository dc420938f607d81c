"""Rule files: parsed, interpreted, compiled, learned and played."""

import random

import clingo
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.rule_files import load_program
from learners.programs.compiler import CompiledProgram
from logic.programs.interpreter import Interpreter, spread
from logic.programs.situations import every_situation
from muddylab import (
    BadInput,
    compile_rules,
    learn_rules,
    paper_rules,
    parse_program,
    play,
    run_batch,
    train,
)
from tests.conftest import ROOT, reference_games

RULES = ROOT / "examples/rules"
TABLES = RULES / "three_children.rules"


def random_program(seed):
    """One acyclic program in our notation and, written separately, in clingo's."""
    rng = random.Random(seed)
    atoms = [(rng.choice([0, 0, 1, 2]), f"a{index}") for index in range(8)]
    ours, theirs = [], []
    for _ in range(rng.randint(1, 14)):
        later = rng.random() < 0.25
        head = rng.randrange(0 if later else 3, len(atoms))
        body, conditions = [], []
        for agent, name in rng.choices(atoms if later else atoms[:head], k=rng.randint(0, 4)):
            absent, no = rng.random() < 0.4, bool(agent) and rng.random() < 0.4
            body.append(f"{'~' * absent}{f'K{agent} ' * bool(agent)}{'~' * no}{name}")
            conditions.append(f"{'not ' * absent}now({name},{'no' if no else 'yes'})")
        (agent, name), no = atoms[head], rng.random() < 0.3
        ours.append(
            f"{' & '.join(body)} -> {'next ' * later}{f'K{agent} ' * bool(agent)}{'~' * no}{name}"
        )
        conclusion = f"{'next' if later else 'now'}({name},{'no' if no else 'yes'})"
        theirs.append(f"{conclusion} :- {', '.join(conditions) or '#true'}.")
    return "\n".join(ours), "\n".join(theirs)


def fact(stage, signal):
    return f"{stage}({signal.atom.name},{'yes' if signal.yes else 'no'})"


@pytest.mark.parametrize("seed", range(150))
def test_the_interpreter_and_the_compiled_network_agree_with_clingo(seed):
    ours, theirs = random_program(seed)
    program = parse_program(ours)
    control = clingo.Control(["0", "--warn=none"])
    choices = "".join(
        f"{{{fact('given', s)}}}. {fact('now', s)} :- {fact('given', s)}.\n" for s in program.inputs
    )
    control.add(f"{theirs}\n{choices} :- given(A,yes), given(A,no).")
    control.ground()
    with control.solve(yield_=True) as models:
        expected = {frozenset(map(str, model.symbols(atoms=True))) for model in models}
    inputs = every_situation(program)
    for engine in Interpreter(program), CompiledProgram(program):
        settled = engine.settle(spread(program, inputs))
        stages = {"given": spread(program, inputs), "now": settled, "next": engine.advance(settled)}
        found = {
            frozenset(
                fact(stage, s)
                for stage, on in stages.items()
                for s, i in program.signals.items()
                if on[row, i]
            )
            for row in range(len(inputs))
        }
        assert found == expected


@pytest.mark.parametrize("mind", ["rules", "network", "compiled"])
def test_the_papers_tables_play_all_seven_games(mind):
    games = [game for game in reference_games("classic") if game["children"] == 3]
    assert len(games) == 7
    for game in games:
        assert play(muddy=game["muddy"], rules=TABLES, mind=mind, seed=0).rounds == game["rounds"]


@pytest.mark.parametrize("mind", ["rules", "network", "compiled"])
@pytest.mark.parametrize("children", [1, 2, 5, 7])
def test_generated_tables_are_textbook(children, mind):
    assert (
        run_batch(rules=parse_program(paper_rules(children)), mind=mind, games="all").textbook == 1
    )


def test_the_shipped_tables_are_the_generated_ones(cli):
    assert cli("rules", "tables").out == TABLES.read_text()


@pytest.mark.parametrize("mind", ["rules", "network", "compiled"])
@pytest.mark.parametrize(
    ("old", "new", "last"),
    [
        ("t1:", "# t1:", ["unknown", "unknown", "unknown"]),
        ("K1 q2 & K2 p2 & K3", "K1 q3 & K2 p2 & K3", ["yes", "yes", "unknown"]),
        ("K3 p3 -> K1 ~p1\n\n", "K3 p3 -> K1 p1\n\n", ["yes", "yes", "yes"]),
    ],
)
def test_editing_a_rule_changes_the_game(mind, old, new, last):
    program = parse_program(TABLES.read_text().replace(old, new))
    assert play(muddy=[1, 2], rules=program, mind=mind, seed=0).rounds[-1] == last


def test_a_class_taught_by_a_file_is_saved_with_it(tmp_path):
    train(rules=TABLES, out=tmp_path / "class.json")
    assert run_batch(trained=tmp_path / "class.json", games="all").textbook == 1


def test_what_next_concludes_holds_for_one_round_only():
    text = "children 2\nstart go\ngo -> next soon\nsoon -> next late\nlate & ~soon & ~go -> K1 p1"
    game = play(muddy=[1, 2], rules=parse_program(text), mind="rules")
    assert [answers[0] for answers in game.rounds] == ["unknown", "unknown", "yes"]


def test_knowing_not_differs_from_not_knowing():
    engine = Interpreter(parse_program("K1 ~p -> sure\n~K1 p -> unsure"))
    assert engine.conclude() == {"sure": "unknown", "unsure": "yes"}
    assert engine.conclude("K1 ~p") == {"sure": "yes", "unsure": "yes"}
    assert engine.conclude("K1 p") == {"sure": "unknown", "unsure": "unknown"}


@given(st.sampled_from(["\r\n", "\r", "\n\n  \n"]), st.booleans(), st.booleans())
def test_a_file_as_people_save_it(tmp_path_factory, newline, symbols, shouting):
    text = TABLES.read_text()
    if symbols:
        for plain, fancy in (
            ("&", "∧"),
            ("~", "¬"),
            ("->", "→"),
            ("next ", "○"),
            ("K1 q", "K_1q_"),
            (" ", "\xa0\t"),
        ):
            text = text.replace(plain, fancy)
    path = tmp_path_factory.mktemp("rules") / "tables.rules"
    path.write_bytes(
        (text.upper() if shouting else text).replace("\n", newline).rstrip().encode("utf-8-sig")
    )

    def meaning(program):
        return [
            ([one[:2] for one in rule.body], rule.head[:2], rule.next) for rule in program.rules
        ]

    assert meaning(load_program(path)) == meaning(load_program(TABLES))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a -> b\na & -> c", "line 2, column 5: unexpected '->'; expected an atom"),
        ("a b -> c", "line 1, column 3: unexpected 'b'"),
        ("a & b\n", "line 1, column 6: unexpected end of line"),
        ("a | b -> c", "line 1, column 3: unexpected '|'"),
        ("K0 p -> q", "line 1, column 1: unknown agent 0"),
        ("children 3\nK1 q1 & K4 p4 -> K1 p1", "line 2, column 9: unknown agent 4"),
        ("a -> b\nx & ~b -> a", "column \\d: a cycle within a round"),
        ("a -> ~K1 p", "line 1, column 6: not knowing cannot be concluded"),
        ("", "line 1, column 1: the file has no rules"),
        ("# only talk\n", "line 1, column 1: the file has no rules"),
        ("a -> b\n" * 20_001, "line 20001, column 1: a file holds at most 20,000 rules"),
        ("a & " * 100 + "a -> b", "line 1, column 1: a rule has at most 100 conditions"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_give_line_and_column(text, message):
    with pytest.raises(BadInput, match=message):
        parse_program(text)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules": RULES / "weather.rules"}, "never concludes K1 p1"),
        (
            {"rules": parse_program("rain -> K1 p1")},
            "column 1: nothing in the game or the file gives rain",
        ),
        ({"rules": TABLES, "children": 2}, "line 5, column 22: unknown agent 3 in a class of 2"),
        ({"rules": TABLES, "children": 4}, "written for 3 children"),
        ({"rules": TABLES, "mind": "exact"}, "rules does not apply"),
        ({"rules": TABLES, "mapping": "count"}, "gives its own"),
        ({"rules": TABLES, "teacher": "play"}, "uses no rules"),
        ({"mind": "compiled"}, "needs a rule file"),
    ],
)
def test_a_file_that_does_not_fit_the_game_is_refused(settings, message):
    with pytest.raises(BadInput, match=message):
        play(**settings)


def test_a_long_chain_needs_no_recursion():
    program = parse_program("\n".join(f"a{i} -> a{i + 1}" for i in reversed(range(10_000))))
    assert Interpreter(program).conclude("a0")["a10000"] == "yes"


@pytest.mark.parametrize("path", sorted(RULES.glob("*.rules")), ids=lambda path: path.stem)
def test_the_shipped_programs_are_learned_and_compiled(cli, path):
    learned, compiled = (cli("rules", how, path, "--json").json for how in ("learn", "compile"))
    assert learned["verified"]
    assert compiled["verified"]
    assert compiled["hidden"] == compiled["rules"]


def test_a_network_grows_only_if_it_must():
    assert learn_rules(RULES / "weather.rules", seed=0).hidden == 6
    patterns = [f"{p:08b}" for p in random.Random(0).sample(range(256), 100)]
    text = "\n".join(
        " & ".join(f"{'~' * int(bit)}x{i}" for i, bit in enumerate(p)) + " -> y" for p in patterns
    )
    network = learn_rules(parse_program(text), seed=0)
    assert network.verified
    assert network.hidden > 6


def test_a_learned_network_answers_for_itself():
    network = learn_rules(RULES / "weather.rules", seed=0)
    assert network.conclude("rain", "winter") == {"wet": "yes", "cold": "yes"}
    assert network.conclude("umbrella") == {"wet": "no", "cold": "no"}
    assert not learn_rules(RULES / "weather.rules", lessons=2, seed=0).verified


def test_contradictions_are_reported_by_label_and_left_out():
    network = learn_rules(
        parse_program("up: bird -> flies\ndown: penguin -> ~flies\nfar: flies -> travels")
    )
    [clash] = network.contradictions
    assert (clash.conclusion, clash.yes, clash.no) == ("flies", ["up"], ["down"])
    assert (clash.example, network.situations) == (["bird", "penguin"], 3)


def test_a_compiled_network_goes_on_learning():
    network = compile_rules(parse_program("rain & ~umbrella -> wet"))
    assert network.conclude("rain", "umbrella") == {"wet": "unknown"}
    x = np.array(
        [[rain, umbrella, wet] for rain in (-1, 1) for umbrella in (-1, 1) for wet in (-1, 1)]
    )
    network.learner.fit(x, x[:, 0])  # Now an umbrella is no help.
    assert network.conclude("rain", "umbrella") == {"wet": "yes"}
    assert network.conclude("umbrella") == {"wet": "unknown"}
