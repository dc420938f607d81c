"""The Mesa model, and that its children's knowledge is earned."""

import gc
import pickle
import weakref

import mesa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.neural_network import MLPRegressor

from muddylab import BadInput, Child, Classroom, Transcript, play
from tests.conftest import finished


def test_children_are_mesa_agents_with_their_own_regressors():
    room = Classroom(children=5, muddy=[1, 3], rng=0)
    assert isinstance(room, mesa.Model)
    assert list(room.agents) == room.children
    learners = [child.learner for child in room.agents]
    assert all(type(learner) is MLPRegressor for learner in learners)
    assert {learner.coefs_[0].shape for learner in learners} == {(6, 6)}
    assert len({learner.coefs_[0].tobytes() for learner in learners}) == 5
    room.step()
    assert room.child(1).output == pytest.approx(learners[0].predict([[0, 1, 0, 0, 1, 0]])[0])


def test_the_data_collector_has_model_and_agent_tables():
    room = Classroom(3, [1, 2], rng=0)
    room.run_model()
    model = room.datacollector.get_model_vars_dataframe()
    counts = model[["round", "yes", "no"]].to_numpy().tolist()
    assert counts == [[0, 0, 0], [1, 0, 0], [2, 2, 0], [3, 2, 1]]
    assert model["solved"].tolist() == [None, None, None, True]
    third = room.datacollector.get_agent_vars_dataframe().xs(3, level="AgentID")
    assert third["answer"].tolist() == ["unknown"] * 3 + ["no"]
    assert [child.claim for child in room.children] == [True] * 3
    assert third["at_least"].tolist() == [1, 1, 2, 2]


class Scripted(Classroom):
    """Children hear a script, whatever was really said."""

    script = ()

    def broadcast(self, heard):
        scripted = Transcript.empty(len(self.children))
        for said in self.script[: heard.rounds]:
            scripted = scripted.after(np.array(said))
        super().broadcast(scripted)


@pytest.mark.parametrize("mind", ["network", "rules", "exact"])
@given(st.lists(st.lists(st.sampled_from([0, 1, 1, 1, 1, 2]), min_size=4, max_size=4), min_size=4))
def test_a_childs_own_forehead_changes_nothing_that_it_says(mind, script):
    said = []
    for muddy in [2, 3], [1, 2, 3]:
        room = Scripted(4, muddy, rng=0, mind=mind)
        room.script = script
        for _ in range(4):
            room.running = True
            room.step()
        said.append(room.result().outputs[:, 0])
    assert np.array_equal(*said, equal_nan=True)


class Thinker(Child):
    """Works its answer out when it is activated, from the view that it holds then."""

    def decide(self):
        return self.mind.output(self.view, self.memory)


class Shuffled(Classroom):
    def ask(self):
        self.agents.shuffle_do("step")

    def broadcast(self, heard):
        self.agents.shuffle_do("hear", heard)


def test_activation_order_changes_nothing():
    class Eavesdropper(Thinker):
        """The control: it hears those who were activated before it, so order must show."""

        def decide(self):
            if any(child.answer == "yes" for child in self.model.children):
                return 0.0
            return super().decide()

    def alike(child_class, seed):
        rooms = (
            kind(5, rng=seed, slip=0.1, child_class=child_class) for kind in (Classroom, Shuffled)
        )
        plain, shuffled = map(finished, rooms)
        return plain.rounds == shuffled.rounds

    assert all(alike(Thinker, seed) for seed in range(20))
    assert not all(alike(Eavesdropper, seed) for seed in range(20))


def test_a_replaced_learner_is_the_one_that_answers_and_is_never_corrected():
    room = Classroom(5, [1, 3], rng=0)
    room.child(2).learner = DummyRegressor(strategy="constant", constant=1).fit([[0] * 6], [1])
    game = finished(room)
    assert (game.mistake.round, game.mistake.child, game.mistake.said) == (1, 2, "yes")
    assert game.wrong == [1, 2, 3]
    assert [one.child for one in game.cascade if one.misled] == [1, 3, 4, 5]
    assert finished(Classroom(muddy=[1, 3], lineup=room.lineup)).textbook


def test_a_learner_refitted_in_mid_game_answers_from_then_on():
    room = Classroom(5, [1, 2, 3], rng=0)
    learner = room.child(5).learner
    room.step()
    learner.fit(np.random.default_rng(0).uniform(0, 3, (100, 6)), np.zeros(100))
    room.step()
    assert [child.answer for child in room.children] == ["unknown"] * 4 + ["no"]


def test_badly_trained_children_play_badly():
    assert sum(play(lessons=2, seed=seed).solved for seed in range(10)) <= 1


def test_a_mind_without_a_network_has_no_learner_to_replace():
    child = Classroom(3, mind="rules", rng=0).child(1)
    assert child.learner is None
    with pytest.raises(BadInput, match="no network"):
        child.learner = DummyRegressor()


def test_a_finished_classroom_is_freed():
    room = Classroom(3, rng=0)
    room.run_model()
    alive = weakref.ref(room)
    del room
    gc.collect()
    assert alive() is None


def test_a_classroom_can_be_copied_in_mid_game():
    room = Classroom(4, [1, 2], rng=0)
    room.step()
    assert finished(pickle.loads(pickle.dumps(room))).rounds == finished(room).rounds


def test_stepping_a_finished_game_changes_nothing():
    room = Classroom(2, [1], rng=np.int64(0))
    rounds = finished(room).rounds
    room.step()
    assert room.result().rounds == rounds


def test_an_unfinished_game_is_not_called_lost():
    assert Classroom(rng=0).result().verdict() == ["Still being played, after 0 rounds."]
