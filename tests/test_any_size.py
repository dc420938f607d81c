"""The occam teacher, the proof for every size, and playing in another size."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from learners.mappings import CountMapping, PaperMapping
from learners.networks import Networks
from learners.proof import Reach, prove, reach_of
from learners.teachers.occam import OccamTeacher
from learners.training import train_class
from learners.transfer import seated_in
from logic.answers import PAPER, Thresholds
from logic.muddy import MuddyChildren
from muddylab import BadInput, run_batch, train


def network(*units, bias):
    """From a row for each unit: its weights on seen, at_least and claim; its bias; its output's."""
    rows = np.array(units, float)
    return rows[:, :3].T, rows[:, 3], rows[:, 4:], np.array([bias], float)


COMPARES, HEARS = (-4, 4, 0, -2, 0.25), (0, 0, 8, -4, -0.25)
RIGHT = network(COMPARES, HEARS, bias=0.5)


def outputs(layers, inputs):
    weights, biases, out_weights, out_biases = layers
    return (np.tanh(np.asarray(inputs, float) @ weights + biases) @ out_weights + out_biases)[:, 0]


def largest_by_trying(layers, children, thresholds=PAPER):
    inputs, answers = CountMapping().syllabi(MuddyChildren(children))[0].listed
    wrong = thresholds.read(outputs(layers, inputs)) != answers[:, 0]
    return int(inputs[wrong, 0].min(initial=children))


@pytest.mark.parametrize("mapping", ["count", "paper"])
@pytest.mark.parametrize("children", range(3, 8))
def test_an_occam_class_is_proved(children, mapping):
    for seed in range(3):
        trained = train(children, teacher="occam", mapping=mapping, seed=seed)
        assert prove(trained).proved
        assert np.count_nonzero(trained.learner(1).coefs_[1]) == 2


def test_occam_is_shown_nothing_but_its_own_class_and_learns_whatever_that_says():
    asked = set()

    class Contrary(CountMapping):
        def syllabi(self, puzzle):
            asked.add(puzzle.children)
            [syllabus, *_] = super().syllabi(puzzle)
            swapped = syllabus.listed._replace(answers=2 - syllabus.listed.answers)
            return [replace(syllabus, listed=swapped)] * puzzle.children

    trained = train_class(MuddyChildren(4), Contrary(), OccamTeacher(), seed=0)
    assert trained.verified
    assert asked == {4}
    said = trained.learner(1).predict([[50, 51, 0], [50, 9, 0], [50, 50, 1]])
    assert PAPER.read(said).tolist() == [0, 1, 2]
    assert not prove(trained).proved


def test_two_children_are_too_few_to_learn_from():
    assert prove(train(2, teacher="occam", seed=0)) == Reach(False, 2, exact=True)


@pytest.mark.parametrize(
    "puzzle",
    [{"children": 12}, {"children": 15, "mapping": "count"}, {"children": 3, "turns": "1-3"}],
)
def test_occam_teaches_other_sizes_and_puzzles(puzzle):
    assert train(teacher="occam", seed=0, **puzzle).verified


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"learner": DecisionTreeRegressor()}, "another learner"),
        ({"hidden": 200}, "up to 600 weights"),
        ({"children": 17, "mapping": "paper"}, "too many situations"),
    ],
)
def test_occam_refuses_what_it_cannot_teach(given, message):
    with pytest.raises(BadInput, match=message):
        train(teacher="occam", **given)


def test_a_network_written_by_hand_is_proved():
    assert reach_of(Networks.of([RIGHT])) == Reach(proved=True)


@pytest.mark.parametrize("edge", [1_000_003, 7_654_321_987])
@pytest.mark.parametrize("direction", [(1, 0, 0), (0, 1, 0), (1, -1, 0)])
def test_a_network_that_fails_only_past_a_million(direction, edge):
    # A third unit wakes when seen, at_least or their difference reaches the edge.
    late = (*(32 * np.array(direction)), 16 - 32 * edge, -0.5)
    reach = reach_of(Networks.of([RIGHT, network(COMPARES, HEARS, late, bias=0)]))
    first_seen = {(1, 0, 0): edge, (0, 1, 0): edge - 1, (1, -1, 0): edge + 1}[direction]
    assert reach == Reach(False, first_seen, exact=True)


