"""Unreliable children, and those who listen to them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from learners.experience import Newcomer, gather
from learners.listeners.fuzzy_network import Fuzzy, FuzzyNetwork
from learners.mappings import columns
from learners.networks import as_regressor
from logic.bayes import BayesMind
from muddylab import Classroom, batch, play, trust


def said(child, game):
    return [answers[child - 1] for answers in game.rounds]


@pytest.mark.parametrize("mind", ["network", "rules", "exact"])
def test_each_temperament(mind):
    def third(temperament):
        return said(3, play(4, [1, 2, 3], mind=mind, temperament={3: temperament}, seed=0))

    assert third("liar")[:3] == ["unknown", "unknown", "no"]
    assert set(third("silent")) == {"unknown"}
    assert third("hasty")[:2] == ["unknown", "yes"]
    assert third("slips:0")[:3] == ["unknown", "unknown", "yes"]
    assert third("slips:1")[0] != "unknown"


def test_an_under_trained_child_has_a_poor_network_of_its_own():
    rows = batch(temperament="2=under-trained:2", games="all", seed=0)
    assert set(rows.mistake_child.dropna()) == {2}
    assert (
        Classroom(mind="rules", temperament="2=under-trained", rng=0).child(2).learner is not None
    )


def test_a_slip_is_either_other_answer_with_the_stated_chance():
    rows = batch(1, mind="rules", slip=0.2, games=40_000, seed=0)
    assert (rows.mistake_round == 1).sum() / len(rows) == pytest.approx(0.2, abs=0.01)
    assert ((rows.rounds == 1) & (rows.wrong == 1)).mean() == pytest.approx(0.1, abs=0.01)


def test_a_cascade_names_who_erred_and_who_was_misled():
    game = play(4, [1, 2, 3], temperament="1=hasty", seed=0)
    assert [(one.round, one.child, one.misled) for one in game.cascade] == [
        (2, 1, False),
        (3, 2, True),
        (3, 3, True),
        (3, 4, True),
    ]


def test_the_bayes_posterior_is_how_often_the_child_turns_out_muddy():
    lineup, bayes = Classroom(4, mind="rules", slip=0.2, rng=0).lineup, BayesMind((0.2,) * 4)
    mud = lineup.puzzle.deal(0, np.arange(100_000))

    def belief(view, memory):
        return columns(view, memory.muddy.round(4))

    met = gather(lineup.puzzle, [Newcomer(), *lineup.minds[1:]], bayes, belief, mud, seats=[0])[0]
    common = met.times > 3000
    assert common.sum() >= 5
    assert met.muddy_share[common] == pytest.approx(met.inputs[common, 0], abs=0.025)


def test_learned_listeners_come_close_to_bayes(cli):
    found = cli(
        "trust", "--children", 5, "--slip", 0.05, "--games", 50_000, "--seed", 0, "--json"
    ).json
    trusting, bayes = found["listeners"]["trusting"], found["listeners"]["bayes"]
    for name in "wary", "fuzzy":
        listener = found["listeners"][name]
        assert listener["wrong"] <= trusting["wrong"] / 4
        assert listener["right"] == pytest.approx(bayes["right"], abs=0.03)
        assert listener["wrong"] == pytest.approx(bayes["wrong"], abs=0.01)


def test_with_no_slips_every_listener_is_textbook(tmp_path):
    table = trust(slip=0, games=2000, slips=[], sizes=[3], seed=0, workers=1, out=tmp_path)
    assert table.textbook.tolist() == [1] * 8
    assert (tmp_path / "trust.png").exists()


def test_against_a_liar_the_record_helps():
    table = trust(temperament="2=liar", listeners=["wary", "forgetful"], seed=0, workers=1)
    wary, forgetful = table.itertuples()
    assert wary.wrong_high < forgetful.wrong_low
    assert wary.right - wary.wrong > forgetful.right - forgetful.wrong


def fuzzy_case(seed):
    rng = np.random.default_rng(seed)
    first, second = (
        Fuzzy(rng.normal(size=size), rng.uniform(0, 0.8, size)) for size in ((4, 5), (6, 1))
    )
    centres = rng.uniform(0, 2, (7, 3))
    return rng, FuzzyNetwork(first, second), Fuzzy(centres, centres * rng.random((7, 3)))


seeds = st.integers(0, 999)


@given(seeds)
def test_the_fuzzy_gradient(seed):
    rng, network, inputs = fuzzy_case(seed)
    case = inputs, Fuzzy(rng.random(7), rng.random(7) / 5), rng.uniform(1, 3, 7)
    numeric = approx_fprime(network.flat(), lambda flat: network.shaped(flat).loss(*case)[0])
    assert network.loss(*case)[1].flat() == pytest.approx(numeric, abs=1e-4)


@given(seeds, st.floats(0, 1), st.floats(0, 1))
def test_cuts_nest(seed, one, other):
    _, network, inputs = fuzzy_case(seed)
    outer, inner = (network.cut(inputs, level) for level in sorted([one, other]))
    assert (np.diff([outer[0], inner[0], inner[1], outer[1]], axis=0) >= -1e-12).all()


@given(seeds, st.floats(0, 1))
def test_the_output_encloses_every_crisp_network_inside_the_cuts(seed, level):
    rng, network, inputs = fuzzy_case(seed)
    low, high = network.cut(inputs, level)
    for _ in range(20):
        x, first, second = (
            np.where(rng.random(part.centre.shape) < 0.5, *part.cut(level))
            for part in (inputs, network.first, network.second)
        )
        crisp = 1 / (1 + np.exp(-x @ first[:-1] - first[-1])) @ second[:-1, 0] + second[-1, 0]
        assert (low - 1e-12 <= crisp).all()
        assert (crisp <= high + 1e-12).all()


@given(seeds)
def test_zero_spread_gives_an_ordinary_network(seed):
    rng = np.random.default_rng(seed)
    layers, x = tuple(rng.normal(size=size) for size in ((3, 5), 5, (5, 1), 1)), rng.random((7, 3))
    for end in FuzzyNetwork.around(layers, 0).cut(Fuzzy(x, 0 * x), 0):
        assert end == pytest.approx(as_regressor(layers).predict(x))


def test_training_lowers_the_fuzzy_loss_and_keeps_spreads_sound():
    rng, network, inputs = fuzzy_case(0)
    case = inputs, Fuzzy(rng.random(7), np.full(7, 0.1)), np.ones(7)
    trained = network.fit(*case, steps=100)
    assert trained.loss(*case)[0] < network.loss(*case)[0] / 10
    assert min(trained.first.spread.min(), trained.second.spread.min()) >= 0


def test_bayes_knows_slips_however_they_are_given():
    given = {"slip": 0.1}, {"temperament": "all=slips:0.1"}
    one, other = (batch(listener="bayes", games=300, seed=0, **way) for way in given)
    assert one.equals(other)
