"""Mappings, teachers and verification."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor

from learners.mappings.counting import CountMapping, PaperMapping, _drawn_paper
from logic import chance
from logic.answers import read
from logic.muddy import MuddyChildren
from muddylab import BadInput, Mapping, NotVerified, columns, curve, play, run_batch, train
from tests.strategies import puzzles


def rows(syllabus):
    return sorted(np.hstack(syllabus.listed).tolist())


@pytest.mark.parametrize(("children", "count"), [(3, 11), (5, 63), (10, 3327)])
def test_how_many_situations_there_are(children, count):
    assert len(PaperMapping().syllabi(MuddyChildren(children))[0].listed.inputs) == count


@pytest.mark.parametrize("mapping", [PaperMapping(), CountMapping()])
@pytest.mark.parametrize("children", [1, 2, 3, 6])
def test_listed_situations_are_those_that_exact_children_meet(mapping, children):
    puzzle = MuddyChildren(children)
    for listed, met in zip(mapping.syllabi(puzzle), Mapping.syllabi(mapping, puzzle), strict=True):
        assert rows(listed) == rows(met)


def test_situations_too_many_to_list_are_drawn_uniformly():
    drawn = np.hstack(_drawn_paper(4, chance.key(np.arange(63_000))))
    distinct, times = np.unique(drawn, axis=0, return_counts=True)
    assert distinct.tolist() == rows(PaperMapping().syllabi(MuddyChildren(5))[0])
    assert np.abs(times - 1000).max() < 130


@pytest.mark.parametrize("children", range(1, 31))
def test_defaults_verify_on_twenty_seeds(children):
    for seed in range(20):
        trained = train(children, seed=seed)
        inputs, answers = trained.mapping.syllabi(trained.puzzle)[0].listed
        # scikit-learn has the last word, on a different child each time.
        assert (read(trained.learner(seed % children + 1).predict(inputs)) == answers[:, 0]).all()
        assert trained.verified
    assert trained.mapping.name == ("paper" if children <= 10 else "count")


@pytest.mark.parametrize(("children", "most"), [(5, 20), (100, 40)])
def test_the_tutor_needs_few_lessons(children, most):
    assert np.mean([train(children, seed=seed).lessons for seed in range(5)]) <= most


def test_a_tutor_that_cannot_verify_says_so():
    with pytest.raises(NotVerified, match="could not verify child"):
        train(3, learner=DummyRegressor(), seed=0)


def test_verification_tells_good_children_from_bad():
    trained = train(5, lessons=25, seed=1)
    inputs, answers = trained.mapping.syllabi(trained.puzzle)[0].listed
    wrong = np.array(
        [read(trained.learner(c).predict(inputs)) != answers[:, 0] for c in range(1, 6)]
    )
    assert trained.verified_children == tuple(~wrong.any(axis=1))
    assert len(set(trained.verified_children)) == 2
    assert trained.errors.error == pytest.approx(wrong.mean())
    assert trained.errors.by_answer["yes"] == pytest.approx(wrong[:, answers[:, 0] == 2].mean())


@pytest.mark.parametrize(
    "learner",
    [
        KNeighborsRegressor(1),
        MLPRegressor(hidden_layer_sizes=6, activation="logistic", solver="lbfgs"),
    ],
)
def test_your_own_estimator_trains_through_its_own_fit(learner):
    game = play(3, [1, 2], learner=learner, seed=0)
    assert game.textbook
    assert type(game.lineup.trained.learner(1)) is type(learner)


def test_the_papers_curve():
    table = curve(seed=0).set_index("lessons")
    assert table.index.tolist() == list(range(1, 151))
    assert table.error[1] > 0.5
    assert table.error[40] <= 0.01
    assert table.error[150] <= 0.0005
    assert table.error_unseen[10] > table.error[10]
    assert (table.error_low <= table.error).all()
    assert (table.error <= table.error_high).all()
    assert table.solved[1] < 0.05
    assert table.solved[150] > 0.99


def test_the_curves_first_class_is_the_class_that_play_trains():
    solved = curve(lessons=15, runs=5, seed=4).solved.iloc[-1]
    assert 0 < solved < 1
    assert solved == run_batch(lessons=15, games="all", seed=4).solved


def test_past_sixteen_children_the_paper_mapping_is_sampled_and_never_verified():
    trained = train(17, mapping="paper", lessons=200, seed=0)
    assert not trained.verified
    assert 0 < trained.errors.error < 0.3
    assert curve(17, mapping="paper", lessons=3, runs=2, seed=0).error_unseen.notna().all()
    with pytest.raises(BadInput, match="too many situations"):
        train(17, mapping="paper")


@given(puzzles(6), st.integers(0, 99))
def test_tutored_children_play_any_puzzle_by_the_textbook(puzzle, seed):
    assert run_batch(games="all", seed=seed, **puzzle).textbook == 1


@settings(max_examples=4)
@given(st.integers(0, 99), st.sampled_from([0.6, 0.8, 0.9]))
def test_tutoring_verifies_random_graphs_of_ten(seed, density):
    graph = nx.convert_node_labels_to_integers(nx.gnp_random_graph(10, density, seed, True), 1)
    assert run_batch(sight=graph, games="all", seed=seed).textbook == 1


def test_a_mapping_that_hides_what_matters_is_refused():
    class Forgetful(Mapping):
        def inputs(self, view, memory):
            return columns(view, view.seen, memory.claim)

    with pytest.raises(BadInput, match="same inputs in situations that call for different answers"):
        train(3, mapping=Forgetful())
