"""What "verified" means for a rule file, past the listing limit and after a change."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from learners.programs import learning, search
from learners.programs.clashes import describe_clashes
from learners.programs.compiler import CompiledProgram
from learners.regressors import layers_of
from learners.teachers.tutor import Tutor
from logic.answers import PAPER
from logic.muddy import MuddyChildren
from logic.programs.interpreter import Interpreter
from logic.programs.situations import count_situations, every_situation
from muddylab import compile_rules, learn_rules, paper_rules, parse_program, train
from tests.test_rule_files import RULES, random_program

ALARM = "\n".join(" & ".join(f"{g}{i}" for i in range(5)) + " -> alarm" for g in "abcde")


def consistent_situations(program):
    inputs = every_situation(program)
    inputs = inputs[~Interpreter(program).contradictions(inputs)[0]]
    return inputs, Interpreter(program).answers(inputs)


def learnable_programs(seeds):
    programs = (parse_program(random_program(seed)[0]) for seed in seeds)
    return [p for p in programs if p.inputs and len(consistent_situations(p)[0])]


def test_the_search_agrees_with_trying_every_situation():
    rng, verdicts = np.random.default_rng(0), []
    for program in learnable_programs(range(60)):
        assert count_situations(program) == len(every_situation(program))
        inputs, answers = consistent_situations(program)
        learner = learn_rules(program, seed=0).learner
        for noise in 0, 0.1, 0.3, 0.5:
            learner.coefs_[0] += rng.normal(0, noise, learner.coefs_[0].shape)
            said = PAPER.read(learner.predict(inputs * 1.0)).reshape(answers.shape)
            wrong = inputs[(said != answers).any(axis=1)]
            found = search.search(program, layers_of(learner))
            assert found.proved == (len(wrong) == 0) == (len(found.mistakes) == 0)
            assert {*map(bytes, found.mistakes)} <= {*map(bytes, wrong)}
            verdicts.append(found.proved)
    assert 0.2 < np.mean(verdicts) < 0.9


def test_a_compiled_network_is_proved_only_if_it_is_right():
    rng, verdicts = np.random.default_rng(0), []
    for program in learnable_programs(range(80)):
        inputs, answers = consistent_situations(program)
        compiled = CompiledProgram(program)
        assert compiled.prove(layers_of(compiled.learner))[0]
        for noise in 0.02, 0.1, 0.3:
            for part in layers_of(compiled.learner):
                part += rng.normal(0, noise, part.shape)
            verdicts.append(compiled.prove(layers_of(compiled.learner))[0])
            assert (compiled.answers(inputs) == answers).all() or not verdicts[-1]
    assert 0.1 < np.mean(verdicts) < 0.9


def test_one_mistake_in_a_million_million_situations_is_found():
    program = parse_program(" & ".join(f"x{i}" for i in range(40)) + " -> y")
    right = np.full((40, 1), 8.0), np.array([-316.0]), np.array([[0.25]]), np.array([0.75])
    assert search.search(program, right).proved
    lucky = np.arange(40) % 3 == 0
    weights = np.column_stack([right[0], np.where(lucky, 8.0, -8.0)])
    biases = np.array([-316.0, 4 - 8.0 * lucky.sum()])
    found = search.search(program, (weights, biases, np.full((2, 1), 0.25), np.array([1.0])))
    assert not found.proved
    assert found.mistakes.tolist() == [lucky.tolist()]


@pytest.mark.parametrize("seed", [1, 3])
def test_five_rules_of_five_are_tutored_until_proved(seed):
    network = learn_rules(parse_program(ALARM), seed=seed)
    assert (network.verified, network.sampled, network.situations) == (True, False, 2**25)
    assert network.conclude(*["a2", "a4", "b4", "c1", "c4", "e0", "e1", "e2", "e4"]) == {
        "alarm": "unknown"
    }
    one_short_each = np.array(list(product(1 - np.eye(5), repeat=5))).reshape(-1, 25)
    assert (abs(network.learner.predict(one_short_each) - 0.5) < 0.25).all()


def test_a_proof_that_runs_out_is_no_verification(cli, monkeypatch):
    Path("alarm.rules").write_text(ALARM)
    assert "Verified on all 33,554,432 situations, by a proof" in (
        cli("rules", "compile", "alarm.rules").out
    )
    Path("long.rules").write_text(" & ".join(f"x{i}" for i in range(21)) + " -> y")
    monkeypatch.setattr(learning, "search", lambda *a, **k: search.search(*a, **k, budget=1))
    run = cli("rules", "learn", "long.rules", "--seed", 0)
    assert run.status == 1
    assert "Not verified: tested on" in run.out
    data = cli("rules", "learn", "long.rules", "--seed", 0, "--json").json
    assert (data["verified"], data["sampled"]) == (False, True)


def test_random_lessons_promise_nothing_so_a_wrong_network_is_no_failure(cli):
    run = cli("rules", "learn", RULES / "weather.rules", "--lessons", 2, "--seed", 0)
    assert run.status == 0
    assert "It is wrong given" in run.out


@pytest.mark.parametrize("make", [learn_rules, compile_rules])
@pytest.mark.parametrize("text", ["rain & ~umbrella -> wet", ALARM], ids=["listed", "proved"])
def test_the_verdict_follows_the_learner(make, text):
    program = parse_program(text)
    network = make(program, seed=3)
    assert (network.verified, network.error, network.counterexample) == (True, 0, None)
    inputs = np.random.default_rng(0).integers(0, 2, (20, len(network.inputs)))
    network.learner.set_params(batch_size="auto").fit(inputs, np.ones(20))
    assert not network.verified
    assert network.error > 0
    given = network.counterexample
    assert network.conclude(*given) != Interpreter(program).conclude(*given)
    assert repr(network).endswith("not verified>")


def test_an_atom_that_starts_like_an_agent_is_an_atom():
    engine = Interpreter(parse_program("k8s -> cluster\nK8 s -> known\nK1p_2 -> paper"))
    assert list(map(str, engine.program.inputs)) == ["k8s", "K8 s", "K1 p2"]
    assert engine.conclude("K8S") == {"cluster": "yes", "known": "unknown", "paper": "unknown"}
    assert engine.conclude("k8  s", "K_1p2") == {
        "cluster": "unknown",
        "known": "yes",
        "paper": "yes",
    }


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ("oops: K1 q1 & K1 ~p2 & K1 ~p3 -> K1 ~p1", "K1 p1 is both yes (r1) and no (oops)"),
        ("oops: K1 q1 -> next K1 ~q2", "K1 q2 is both yes (t1, c3, c4) and no (oops)"),
    ],
)
def test_a_clash_that_games_run_into_is_named(extra, named):
    program = parse_program(paper_rules(3) + extra)
    [line] = describe_clashes(program, MuddyChildren(3))
    assert named in line
    trained = train(rules=program, seed=0)
    assert not trained.verified
    assert "all verified" not in trained.describe()


@pytest.mark.parametrize("children", [3, 9])
def test_the_papers_tables_clash_only_where_no_game_goes(children):
    assert describe_clashes(parse_program(paper_rules(children)), MuddyChildren(children)) == []


def test_learning_a_file_reports_its_lessons_as_it_goes():
    reports = []
    program = parse_program(paper_rules(3))
    network = learning.learn_program(
        program, Tutor(), None, 0, lambda *report: reports.append(report)
    )
    lessons = [done for done, total in reports if total == Tutor.most_lessons]
    assert len(lessons) > 3
    assert lessons == sorted(lessons)
    assert lessons[-1] == network.lessons
