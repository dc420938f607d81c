"""The population trainer, against scikit-learn from the same start."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from learners.course import child_keys
from learners.estimators import Estimators
from learners.kernels import running
from learners.kernels.arguments import Descent, Rows
from learners.kernels.backprop import EPSILON, descend
from learners.lessons import Lessons, Schedule, Situations
from learners.mappings import CountMapping
from learners.networks import Networks
from learners.regressors import as_regressor
from learners.teachers.tutor import Tutor
from learners.training import enrol
from logic.answers import read
from logic.muddy import MuddyChildren
from muddylab import train

shapes = st.tuples(st.integers(1, 9), st.integers(1, 20), st.integers(1, 3), st.integers(1, 40))


def problem(width, hidden, outputs, rows):
    rng = np.random.default_rng([width, hidden, outputs, rows])
    sizes = (width, hidden), hidden, (hidden, outputs), outputs
    layers = tuple(rng.normal(size=size) for size in sizes)
    return (
        layers,
        rng.normal(size=(rows, width)),
        rng.random((rows, outputs)),
        rng.uniform(1, 3, rows),
    )


def ours(layers, x, y, weights, epochs, rate, alpha):
    net, loss = Networks.of([layers]), np.zeros(1)
    rows = Rows(x, y, weights, np.array([0, len(x)]))
    descend(net.weights(), rows, None, Descent(epochs, rate, alpha, 0.0), loss)
    return net.layers(0), loss[0]


def theirs(layers, x, y, weights, epochs, rate, alpha):
    regressor = as_regressor(tuple(part.copy() for part in layers))
    regressor.set_params(learning_rate_init=rate, alpha=alpha, shuffle=False)
    for _ in range(epochs):
        regressor.partial_fit(x, y if y.shape[1] > 1 else y[:, 0], sample_weight=weights)
    return regressor


def flat(layers):
    return np.concatenate([part.ravel() for part in layers])


@given(shapes)
def test_steps_equal_scikit_learns_adam(shape):
    case = *problem(*shape), 10, 0.05, 0.3
    (layers, loss), regressor = ours(*case), theirs(*case)
    expected = (
        regressor.coefs_[0],
        regressor.intercepts_[0],
        regressor.coefs_[1],
        regressor.intercepts_[1],
    )
    assert flat(layers) == pytest.approx(flat(expected), abs=1e-5)
    if shape[2] == 1:  # With more, scikit-learn averages the error but not the penalty, as we do.
        assert loss == pytest.approx(regressor.loss_, rel=1e-6)


@given(shapes)
def test_loss_and_gradient_equal_scikit_learns(shape):
    layers, x, y, weights = problem(*shape)
    # On so faint a gradient Adam's first step is linear in it, and so gives it away.
    layers = (*layers[:2], layers[2] * 1e-7, layers[3] * 1e-7)
    y = y * 1e-7
    stepped, loss = ours(layers, x, y, weights, 1, 1.0, 1e-7)
    step = flat(layers) - flat(stepped)
    gradient = EPSILON / np.sqrt(1 - 0.999) * step / (1 - np.abs(step))
    regressor = theirs(layers, x, y, weights, 1, 1.0, 1e-7)
    first_layer, second_layer, first_bias, second_bias = (m / 0.1 for m in regressor._optimizer.ms)
    assert gradient == pytest.approx(
        flat([first_layer, first_bias, second_layer, second_bias]), rel=1e-5, abs=1e-15
    )
    assert loss == pytest.approx(regressor.loss_, rel=1e-9)


@given(shapes, st.sampled_from([1, 1000]))
def test_the_stacked_pass_equals_predict(shape, scale):
    layers, x, _, _ = problem(*shape)
    other = problem(shape[0], 3, *shape[2:])[0]
    networks, who = Networks.of([other, layers]), np.arange(len(x)) % 2
    expected = [
        networks.learner(net).predict([row]).ravel()
        for net, row in zip(who, x * scale, strict=True)
    ]
    assert networks.predict(who, x * scale) == pytest.approx(np.array(expected), abs=1e-9)


@given(shapes)
def test_both_kinds_of_population_find_the_same_mistakes(shape):
    layers, x, y, _ = problem(*shape)
    situations, who = Situations(x, (y * 3).astype(np.int8)), np.array([0])
    found = Networks.of([layers]).worst_misses(who, situations, 0.01)
    assert (found == Estimators([as_regressor(layers)]).worst_misses(who, situations, 0.01)).all()


def test_a_fit_of_no_steps_changes_nothing_despite_the_whitening():
    layers, x, y, weights = problem(4, 5, 1, 30)
    networks, x = Networks.of([layers]), x * [1, 2, 3, 0] + 2
    networks.fit(np.array([0]), Lessons(x, y, weights, np.array([0, 30])), Schedule(1, 0.0, 0.0))
    assert flat(networks.layers(0)) == pytest.approx(flat(layers), abs=1e-4)


def test_a_childs_network_depends_on_neither_its_classmates_nor_the_threads(monkeypatch):
    pools = []

    def noted(threads):
        pools.append(threads)
        return ThreadPoolExecutor(threads)

    monkeypatch.setattr(running, "ThreadPoolExecutor", noted)
    monkeypatch.setattr(running, "_WORTH_A_THREAD", 1)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    together = train(40, seed=3).learners
    assert not pools
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    assert train(40, seed=3).learners.fingerprint() == together.fingerprint()
    assert set(pools) == {3}
    alone = enrol(MuddyChildren(40), CountMapping(), child_keys(3, np.array([7])))
    Tutor().teach(alone)
    assert np.array_equal(flat(alone.learners.layers(0)), flat(together.layers(7)))


def test_what_comes_out_is_an_ordinary_regressor():
    learner = train(20, seed=0).learner(1)
    x, y = np.array([[0, 1, 0], [3, 2, 0], [3, 4, 0], [3, 3, 1]]), np.array([1, 0.5, 1, 0])
    assert learner.score(x, y) > 0.6
    assert np.array_equal(pickle.loads(pickle.dumps(learner)).predict(x), learner.predict(x))
    learner.partial_fit(x, y)
    assert learner.fit(x, y).score(x, y) > 0.99
    with pytest.warns(ConvergenceWarning):
        assert clone(learner).set_params(max_iter=5).fit(x, y).n_iter_ == 5


def test_inputs_of_the_wrong_width_never_reach_the_kernels():
    with pytest.raises(ValueError, match="take 3 inputs"):
        train(20, seed=0).learners.predict(np.zeros(1, int), np.zeros((1, 4)))


@given(shapes, st.floats(0.001, 0.3))
def test_skipping_runs_of_situations_hides_no_mistake(shape, spread):
    layers = problem(shape[0], shape[1], 1, 1)[0]
    x = np.random.default_rng(shape).normal(scale=spread, size=(500, shape[0])).cumsum(axis=0)
    outputs = as_regressor(layers).predict(x)
    answers = read(np.roll(outputs, 1))[:, None].astype(np.int8)  # Wrong only at each crossing.
    who, situations = np.array([0]), Situations(x, answers)
    found = Networks.of([layers]).worst_misses(who, situations, 0.0)
    assert (
        (found >= 0) == (Estimators([as_regressor(layers)]).worst_misses(who, situations, 0.0) >= 0)
    ).all()
