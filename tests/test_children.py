"""Children think for themselves, and whatever is done to one counts in that round's record."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor

from logic.bayes import BayesMind
from logic.exact import ExactMind
from muddylab import (
    MINDS,
    TEMPERAMENTS,
    BadInput,
    Child,
    Classroom,
    Memory,
    Mind,
    Temperament,
    batch,
    play,
    run_batch,
    sweep,
)
from tests.conftest import finished


def always(output, inputs=6):
    return DummyRegressor(strategy="constant", constant=output).fit([[0] * inputs], [output])


class Loner(Child):
    """Never shares a stacked pass."""

    def join(self, cohort, place):
        pass


@given(
    st.sampled_from(
        [{}, {"mind": "exact"}, {"lessons": 9}, {"sight": "line"}, {"listener": "bayes"}]
    ),
    st.sampled_from(
        [{}, {"slip": 0.2}, {"loss": 0.3}, {"misread": 0.2}, {"temperament": "2=hasty"}]
    ),
    st.integers(0, 99),
)
def test_the_stacked_pass_gives_what_each_child_finds_alone(mind, trouble, seed):
    room = Classroom(4, rng=seed, **mind, **trouble)
    alone = finished(Classroom(lineup=room.lineup, child_class=Loner))
    assert alone.rounds == finished(room).rounds
    assert alone.outputs == pytest.approx(room.result().outputs, nan_ok=True)


def test_a_subclass_decides():
    class Eager(Child):
        def decide(self):
            return 0.9 if self.number == 2 else super().decide()

    game = play(4, [1, 3], child_class=Eager, seed=0)
    assert game.rounds[0] == ["unknown", "yes", "unknown", "unknown"]
    assert game.outputs[0, 1] == 0.9
    assert (game.mistake.child, game.mistake.cause, game.command) == (2, "erred", None)
    rows = batch(4, games=12, child_class=Eager, seed=0)
    for row in rows.itertuples():
        again = play(4, child_class=Eager, seed=0, game=row.game)
        assert (row.solved, row.wrong) == (again.solved, len(again.wrong))
    table = sweep({"child_class": [Child, Eager], "games": 20, "replicates": 1, "seed": 0})
    assert table.textbook[0] == 1 > table.textbook[1]


def test_decide_must_return_a_number():
    class Wordy(Child):
        def decide(self):
            return "yes"

    with pytest.raises(BadInput, match="must return a number"):
        play(child_class=Wordy)


def blindfold(child):
    child.view = child.view.seeing(False)


def hurry(child):
    child.memory = Memory(at_least=9, claim=False)


class Sure(Mind):
    def output(self, view, memory):
        return view.full(1.0)


EDITS = {
    "view": (blindfold, "uninformed"),
    "memory": (hurry, "erred"),
    "mind": (lambda child: setattr(child, "mind", Sure()), "erred"),
    "learner": (lambda child: setattr(child, "learner", always(1, inputs=3)), "erred"),
    "weights": (lambda child: child.learner.intercepts_[1].__iadd__(1), "erred"),
}


@pytest.mark.parametrize("while_deciding", [False, True])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_counts_in_the_same_round_and_in_the_record(name, while_deciding):
    edit, cause = EDITS[name]

    class Edited(Child):
        def decide(self):
            if self.number == 2:
                edit(self)
            return super().decide()

    kind = Edited if while_deciding else None
    room = Classroom(5, [1, 3], rng=0, mapping="count", child_class=kind)
    if not while_deciding:
        edit(room.child(2))
    child = room.child(2)
    room.step()
    game = room.result()
    assert game.rounds == [["unknown", "yes", "unknown", "unknown", "unknown"]]
    moment = game.moment(2, 1)
    assert moment.mind is child.mind
    assert moment.output == child.output
    assert moment.view.seen == (0 if name == "view" else 2)
    assert game.at_least[0, 1] == (9 if name == "memory" else 1)
    assert (game.mistake.cause, game.command) == (cause, None)


def test_the_record_holds_the_memory_that_gave_the_answer():
    class Counter(Child):
        def decide(self):
            output = super().decide()
            self.memory = self.memory._replace(at_least=7)
            return output

    assert play(3, "all", child_class=Counter, seed=0).at_least[:, 0].tolist() == [1, 8]


def test_a_changed_class_is_not_called_verified():
    room = Classroom(4, [1, 2], rng=0)
    room.child(1).learner.coefs_[1][:] = 0
    summary = finished(room).summary()
    assert (summary["changed"], summary["verified"], summary["solved"]) == (True, None, False)
    assert play(4, seed=0).summary()["verified"] is True


def test_a_child_who_has_left_gives_no_more_outputs():
    room = Classroom(4, [1, 2, 3], rng=0)
    room.step()
    room.child(1).remove()
    assert np.isnan(finished(room).outputs[1:, 0]).all()


def test_a_game_that_is_stopped_early_is_not_over():
    room = Classroom(4, [1, 2, 3], rng=0)
    room.step()
    room.running = False
    assert (room.result().over, room.solved) == (False, None)


def test_what_would_spoil_the_record_is_refused():
    room = Classroom(3, [1], rng=0)
    with pytest.raises(ValueError, match="read-only"):
        room.world[1] = True
    with pytest.raises(BadInput, match="its own seat"):
        room.child(1).view = room.child(2).view
    with pytest.raises(BadInput, match="holds 3 values"):
        room.child(1).view.seeing([1, 0])
    assert room.child(2).view.seeing(True).foreheads.tolist() == [True, False, True]
    room.step()
    room.child(1).answer = "no"
    with pytest.raises(BadInput, match="a yes or no is final"):
        room.step()


def test_a_memory_may_be_a_plain_tuple():
    class Pair(Mind):
        def start(self, view):
            return view.full(0), view.full(0.5)

        def remember(self, view, memory):
            return memory[0] + 1, memory[1]

        def output(self, view, memory):
            return np.where(memory[0] > view.seat, 1.0, memory[1])

    assert play(3, "all", mind=Pair).transcript.since.tolist() == [2, 3, 4]
    assert batch(3, muddy_count=3, mind=Pair, games=5).solved.all()


def test_a_new_temperament_leaves_a_learned_memory_alone():
    child = Classroom(3, mapping="memory", rng=0).child(1)
    child.memory = 0.7
    child.mind = Temperament(child.mind)
    assert child.memory == 0.7


def test_a_view_cannot_disagree_with_itself():
    view = Classroom(4, [1, 3], rng=0).child(2).view
    assert (view.seen, view.seeing([1, 0, 1, 1]).seen) == (2, 3)
    with pytest.raises(ValueError, match="read-only"):
        view.foreheads[3] = True


def test_a_memory_of_arrays_can_be_edited_in_place():
    class Keeper(Mind):
        def start(self, view):
            return np.full((*np.shape(view.seen), 2), 0.5)

        def remember(self, view, memory):
            return memory

        def output(self, view, memory):
            return memory[..., 0]

    class Scribbler(Child):
        def decide(self):
            self.memory[0] = self.number % 2
            return super().decide()

    assert play(2, [1], mind=Keeper(), child_class=Scribbler).rounds == [["yes", "no"]]


def test_a_child_can_step_alone():
    child = Classroom(3, [2], rng=0).child(2)
    child.step()
    assert (child.answer, child.output) == ("yes", pytest.approx(1, abs=0.25))


def test_a_new_mind_catches_up_on_the_rounds_so_far():
    room = Classroom(4, [1, 2, 3], rng=0)
    room.step()
    room.child(1).mind, room.child(2).mind = BayesMind((0.0,) * 4), ExactMind()
    assert room.child(1).at_least == 2
    assert finished(room).textbook


def test_looking_at_a_learner_changes_nothing():
    room = Classroom(4, [1, 2], rng=0)
    assert room.child(1).learner is room.child(1).learner
    assert finished(room).command == play(4, [1, 2], seed=0).command


def test_any_seat_can_have_its_own_mind(cli):
    game = play(4, [1, 2], mind={2: "exact", 3: Sure()}, seed=0)
    assert [type(mind).__name__ for mind in game.lineup.minds] == [
        "NetworkMind",
        "ExactMind",
        "Sure",
        "NetworkMind",
    ]
    assert "Other minds: children 2 and 3 rules" in cli("play", "--mind", "2-3=Rules").out
    assert play(mind="all=rules, 2=exact").lineup.trained is None


def test_a_temperament_with_an_ordinary_constructor_keeps_its_parameter(monkeypatch):
    class Shy(Temperament):
        def __init__(self, mind, chance=0.0):
            super().__init__(mind)
            self.chance = chance

        def output(self, view, memory):
            return np.where(view.draw("shy") < self.chance, 0.5, self.mind.output(view, memory))

    monkeypatch.setitem(TEMPERAMENTS, "shy", Shy)
    plan = {"temperament": ["1=shy", "1=shy:1.0", "1=shy:100%"], "replicates": 1, "games": 50}
    assert sweep(plan, workers=1).solved.tolist() == [1, 0, 0]
    room = Classroom(3, [1], temperament="1=shy:1.0", rng=0)
    room.child(1).learner = always(1, inputs=4)
    assert finished(room).rounds[-1][0] == "unknown"


def test_results_name_a_mind_with_its_parameters():
    class Patient(Sure):
        def __init__(self, wait):
            self.wait = wait

    table = sweep({"mind": [Patient(0), Patient(5)], "replicates": 1, "games": 5}, workers=1)
    assert table.mind.tolist() == ["Patient(wait=0)", "Patient(wait=5)"]


def test_only_minds_that_say_so_are_free_of_chance():
    class Mine(MINDS["rules"]):
        pass

    assert not run_batch(3, mind="rules", temperament="2=liar", games="all").intervals
    assert run_batch(3, mind=Mine(), games="all").intervals
    assert run_batch(3, mind="rules", loss=0.1, games="all").intervals


def test_choosing_a_listener_changes_nothing_else():
    plain, listening = (
        batch(mind="rules", slip=0.1, games=500, seed=1, listener=name)
        for name in ("none", "trusting")
    )
    assert plain.equals(listening)
    assert 0.2 < plain.textbook.mean() < 0.5
    assert type(play(listener="bayes").lineup.minds[1]) is type(play().lineup.minds[1])


@pytest.mark.parametrize("thresholds", ["0.1,0.9", (0.4, 0.6), "15%, 60%"])
def test_thresholds_hold_in_training_and_in_play(thresholds, tmp_path):
    assert run_batch(thresholds=thresholds, games="all", seed=0).textbook == 1
    room = Classroom(3, [1, 2], thresholds=thresholds, temperament="3=liar", rng=0)
    low, high = room.lineup.trained.thresholds
    room.child(1).learner, room.child(2).learner = always(high - 0.01, 4), always(low + 0.01, 4)
    room.child(3).learner = always(high + 0.01, 4)
    room.step()
    assert room.result().rounds == [["unknown", "unknown", "no"]]
