"""Reading networks back as rules, and the experiment on the paper's claims."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners import decision_list
from logic.answers import WORDS, read
from muddylab import BadInput, claims, explain, train


@pytest.mark.parametrize("children", [5, 100])
def test_a_verified_child_reads_back_as_the_rules(children):
    found = explain(train(children, seed=0), child=2)
    assert found.rules == ["a claim was heard: no", "at_least > seen: yes", "otherwise: unknown"]
    assert found.departures == []


def follow(rules, row):
    """The answer that the printed rules give, read as Python."""
    known = {
        "at_least": row[-2],
        "seen": sum(row[:-2]),
        "claim": row[-1],
        "mud": dict(enumerate(row, 2)),
    }
    for rule in rules:
        condition, answer = rule.split(": ")
        condition = condition.replace("no claim was heard", "not claim").replace(
            "a claim was heard", "claim"
        )
        condition = re.sub(r"child (\d) is muddy", r"mud[\1]", condition)
        condition = re.sub(r"child (\d) is clean", r"not mud[\1]", condition)
        if condition == "otherwise" or eval(condition, known):
            return answer
    return None


@given(st.integers(1, 30), st.integers(0, 99))
def test_the_rules_are_exact_for_badly_trained_children_too(lessons, seed):
    trained = train(5, lessons=lessons, seed=seed)
    inputs, correct = trained.mapping.syllabi(trained.puzzle)[0].listed
    said, found = read(trained.learner(1).predict(inputs)), explain(trained)
    assert [follow(found.rules, row) for row in inputs] == [WORDS[code] for code in said]
    assert found.wrong == len(found.departures) == np.sum(said != correct[:, 0])


def test_explain_lists_departures(cli):
    cli("train", "--lessons", 5, "--seed", 0, "--out", "bad.json")
    assert "departs from logic" in cli("explain", "--trained", "bad.json").out
    assert (
        cli("explain", "--trained", "bad.json", "--json").json["rules"][-1].startswith("otherwise")
    )


def test_the_claims_experiment(tmp_path):
    value = claims(runs=4, seed=0, out=tmp_path).set_index(["study", "arm", "x"]).value.to_dict()
    assert [value["hidden", "compiled", n] for n in range(3, 11)] == [
        2**n - 1 for n in range(3, 11)
    ]
    assert value["hidden", "general", 10] < 12
    for baseline in "linear model", "one hidden unit":
        assert [value["verified", baseline, n] for n in range(3, 11)] == [1] * 8
    assert (
        value["kept", "rehearsing everything", 31] > 0.95 > 0.7 > value["kept", "no rehearsal", 31]
    )
    assert value["guessed", "general, paper mapping", 5] > 0.9
    assert value["guessed", "compiled", 5] == 0
    assert value["background", "half the rules compiled", 0] == pytest.approx(16 / 63)
    assert (tmp_path / "claims.png").exists()


def test_a_decision_tree_finishes_a_list_that_would_take_too_long(monkeypatch):
    monkeypatch.setattr(decision_list, "_CAREFUL_WORK", 0)
    trained = train(8, lessons=6, seed=0)
    inputs = trained.mapping.syllabi(trained.puzzle)[0].listed.inputs
    said, found = read(trained.learner(1).predict(inputs)), explain(trained)
    assert len(found.rules) > 10
    assert [follow(found.rules, row) for row in inputs] == [WORDS[code] for code in said]
    assert len(repr(found)) < 80


@pytest.mark.parametrize("mapping", ["count", "paper"])
def test_a_simple_childs_units_are_put_in_words(mapping):
    trained = train(3, teacher="occam", mapping=mapping, seed=0)
    compares, hears = sorted(line[7:] for line in explain(trained).units)
    assert compares.startswith("weighs only at_least - seen. As that goes from -1 to 1, it raises")
    sight = [1] if mapping == "count" else [1, 0]
    unknown, no = trained.learner(1).predict([[*sight, 1, 0], [*sight, 1, 1]])
    assert hears.endswith(
        f"claim. As that goes from 0 to 1, it lowers the output by {unknown - no:.2f}."
    )
    assert explain(train(3, mapping=mapping, seed=0)).units == []


def test_an_agent_who_is_never_asked_has_nothing_to_explain():
    trained = train(puzzle="agents A, B\nx in 1..2\nB sees x\nB is asked x > 1", seed=0)
    with pytest.raises(BadInput, match="such as child 2"):
        explain(trained, child=1)
