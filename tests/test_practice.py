"""Children who learn from game to game."""

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor

from muddylab import BadInput, Classroom, batch, play, train
from tests.conftest import finished


def games_until_verified(seed, **settings):
    room = Classroom(5, teacher="practice", rng=seed, collect=False, **settings)
    while not room.lineup.trained.verified and room.game < 500:
        room.run_model()
        room.next_game()
    return room.game - 1


def test_a_class_of_five_is_verified_after_a_median_of_at_most_forty_games():
    assert np.median([games_until_verified(seed) for seed in range(9)]) <= 40


def test_children_start_untrained():
    game = play(teacher="practice", seed=0)
    assert set(game.rounds[-1]) == {"unknown"}
    assert game.lineup.trained.lessons == (0,) * 5


@pytest.mark.parametrize("more", [{}, {"slip": 0.05, "loss": 0.05}, {"sight": "line"}])
def test_a_batch_is_the_room_played_in_order_and_its_rows_replay(more):
    rows = batch(4, teacher="practice", games=60, seed=3, **more)
    room = Classroom(4, teacher="practice", rng=3, **more)
    for row in rows.itertuples():
        game = finished(room)
        assert (row.textbook, row.rounds, row.wrong) == (game.textbook, room.round, len(game.wrong))
        if row.game in (2, 9, 60):
            again = play(4, teacher="practice", seed=3, game=row.game, **more)
            assert again.outputs == pytest.approx(game.outputs, nan_ok=True)
            assert again.command == game.command is not None
        room.next_game()
    assert rows.textbook[:10].mean() < rows.textbook[30:].mean()


def test_a_child_is_told_only_of_the_situations_that_it_met():
    room = Classroom(5, [1, 2], teacher="practice", mapping="count", rng=0)
    room.run_model()
    room.next_game()
    met = room.lineup.practice.lessons_of
    assert met(0).inputs.tolist() == [[1, 1, 0], [1, 2, 0]]
    assert met(4).inputs.tolist() == [[2, 1, 0], [2, 2, 0], [2, 3, 0]]
    assert finished(room).command is None  # The first game was not the seed's own.


def test_rooms_made_from_one_lineup_learn_apart():
    first = Classroom(teacher="practice", rng=0)
    second = Classroom(lineup=first.lineup)
    first.run_model()
    first.next_game()
    assert set(finished(second).rounds[-1]) == {"unknown"}


def test_next_game_deals_again_with_the_same_children():
    room = Classroom(5, [1, 2], rng=4)
    children, mine = list(room.children), DummyRegressor(strategy="constant", constant=1)
    room.child(2).learner = mine.fit([[0] * 6], [1])
    room.run_model()
    room.next_game()
    assert (room.children, room.round, room.running) == (children, 0, True)
    assert room.muddy == play(seed=4, game=2).muddy
    assert {child.answer for child in room.children} == {"unknown"}
    room.step()
    assert (room.child(2).learner, room.child(2).answer) == (mine, "yes")
    room.next_game(muddy=[5])
    assert room.muddy == [5]


def test_a_learner_that_was_looked_at_goes_on_learning_and_a_replaced_one_stays():
    plain, watched, changed = (Classroom(teacher="practice", rng=1) for _ in range(3))
    held = watched.child(1).learner
    mine = changed.child(1).learner = DummyRegressor().fit([[0] * 6], [0.5])
    for _ in range(8):
        assert finished(watched).outputs == pytest.approx(finished(plain).outputs, nan_ok=True)
        changed.run_model()
        for room in plain, watched, changed:
            room.next_game()
    assert watched.child(1).learner is held
    assert changed.child(1).learner is mine
    assert mine.constant_ != 0.5


def test_train_practises_until_the_class_is_verified(tmp_path):
    assert train(4, teacher="practice", seed=0, out=tmp_path / "class.json").verified
    assert play(trained=tmp_path / "class.json").textbook


def test_a_mapping_that_learns_from_whole_games_is_refused():
    with pytest.raises(BadInput, match="Use the tutor or the play teacher"):
        play(teacher="practice", mapping="memory")


def test_a_large_class_gets_there_too():
    assert batch(60, teacher="practice", games=80, seed=0).solved[-20:].mean() > 0.7