def test_weights_that_nearly_cancel_fail_where_the_difference_adds_up():
    layers = network((-4, 4 + 2**-22, 0, -2, 0.25), HEARS, bias=0.5)
    reach = reach_of(Networks.of([layers]))
    assert 8_000_000 < reach.largest < 9_000_000
    before, after = outputs(layers, [[s, s, 1] for s in (reach.largest - 1, reach.largest)])
    assert before <= 0.25 < after


def test_a_fault_in_one_narrow_band_is_found():
    up, down = (32, 0, 0, 16 - 32 * 3e6, 0.5), (32, 0, 0, -16 - 32 * 3e6, -0.5)
    layers = network(COMPARES, HEARS, up, down, bias=0.5)
    assert reach_of(Networks.of([layers])) == Reach(False, 3_000_000, exact=True)


def test_a_difference_of_one_bit_is_not_proved():
    layers = network((-4, np.nextafter(4, 5), 0, -2, 0.25), HEARS, bias=0.5)
    reach = reach_of(Networks.of([layers]))
    assert not reach.proved
    assert reach.largest > 10**14


def test_an_output_that_creeps_up_to_a_threshold_is_not_proved():
    # Unknown tends to 0.25 exactly, which floating point reaches and reads as no.
    layers = network((-1, 1, 0, -0.5, 0.5), (0, 0, 80, -40, -0.25), bias=0.5)
    reach = reach_of(Networks.of([layers]))
    assert not reach.proved
    assert 5 < reach.largest <= largest_by_trying(layers, 60) < 60


@settings(max_examples=200)
@given(st.integers(0, 10**6), st.sampled_from([0.003, 0.03, 0.2]), st.booleans(), st.booleans())
def test_the_proof_agrees_with_trying_every_situation(seed, noise, tied, strict):
    rng, thresholds = np.random.default_rng(seed), Thresholds(0.1, 0.9) if strict else PAPER
    spare = rng.normal(0, noise, (2, 5))
    layers = network(*np.array([COMPARES, HEARS]) + rng.normal(0, noise, (2, 5)), *spare, bias=0.5)
    if tied:
        layers[0][1] = -layers[0][0]
    reach = reach_of(Networks.of([layers], thresholds))
    assert min(120 if reach.proved else reach.largest, 120) == largest_by_trying(
        layers, 120, thresholds
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_tutored_class_is_verified_up_to_its_reach_and_no_further(seed):
    trained = train(20, seed=seed)
    reach = prove(trained)
    assert reach.exact
    assert seated_in(trained, MuddyChildren(reach.largest)).verified
    assert not seated_in(trained, MuddyChildren(reach.largest + 1)).verified


@pytest.mark.parametrize("mapping", ["count", "paper"])
def test_a_class_of_three_plays_among_two_thousand(mapping):
    large = seated_in(train(3, teacher="occam", mapping=mapping, seed=1), MuddyChildren(2000))
    assert large.verified
    assert run_batch(trained=large, games=1, seed=0).textbook == 1


def test_folding_leaves_the_papers_network_as_it_was():
    trained = train(5, teacher="occam", seed=0)
    inputs = PaperMapping().syllabi(trained.puzzle)[0].listed.inputs
    counted = np.column_stack([inputs[:, :-2].sum(axis=1), inputs[:, -2:]])
    folded = seated_in(trained, MuddyChildren(12)).learner(7)
    assert folded.predict(counted) == pytest.approx(trained.learner(2).predict(inputs))


def test_children_are_seated_in_turn_with_their_temperaments():
    trained = train(3, mapping="count", temperament="2=slips:0.1", seed=0)
    seven = seated_in(trained, MuddyChildren(7))
    assert seven.temperaments == {2: "slips:0.1", 5: "slips:0.1"}
    assert (seven.learner(6).coefs_[0] == trained.learner(3).coefs_[0]).all()
    assert seated_in(seven, trained.puzzle) is trained
    assert seated_in(trained, MuddyChildren(2)).verified


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mapping": "paper"}, "each forehead a weight of its own"),
        ({"mapping": "history"}, "fits one size only"),
        ({"turns": "1-3"}, "no turns"),
        ({"announce": "at least 2"}, "only the number of children may differ"),
    ],
)
def test_a_class_that_cannot_change_size_says_why(given, message):
    trained = train(3, seed=0, **given)
    with pytest.raises(BadInput, match=message):
        seated_in(trained, MuddyChildren(4))
    assert (prove(trained).proved, prove(trained).largest) == (False, 3)
