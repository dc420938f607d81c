"""What reaches each child, and the cause that the judge gives for each departure."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.playing import play_many
from environment.reasons import common_knowledge
from muddylab import NOT_HEARD, BadInput, Channel, Classroom, batch, play, run_batch
from tests.conftest import finished
from tests.strategies import puzzles


class Delay(Channel):
    def deliver(self, view, said):
        return NOT_HEARD if said.rounds == 1 else said.until(said.rounds - 1).answers


class Deafen(Channel):
    """Child 1 hears nothing in the first round."""

    def deliver(self, view, said):
        deaf = (view.seat == 0) & (said.rounds == 1)
        return np.where(deaf[..., None], NOT_HEARD, said.answers)


class Longhand(Channel):
    """The same as no channel, by way of an entry for every pair of children."""

    def deliver(self, view, said):
        return said.answers.copy()


accidents = st.fixed_dictionaries(
    {},
    optional={
        "loss": st.sampled_from([0.1, 0.5]),
        "misread": st.just(0.2),
        "channel": st.sampled_from([Delay(), Deafen()]),
    },
)


@given(
    puzzles() | st.just({"children": 6}),
    st.sampled_from([{"mind": "exact"}, {"lessons": 12}]),
    accidents,
    st.integers(0, 99),
)
def test_the_classroom_and_the_array_driver_give_one_transcript(puzzle, mind, accident, seed):
    lineup = Classroom(
        rng=seed,
        slip=0.1 * (puzzle["children"] > 1),
        temperament="1=liar" if "turns" in puzzle else "1=hasty",
        **puzzle,
        **mind,
        **accident,
    ).lineup
    numbers = np.arange(1, 7)
    games, _, _, detail = play_many(lineup, lineup.puzzle.deal(seed, numbers), numbers, detail=True)
    for row, number in enumerate(numbers):
        game = finished(Classroom(lineup=lineup, game=number))
        assert (game.transcript.answers == games.answers[row]).all()
        assert (game.transcript.since == games.since[row]).all()
        assert game.transcript.rounds == games.rounds[row]
        played = slice(games.rounds[row])
        assert game.outputs == pytest.approx(detail.outputs[played, row], nan_ok=True)
        assert (game.at_least == detail.at_least[played, row]).all()
        assert game.verdict()


@given(st.sampled_from(["rules", "exact"]), st.integers(0, 99))
def test_the_shortcut_for_loss_equals_the_inbox_written_out(mind, seed):
    short, long = (
        play(5, mind=mind, loss=0.3, slip=0.05, channel=channel, seed=seed)
        for channel in (Channel(), Longhand())
    )
    assert short.rounds == long.rounds
    for round in range(1, len(short.rounds) + 1):
        one, other = (game.view(2, round).heard for game in (short, long))
        for name in "answers", "since", "unknown_until", "missed", "claims", "denials", "quiet":
            assert np.array_equal(getattr(one, name), getattr(other, name)), name


def test_accidents_happen_as_often_as_stated():
    # Two muddy children go by the textbook only if both hear round 1.
    rows = batch(2, muddy_count=2, mind="rules", loss=0.2, games=20_000, seed=0)
    assert rows.textbook.mean() == pytest.approx(0.8**2, abs=0.01)
    rows = batch(2, muddy_count=2, mind="rules", misread=0.3, games=20_000, seed=0)
    assert rows.textbook.mean() == pytest.approx(0.7**2, abs=0.01)


def test_a_child_misreads_only_foreheads_that_it_can_see():
    room = Classroom(3, [1, 2], sight="line", misread=1, mind="exact", rng=0)
    assert [child.view.foreheads.tolist() for child in room.children] == [
        [False, False, True],
        [False, False, True],
        [False, False, False],
    ]


def test_not_heard_is_not_unknown():
    game = play(4, [1, 2, 3], channel=Deafen(), mind="rules")
    assert game.view(1, 2).heard.answers.tolist() == [NOT_HEARD] * 4
    assert game.at_least[1].tolist() == [1, 2, 2, 2]
    # A perfect reasoner learns from round 2's silence all that round 1's would have told it.
    assert play(4, [1, 2, 3], channel=Deafen(), mind="exact").textbook


@pytest.mark.parametrize("hearing", ["line", "ring", "star", "blind 2"])
@pytest.mark.parametrize("mind", ["exact", "network"])
def test_limited_hearing_is_played_by_the_textbook(mind, hearing):
    assert run_batch(5, hearing=hearing, mind=mind, games="all", seed=0).textbook == 1
    game = play(5, [1, 2], hearing=hearing, mind=mind, seed=0)
    heard = game.view(2, 2).heard.answers != NOT_HEARD
    assert heard.tolist() == game.puzzle.hearing[1].tolist() != [True] * 5


def test_a_channel_that_returns_nonsense_is_named():
    class Words(Channel):
        def deliver(self, view, said):
            return "yes"

    with pytest.raises(BadInput, match=r"Words\.deliver must return answer codes"):
        play(channel=Words())

    class Misspelt(Channel):
        delivr = Words.deliver

    with pytest.raises(BadInput, match="Misspelt would have no effect"):
        play(channel=Misspelt)


def causes(game):
    return {one.child: one.cause for one in game.cascade}


@pytest.mark.parametrize("mind", ["exact", "rules", "network"])
def test_those_who_hear_a_hasty_child_are_misled(mind):
    game = play(5, [1, 2, 3], temperament="2=hasty", mind=mind, seed=0)
    assert causes(game) == {2: "erred"} | dict.fromkeys([1, 3, 4, 5], "misled")
    verdict = " ".join(game.verdict())
    assert "could have known" not in verdict
    assert "Also erred" not in verdict


def test_a_child_who_misses_a_broadcast_is_uninformed():
    game = play(4, [1, 2], channel=Deafen(), mind="rules")
    assert causes(game)[1] == "uninformed"
    assert "missed the broadcast of round 1" in " ".join(game.verdict())


def test_so_is_one_whom_the_room_never_tells():
    class OneDeaf(Classroom):
        def broadcast(self, heard):
            for child in self.children[1:]:
                child.hear(heard)

    game = finished(OneDeaf(4, [1, 2, 3], rng=0))
    assert game.at_least[:, 0].tolist() == [1] * 5
    assert (causes(game)[1], game.command) == ("uninformed", None)
    assert "could have known" not in " ".join(game.verdict())


def test_a_misread_forehead_is_named():
    game = play(2, [1, 2], misread=1, mind="exact")
    assert causes(game) == {1: "uninformed", 2: "uninformed"}
    assert "misread the forehead of child 2" in " ".join(game.verdict())


def test_a_bayesian_who_holds_back_is_cautious():
    # The classmates could slip with this seed, and do not before child 1 should have spoken.
    games = (
        play(3, [1, 2], mind="rules", listener="bayes", temperament="2-3=slips:0.6", seed=seed)
        for seed in range(200)
    )
    game = next(game for game in games if game.mistake and game.mistake.child == 1)
    assert (game.mistake.said, game.mistake.cause) == ("unknown", "cautious")
    assert "could have known" not in " ".join(game.verdict())


def test_a_temperament_is_to_blame_even_where_its_answer_happens_to_be_proper():
    game = play(4, [1, 2, 3], temperament="1=hasty, 2=silent", mind="rules")
    assert causes(game)[2] == "erred"


@given(puzzles() | st.just({"children": 6}), accidents, st.integers(0, 99))
def test_a_perfect_reasoner_never_errs(puzzle, accident, seed):
    game = play(mind="exact", seed=seed, **puzzle, **accident)
    assert set(causes(game).values()) <= {"uninformed", "misled"}
    assert not game.cascade or game.mistake.cause == "uninformed"


@given(accidents, st.integers(0, 99))
def test_nor_does_one_who_follows_the_rules(accident, seed):
    assert "erred" not in causes(play(6, mind="rules", seed=seed, **accident)).values()


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        ({"muddy": [1, 2]}, "Everyone came to know. Solved in 3 rounds"),
        ({"sight": "ring"}, "Nobody came to know"),
        ({"announce": "none"}, "Nobody came to know"),
        (
            {"children": 3, "muddy": "all", "sight": "blind 3", "turns": "1-3"},
            "Child 3 came to know. Solved in 3 rounds",
        ),
    ],
)
def test_the_verdict_leads_with_who_came_to_know(settings, opening):
    verdict = " ".join(play(mind="exact", seed=0, **settings).verdict())
    assert verdict.startswith(opening)
    assert ("Solved" in verdict) == ("Solved" in opening)


def test_what_all_know_names_a_child_who_must_be_muddy():
    game = play(3, "all", sight="blind 3", turns="1-3", mind="exact")
    said = [common_knowledge(game.puzzle, game.transcript.until(round)) for round in (1, 2)]
    assert ["child 3 is" in sentence for sentence in said] == [False, True]


def test_i_know_is_false_when_it_rests_on_a_wrong_answer():
    text = "agents Ann, Bob\na, b in red, blue\nAnn sees b\nBob sees a\n"
    text += "announce a = red or b = red\nAnn is asked a\nBob is asked b"
    sound, hasty = (
        play(puzzle=text, world="a=red, b=red", mind="exact", temperament=temperament)
        for temperament in ("none", "Ann=hasty")
    )
    assert (sound.knew, hasty.knew, hasty.wrong) == ([1, 2], [], [1, 2])


def test_reasons_name_who_would_have_said_what_in_any_puzzle():
    game = play(3, "all", sight="blind 3", turns="1-3", mind="exact")
    assert "child 1 would have said yes in round 1" in game.reason(3, 3)
    assert "child 2 would have said yes in round 2" in game.reason(3, 3)
