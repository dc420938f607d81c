"""Learners as scikit-learn users meet them: ours handed over, theirs taught, and either by name."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from learners.by_name import learner_from_text
from learners.teachers.random import SCHEDULE
from learners.teachers.tutor import BEGINNER
from logic.answers import read
from muddylab import BadInput, NotVerified, load_class, run_batch, train


@pytest.mark.parametrize(("settings", "schedule"), [({}, BEGINNER), ({"lessons": 30}, SCHEDULE)])
def test_a_learner_says_how_it_was_trained_also_once_saved(tmp_path, settings, schedule):
    fresh = train(5, seed=0, out=tmp_path / "class.json", **settings).learner(2)
    loaded = load_class(tmp_path / "class.json").learner(2)
    assert (fresh.solver, fresh.activation, fresh.shuffle) == ("adam", "tanh", False)
    assert (fresh.alpha, fresh.learning_rate_init) == (schedule.alpha, schedule.rate)
    assert fresh.n_iter_ == fresh.max_iter
    assert fresh.n_iter_ in range(schedule.epochs, 20 * schedule.epochs, schedule.epochs)
    assert loaded.get_params() == fresh.get_params()
    assert (loaded.n_iter_, loaded.t_, loaded.loss_) == (fresh.n_iter_, fresh.t_, fresh.loss_)


def test_a_learner_says_that_it_took_all_its_lessons_at_once():
    learner = train(30, mapping="paper", lessons=500, seed=0).learner(1)
    assert (learner.batch_size, learner.t_) == (500, 500 * learner.n_iter_)


def test_a_network_too_large_to_load_is_not_saved(tmp_path):
    wide = "MLPRegressor(activation='tanh', hidden_layer_sizes=300, max_iter=1)"
    with pytest.raises(BadInput, match="up to 256 hidden units"):
        train(2, learner=wide, lessons=5, seed=0, out=tmp_path / "wide.json")
    assert not list(tmp_path.iterdir())


def test_a_learner_that_lacks_a_parameter_gets_a_clear_error():
    with pytest.raises(BadInput, match="Constant target value"):
        train(2, learner="DummyRegressor(strategy='constant')", seed=0)


@pytest.mark.parametrize("children", [5, 300])
def test_a_small_partial_fit_on_right_answers_does_no_harm(tmp_path, children):
    train(children, seed=0, out=tmp_path / "class.json")
    trained, rng = load_class(tmp_path / "class.json"), np.random.default_rng(0)
    inputs, answers = trained.mapping.syllabi(trained.puzzle)[0].listed
    for child in range(1, 6):
        learner = trained.learner(child)
        for rows in rng.integers(len(inputs), size=(5, 8)):
            learner.partial_fit(inputs[rows], answers[rows, 0] / 2)
        assert (read(learner.predict(inputs)) == answers[:, 0]).all()


def test_partial_fit_can_still_teach_something_new():
    learner, seen = train(300, seed=0).learner(1), [[200, 3, 0]]
    for _ in range(100):
        learner.partial_fit(seen, [1])
    assert learner.predict(seen) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        (Ridge(), "Ridge"),
        (KNeighborsRegressor(), "KNeighborsRegressor"),
        (DecisionTreeRegressor(), "DecisionTreeRegressor"),
        (
            make_pipeline(StandardScaler(), KNeighborsRegressor()),
            "StandardScaler+KNeighborsRegressor",
        ),
    ],
)
def test_other_regressors_are_tutored_and_described_by_name(learner, name):
    trained = train(4, learner=learner, seed=0)
    assert trained.describe().startswith(f"{name} learners")
    assert trained.verified
    assert run_batch(trained=trained, games="all").textbook == 1


def test_nearest_neighbours_can_start_from_fewer_lessons_than_neighbours():
    assert 0 < train(3, learner=KNeighborsRegressor(), lessons=2, seed=0).errors.error < 1


@pytest.mark.parametrize(
    ("learner", "error", "advice"),
    [
        (LogisticRegression(), BadInput, "is a classifier"),
        (make_pipeline(StandardScaler(), LogisticRegression()), BadInput, "is a classifier"),
        (KMeans(), BadInput, "is a clusterer"),
        (Ridge, BadInput, r"write Ridge\(\)"),
        (StandardScaler(), BadInput, "must be a scikit-learn regressor"),
        (RidgeCV(cv=5), BadInput, "RidgeCV refused its lessons .* lessons=150"),
        (DecisionTreeRegressor(max_depth=1), NotVerified, "Regressor learners may be too simple"),
    ],
)
def test_a_learner_that_will_not_do_is_told_what_would(learner, error, advice):
    with pytest.raises(error, match=advice):
        train(4, learner=learner, seed=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ridge", Ridge()),
        ("  ridge ( alpha = 1e-3, )\n", Ridge(alpha=0.001)),
        ("MLPRegressor(hidden_layer_sizes=(8, 4))", MLPRegressor(hidden_layer_sizes=(8, 4))),
        ('KNeighborsRegressor(weights="distance")', KNeighborsRegressor(weights="distance")),
    ],
)
def test_a_learner_is_read_from_text(text, expected):
    learner = learner_from_text(text)
    assert (type(learner), learner.get_params()) == (type(expected), expected.get_params())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Rigde", "Did you mean 'Ridge'"),
        ("mlp", "Did you mean 'MLPRegressor'"),
        ("Ridge(alfa=1)", "Did you mean 'alpha'"),
        ("MLPClassifier", "is a classifier.*such as MLPRegressor"),
        ("MLPRegressor(activation=relu)", "write activation='relu'"),
        ("MLPRegressor(activation='rely')", "'activation' parameter"),
        ("MLPRegressor(hidden_layer_sizes=(1500, 1500))", "too large"),
        ("RandomForestRegressor(n_estimators=10_000_000)", "too large"),
        ("Ridge(1)", "by name"),
        ("Ridge(**{'alpha': 1})", "by name"),
        ("Ridge(alpha=1, alpha=2)", "twice"),
        ("Ridge(alpha=open('made', 'w'))", "must be a number"),
        ("open('made', 'w').close()", "cannot read"),
        ("StackingRegressor", "needs estimators"),
        ("Ridge(", "cannot read"),
        ("", "cannot read"),
        ("Ridge(alpha=" + "[" * 400 + "]" * 400 + ")", "cannot read"),
        ("Ridge" + " " * 1000, "too long"),
    ],
)
def test_text_that_names_no_learner_is_refused_and_never_run(tmp_path, monkeypatch, text, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match=cause):
        learner_from_text(text)
    assert not list(tmp_path.iterdir())


def test_a_class_shows_briefly_and_its_text_stays_text():
    def shy(mind):
        return mind

    shy.__name__ = "<b>shy"
    trained = train(30, temperament={2: shy}, seed=0)
    assert repr(trained).startswith("<TrainedClass of 30: 3-6-1 networks")
    assert len(repr(trained)) < 120
    table = trained._repr_html_()
    assert table.count("<tr>") == 22
    assert "&lt;b&gt;shy" in table
    assert "and 10 more" in table
