"""Mappings that fit every size: the bounds mapping, and a user's own."""

import numpy as np
import pytest

from learners.mappings import BoundsMapping, Mapping, columns
from learners.mappings.by_count import situations_by_count
from learners.transfer import seated_in
from logic.answers import NOT_HEARD
from logic.inbox import Inbox
from logic.muddy import MuddyChildren
from logic.view import look
from muddylab import BadInput, explain, run_batch, train


def announcing(children, fewest, most):
    return MuddyChildren(children, announcements=f"at least {fewest} and at most {most}")


def rows_of(syllabus):
    return sorted(np.column_stack(syllabus.listed).tolist())


@pytest.mark.parametrize("children", range(1, 7))
def test_the_listed_situations_are_those_of_the_exact_reasoner(children):
    mapping, order = BoundsMapping(), np.random.default_rng(0).permutation(children)
    for most in range(children + 1):
        for fewest in range(most + 1):
            puzzle = announcing(children, fewest, most)
            played = rows_of(Mapping.syllabi(mapping, puzzle)[-1])
            assert rows_of(mapping.syllabi(puzzle)[0]) == played
            by_count = situations_by_count(puzzle, mapping, mapping.inputs, order)
            assert np.unique(by_count, axis=0).tolist() == played


@pytest.mark.parametrize(
    "announce", ["at least 2", "at most 30", "exactly 7", "at least 9 and at most 28", "none"]
)
def test_a_large_class_learns_any_bounds(announce):
    trained = train(40, announce=announce, seed=0)
    assert (trained.mapping.name, trained.verified) == ("bounds", True)
    for count in np.flatnonzero(trained.puzzle.allowed)[::5]:
        assert run_batch(trained=trained, games=1, muddy_count=int(count), seed=0).textbook == 1


def test_small_classes_keep_the_history_mapping():
    assert train(4, announce="at least 2", seed=0).mapping.name == "history"


@pytest.mark.parametrize("puzzle", [{"sight": "ring"}, {"announce": "muddy % 2 = 1"}])
def test_the_bounds_mapping_refuses_other_puzzles(puzzle):
    with pytest.raises(BadInput, match="bounds mapping fits only"):
        train(5, mapping="bounds", **puzzle)


def test_a_missed_broadcast_moves_no_bound():
    mapping = BoundsMapping()
    view = look(announcing(9, 2, 7), np.arange(9) < 4, np.arange(2), 0, 1)
    arrived = np.array([[1] * 9, [NOT_HEARD] * 9], np.int8)
    memory = mapping.remember(
        view.hearing(Inbox.following(view.heard, arrived)), mapping.start(view)
    )
    assert (memory.at_least.tolist(), memory.at_most.tolist()) == ([3, 2], [6, 7])


def test_a_child_of_the_bounds_mapping_reads_back_as_two_comparisons():
    found = explain(train(20, announce="at least 3 and at most 15", seed=0))
    assert {*found.rules} == {
        "at_most <= seen: no",
        "a claim was heard: no",
        "at_least > seen: yes",
        "a denial was heard: yes",
        "otherwise: unknown",
    }


class Rounds(Mapping):
    fits_every_size = True

    def inputs(self, view, memory):
        return columns(view, view.seen, view.round, view.another_claims)


def test_your_own_mapping_can_fit_every_size():
    assert run_batch(60, mapping=Rounds(), games=20, seed=0).textbook == 1
    small = train(4, mapping=Rounds(), teacher="occam", seed=0)
    assert seated_in(small, MuddyChildren(100)).verified
    assert not seated_in(train(4, mapping=Rounds(), seed=0), MuddyChildren(100)).verified


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (lambda view: view.foreheads[..., 1], "which children are muddy"),
        (lambda view: view.seat, "where the child sits"),
        (lambda view: view.others(view.foreheads), "number of inputs"),
    ],
)
def test_a_false_claim_to_fit_every_size_is_caught(extra, message):
    class Boastful(Rounds):
        def inputs(self, view, memory):
            return columns(view, super().inputs(view, memory), extra(view))

    trained = train(3, mapping=Boastful(), seed=0)
    with pytest.raises(BadInput, match=message):
        seated_in(trained, MuddyChildren(20)).describe()
