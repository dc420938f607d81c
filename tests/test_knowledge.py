"""Questions about who knows what, against SMCDEL and against the definitions."""

import json
from itertools import islice
from math import comb
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic.errors import BadInput
from logic.exact import reasoner
from logic.formulas.meaning import evaluate
from logic.formulas.tree import children_named
from logic.knowledge import Knowledge
from logic.muddy import MuddyChildren
from logic.transcript import Transcript
from logic.witness import climb, refute
from tests.definition import Model, rounds_by_definition
from tests.test_reasoners import FORMULAS, file_puzzles, muddy_formulas, muddy_puzzles, reasoners


def test_every_formula_that_smcdel_answered():
    for text in (Path(__file__).parent / "data/formulas.jsonl").read_text().splitlines():
        case = json.loads(text)
        sees = case["sees"] and tuple(map(tuple, case["sees"].values()))
        puzzle = MuddyChildren(case["children"], sees, case["announcement"])
        mud, formula = puzzle.mud(case["muddy"]), puzzle.formula(case["formula"])
        knowledge = Knowledge.in_textbook(puzzle, mud, case["round"])
        expected = case["holds"], case["true_in"], case["worlds"]
        assert (
            knowledge.holds(formula, mud),
            knowledge.count(formula),
            knowledge.count(),
        ) == expected
        said = reasoner(puzzle).textbook(mud).until(case["round"])
        for engine in reasoners(puzzle):
            worlds = engine.after(said, children_named(formula))
            truth = evaluate(formula, worlds)
            assert (worlds.at(truth, mud), worlds.count(truth), worlds.count()) == expected


def symmetric_puzzles():
    puzzles = st.builds(
        MuddyChildren, st.integers(2, 4), st.none(), st.sampled_from(["none", "at least 1"])
    )
    return puzzles.map(lambda puzzle: (puzzle, Model.of_muddy(puzzle)))


@settings(max_examples=150)
@given(muddy_puzzles(3) | symmetric_puzzles() | file_puzzles(), st.integers(0, 2), st.data())
def test_formulas_witnesses_and_ladders_follow_the_definition(case, rounds, data):
    puzzle, model = case
    texts = muddy_formulas(puzzle.children, 3) if isinstance(puzzle, MuddyChildren) else FORMULAS
    formula, world = puzzle.formula(data.draw(texts)), data.draw(st.sampled_from(model.worlds))
    said, row, everyone = Transcript.empty(puzzle.children), np.array(world), range(puzzle.children)
    for answers, later in islice(
        rounds_by_definition(puzzle, model, puzzle.told.story.questions), rounds
    ):
        said, model = said.after(np.array(answers[world])), later

    def follow(links):
        here = world
        for seats, there in links:
            assert tuple(there) in model.alike(seats, here)
            here = tuple(there)
        return here

    depth, near = 0, {world}
    while depth <= len(model.worlds) and all(model.value(formula, w) for w in near):
        depth, near = depth + 1, {w for n in near for s in everyone for w in model.alike([s], n)}
    for engine in reasoners(puzzle):
        worlds = engine.after(said, children_named(formula))
        truth, left = evaluate(formula, worlds), worlds.rows(99)
        assert worlds.at(truth, left).tolist() == [
            model.value(formula, tuple(w)) for w in left.tolist()
        ]
        ladder = climb(worlds, everyone, truth, row)
        assert ladder.holds == (depth > 0)
        assert ladder.depth == (None if depth > len(model.worlds) else max(0, depth - 1))
        assert ladder.common or not model.value(formula, follow(ladder.links))
        if not ladder.holds:
            witness = refute(formula, worlds, row)
            end = follow(witness.links)
            if not witness.differs and witness.broken[0].factual:
                assert not model.value(witness.broken[0], end)


@pytest.mark.parametrize(("children", "muddy"), [(3, 2), (5, 5), (2000, 700)])
def test_the_announcement_turns_a_finite_ladder_into_common_knowledge(children, muddy):
    puzzle = MuddyChildren(children)
    mud = puzzle.mud(range(1, muddy + 1))
    ladder = Knowledge.before_announcements(puzzle).ladder("at least 1", mud)
    assert (ladder.depth, len(ladder.links)) == (muddy - 1, muddy)
    assert not ladder.links[-1].world.any()
    assert Knowledge(puzzle).ladder("at least 1", mud).common


def test_knowledge_in_a_large_class():
    puzzle = MuddyChildren(1000)
    mud = puzzle.mud("1-400")
    before, then = (Knowledge.in_textbook(puzzle, mud, round) for round in (398, 399))
    claim = "1 knows that p1 and 1000 knows that 2 knows whether p2"
    assert not before.holds(claim, mud)
    assert then.holds("1 knows that p1 and not 1000 knows that 2 knows whether p2", mud)
    assert then.count("someone knows muddy") == comb(1000, 400)
    assert Knowledge.in_textbook(puzzle, mud, 9999).worlds().tolist() == [mud.tolist()]
    with pytest.raises(BadInput, match="too many worlds"):
        then.worlds()


def test_a_formula_that_names_many_children_falls_to_diagrams():
    puzzle = MuddyChildren(40)
    some = " or ".join(f"p{child}" for child in range(1, 31))
    assert Knowledge(puzzle).count(f"40 knows that ({some})") == 2**40 - 2**10


@pytest.mark.parametrize("children", [3, 12])
@pytest.mark.parametrize("turns", [False, True])
def test_look_alike_classes_pair_the_worlds_that_differ_in_one_forehead(children, turns):
    order = range(1, children + 1) if turns else None
    knowledge = Knowledge(MuddyChildren(children, None, "at most 2", order))
    worlds, classes = knowledge.worlds(), knowledge.classes()
    differ = worlds[:, None] != worlds
    for seat, numbers in enumerate(classes):
        assert ((numbers[:, None] == numbers) == ~np.delete(differ, seat, 2).any(axis=2)).all()


def test_a_world_that_a_wrong_answer_ruled_out_is_refused():
    puzzle = MuddyChildren(3)
    knowledge = Knowledge(puzzle, Transcript.empty(3).after(np.array([2, 1, 1])))
    assert knowledge.worlds().tolist() == [[True, False, False]]
    assert not knowledge.is_possible(puzzle.mud("1,2"))
    with pytest.raises(BadInput, match="ruled out"):
        knowledge.holds("p1", puzzle.mud("1,2"))
