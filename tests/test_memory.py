"""Children who are given no counter, and keep a memory of their own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge

from agents.child import Child
from environment.channel import Channel
from learners import recurrent
from learners.course import child_keys
from learners.kernels.arguments import Chains, Descent, Rows
from learners.kernels.backprop import BETA_2, EPSILON, descend
from learners.lessons import Lessons, Schedule
from learners.mappings import Mapping, MemoryMapping
from learners.networks import Networks
from learners.recurrent import Recurrent, spread
from logic.answers import NOT_HEARD, read
from logic.muddy import MuddyChildren
from muddylab import BadInput, Classroom, batch, load_class, play, run_batch, train

SIZES = (3, 4), 4, (4, 2), 2


def random_case(seed):
    """A network, and up to 40 lessons: enough chains of enough lengths to fill several blocks."""
    rng = np.random.default_rng(seed)
    layers = tuple(rng.normal(scale=0.5, size=size) for size in SIZES)
    games = rng.integers([6, 7, 3], size=(rng.integers(1, 41), 3)).astype(float)
    return layers, Lessons.one(games, rng.random(len(games)), rng.uniform(1, 3, len(games)))


def by_hand(layers, seen, quiet, loud, pace=1.0):
    """The answer at the end of one game, in plain NumPy."""
    weights, biases, out_weights, out_biases = layers

    def outputs(heard_yes, memory):
        return np.tanh([seen, heard_yes, memory] @ weights + biases) @ out_weights + out_biases

    heard_yes, memory = 0, 0.0
    for heard_yes in [0] * int(quiet) + [1] * int(loud):
        memory += pace * outputs(heard_yes, memory)[1]
    return outputs(heard_yes, memory)[0]


def flat(layers):
    return np.concatenate([part.ravel() for part in layers])


def unflattened(numbers):
    parts = np.split(numbers, np.cumsum([np.prod(size) for size in SIZES])[:-1])
    return [part.reshape(size) for part, size in zip(parts, SIZES, strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_the_gradient_through_whole_games_equals_finite_differences(seed):
    (layers, lessons), pace, alpha = random_case(seed), 0.7, 0.3

    def loss(numbers):
        parts = unflattened(numbers)
        outputs = np.array([by_hand(parts, *game, pace) for game in lessons.inputs])
        misses = lessons.weights @ (outputs - lessons.targets[:, 0]) ** 2
        penalty = alpha * ((parts[0] ** 2).sum() + (parts[2] ** 2).sum())
        return (misses + penalty) / 2 / lessons.weights.sum()

    start = flat(layers)
    nudges = 1e-6 * np.eye(len(start))
    expected = [(loss(start + nudge) - loss(start - nudge)) / 2e-6 for nudge in nudges]
    networks, rounds = Networks.of([layers]), spread(lessons)
    chains = Chains(rounds.links, np.array([pace]))
    descend(
        networks.weights(), Rows(*rounds.lessons), chains, Descent(1, 1.0, alpha, 0.0), np.zeros(1)
    )
    step = start - flat(networks.layers(0))  # Adam's first step gives the gradient away.
    gradient = EPSILON / np.sqrt(1 - BETA_2) * step / (1 - np.abs(step))
    assert gradient == pytest.approx(expected, rel=1e-5, abs=1e-8)


@given(st.integers(0, 999), st.booleans())
def test_games_are_replayed_rightly_in_any_order(seed, in_order):
    layers, lessons = random_case(seed)
    games = np.unique(lessons.inputs, axis=0) if in_order else lessons.inputs
    outputs = Recurrent(Networks.of([layers])).predict(np.zeros(len(games), int), games)
    assert outputs[:, 0] == pytest.approx([by_hand(layers, *game) for game in games], abs=1e-9)


def test_a_fit_of_no_steps_changes_nothing_despite_the_change_of_units():
    layers, lessons = random_case(1)
    networks = Networks.of([layers])
    Recurrent(networks).fit(np.array([0]), lessons, Schedule(1, 0.0, 0.0))
    assert flat(networks.layers(0)) == pytest.approx(flat(layers), abs=1e-4)


def test_a_child_is_the_same_however_the_work_is_divided(monkeypatch):
    whole = train(8, mapping="memory", seed=2).learners.fingerprint()
    monkeypatch.setattr(recurrent, "_ROUNDS_AT_ONCE", 20)
    monkeypatch.setattr("learners.kernels.running._WORTH_A_THREAD", 1)
    assert train(8, mapping="memory", seed=2).learners.fingerprint() == whole


@pytest.mark.parametrize(
    ("teacher", "children", "seeds"),
    [("tutor", 5, 20), ("tutor", 12, 20), ("tutor", 30, 6), ("play", 5, 20), ("play", 10, 2)],
)
def test_classes_verify(teacher, children, seeds):
    classes = [train(children, mapping="memory", teacher=teacher, seed=s) for s in range(seeds)]
    assert sum(trained.verified for trained in classes) >= 0.95 * seeds
    # The exact judge has the last word, on games that the driver plays.
    games = "all" if children <= 12 else 300
    assert run_batch(trained=classes[0], games=games, seed=0).textbook == 1


@pytest.mark.parametrize("children", [1, 2, 6])
def test_the_listed_games_are_those_that_exact_children_meet(children):
    mapping, puzzle = MemoryMapping(), MuddyChildren(children)
    met = Mapping.syllabi(mapping.ledger, puzzle)[0].listed
    assert sorted(np.hstack(mapping.syllabi(puzzle)[0].listed).tolist()) == sorted(
        np.hstack(met).tolist()
    )


def test_verification_agrees_with_playing_every_game_through_scikit_learn():
    trained = train(6, mapping="memory", lessons=40, seed=1)
    games, answers = trained.mapping.syllabi(trained.puzzle)[0].listed
    right = []
    for learner in map(trained.learner, range(1, 7)):
        layers = (
            learner.coefs_[0],
            learner.intercepts_[0],
            learner.coefs_[1],
            learner.intercepts_[1],
        )
        said = read(np.array([by_hand(layers, *game) for game in games]))
        right.append(bool((said == answers[:, 0]).all()))
    assert trained.verified_children == tuple(right)
    assert set(right) == {True, False}


def test_an_untrained_network_has_no_counter_built_in():
    untrained = Networks.new(child_keys(0, np.arange(200)), 3, 2, recurrent=True)
    memories = Recurrent(untrained).play(np.arange(200), np.tile([2, 2, 0], (200, 1)))[1]
    assert 0.3 < (memories > 0).mean() < 0.7


def test_a_saved_class_plays_the_same_game(tmp_path):
    trained = train(6, mapping="memory", seed=3, out=tmp_path / "class.json")
    loaded = load_class(tmp_path / "class.json")
    assert loaded.verified
    assert loaded.learner(1).n_outputs_ == 2
    games = [play(muddy=[1, 2, 5], trained=one, seed=0) for one in (trained, loaded)]
    assert np.array_equal(games[0].outputs, games[1].outputs, equal_nan=True)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"learner": Ridge()}, "Leave learner out, or use the count mapping"),
        ({"sight": "ring"}, "Use the history mapping"),
        ({"children": 201}, "Use the count mapping"),
    ],
)
def test_what_does_not_fit_is_refused_with_advice(settings, advice):
    with pytest.raises(BadInput, match=advice):
        train(mapping="memory", **settings)


class FirstTwoWithheld(Channel):
    def deliver(self, view, said):
        return NOT_HEARD if said.rounds <= 2 else said.answers


@pytest.fixture(scope="module", params=["tutor", "play"])
def eight(request):
    return train(8, mapping="memory", teacher=request.param, seed=0)


def played(trained, **room):
    room = Classroom(muddy=[2, 4, 7], trained=trained, rng=0, **room)
    said = []
    while room.running:
        room.step()
        said.append([room.child(number).answer for number in range(1, 9)])
    return said


NOBODY_KNOWS = ["unknown"] * 8
THE_MUDDY_KNOW = ["yes" if child in (2, 4, 7) else "unknown" for child in range(1, 9)]
ALL_KNOW = ["yes" if child in (2, 4, 7) else "no" for child in range(1, 9)]


def test_the_knowledge_is_earned_from_the_broadcasts(eight):
    assert played(eight) == [NOBODY_KNOWS] * 2 + [THE_MUDDY_KNOW, ALL_KNOW]
    withheld = played(eight, channel=FirstTwoWithheld())
    assert withheld == [NOBODY_KNOWS] * 4 + [THE_MUDDY_KNOW, ALL_KNOW]


def test_without_its_memory_no_child_comes_to_know(eight):
    class Blanked(Child):
        def decide(self):
            self.memory = 0.0
            return super().decide()

    assert played(eight, child_class=Blanked) == [NOBODY_KNOWS] * 9


def test_the_memory_of_one_broadcast_later_brings_the_yes_a_round_early(eight):
    class Ahead(Child):
        def decide(self):
            if self.view.round == 1:
                self.memory = self.mind.remember(self.view, self.memory)
            return super().decide()

    assert played(eight, child_class=Ahead) == [NOBODY_KNOWS, THE_MUDDY_KNOW, ALL_KNOW]


def test_a_childs_own_learner_moves_its_memory(eight):
    room = Classroom(muddy=[2, 4, 7], trained=eight, rng=0)
    learner = room.child(2).learner
    learner.coefs_[1][:, 1] = learner.intercepts_[1][1] = 0
    room.child(4).learner = DummyRegressor(strategy="constant", constant=0.5).fit([[0] * 3], [0])
    for _ in range(3):
        room.step()
    assert [room.child(number).answer for number in (2, 4, 7)] == ["unknown", "unknown", "yes"]
    assert room.child(2).memory == room.child(4).memory == 0


def test_with_loss_the_classroom_and_the_batch_agree_and_missed_rounds_move_nothing(eight):
    rows = batch(trained=eight, loss=0.05, games=12, seed=3)
    assert 0 < rows.textbook.sum() < 12
    for row in rows.itertuples():
        game = play(trained=eight, loss=0.05, seed=3, game=int(row.game))
        assert (game.solved, len(game.rounds)) == (row.solved, row.rounds)
    assert played(eight, loss=1) == [NOBODY_KNOWS] * 9


def test_a_class_is_examined_afresh_in_another_size(eight):
    assert play(5, trained=eight, seed=0).lineup.trained.verified
    larger = play(40, muddy=range(1, 40), trained=eight, seed=0)
    assert not larger.lineup.trained.verified
    assert not larger.textbook
