"""The study of what a learned memory holds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from learners.networks import Networks
from muddylab import BadInput, train
from muddylab.experiments.inside import PREDICTORS, findings, look_inside
from muddylab.plots.choosing import plot


def test_the_table_holds_what_scikit_learn_would_carry_from_round_to_round():
    trained = train(6, mapping="memory", seed=0)
    table = look_inside(trained)
    assert len(table) == 6 * 21
    for (child, seen), game in table.groupby(["child", "seen"]):
        learner, memory = trained.learner(int(child)), 0.0
        assert game.at_least.tolist() == list(range(1, seen + 2))
        for row in game.itertuples():
            output, change = learner.predict([[seen, 0, memory]])[0]
            assert (row.output, row.memory) == pytest.approx((output, memory), abs=1e-9)
            memory += change
    for name, columns in PREDICTORS.items():
        each = [
            LinearRegression().fit(own[columns], own.at_least).score(own[columns], own.at_least)
            for _, own in table.groupby("child")
        ]
        assert table.attrs["r_squared"][name]["median"] == pytest.approx(np.median(each))
    assert "0.250" in findings(table.attrs)[1]
    assert len(plot(table).axes) == 4
    table.attrs = {}
    assert len(plot(table).axes) == 3


def inside_of(sight_on_change):
    """Hand-made children whose memory gains 1 a broadcast, plus a little for each child seen."""
    # Unit 1 turns on once the memory has reached the number seen, and unit 2 reads that number.
    weights, biases = np.array([[-100, 0.01], [0, 0], [100, 0]]), np.array([10.0, 0])
    layers = weights, biases, np.array([[0.25, 0], [0, 100 * sight_on_change]]), np.array([0.75, 1])
    trained = train(5, mapping="memory", lessons=1, seed=0)
    return look_inside(replace(trained, learners=Networks.of([layers] * 5))).attrs


def test_the_interventions_tell_a_count_from_a_memory_that_depends_on_the_sight():
    count, tinted = inside_of(0), inside_of(0.2)
    assert count["r_squared"]["memory"]["lowest"] == pytest.approx(1)
    assert (count["yes_a_round_early"], count["yes_on_time_with_another_memory"]) == (1, 1)
    # Seeing 3 it gains 1.6 a round, and seeing 4, 1.8: either reaches 3 a round too soon.
    assert tinted["yes_a_round_early"] == 2 / 4
    assert tinted["yes_on_time_with_another_memory"] == 5 / 6


def test_children_who_learn_from_play_keep_a_count():
    about = look_inside(train(6, mapping="memory", teacher="play", seed=0)).attrs
    fits = about["r_squared"]
    assert fits["memory"]["lowest"] > 0.999 > fits["untrained"]["median"] > fits["seen"]["median"]
    assert about["yes_a_round_early"] == about["yes_on_time_with_another_memory"] == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({}, "Only a class with the memory"), ({"children": 3, "mapping": "memory"}, "at least 4")],
)
def test_a_class_with_nothing_to_show_is_refused(settings, cause):
    with pytest.raises(BadInput, match=cause):
        look_inside(train(seed=0, **settings))
