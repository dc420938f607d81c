"""Passing over rounds changes no game."""

import numpy as np
import pytest

from environment.lineup import line_up
from environment.playing import play_many
from environment.settings import Settings
from logic import skipping
from muddylab import train

NUMBERS = np.arange(1, 9)


def both_ways(lineup):
    """The games with rounds passed over, and with every round played, as detail requires."""
    worlds = lineup.puzzle.deal(lineup.seed, NUMBERS)
    return (play_many(lineup, worlds, NUMBERS, detail).games for detail in (False, True))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "settings", [{}, {"lessons": 10}, {"lessons": 60}, {"mind": "rules"}, {"mind": "3=exact"}]
)
def test_in_a_class_taught_well_or_badly(settings, seed):
    lineup = line_up(Settings.of(children=120, **settings), seed)
    assert all(map(np.array_equal, *both_ways(lineup)))


def test_in_a_class_out_of_its_depth(monkeypatch):
    skipped, stuck = [], []

    def noting(found, function):
        return lambda *given: found.append(function(*given)) or found[-1]

    monkeypatch.setattr(skipping, "silent_rounds", noting(skipped, skipping.silent_rounds))
    monkeypatch.setattr(skipping, "stuck_games", noting(stuck, skipping.stuck_games))
    for seed in range(6):
        small = train(5, mapping="count", lessons=150 if seed % 2 else None, seed=seed)
        lineup = line_up(Settings.of(children=300, trained=small), seed)
        assert all(map(np.array_equal, *both_ways(lineup)))
    assert any(skipped)
    assert any(map(np.any, stuck))


def test_a_network_that_speaks_too_soon_is_heard():
    lineup = line_up(Settings.of(children=120), 1)
    lineup.trained.learners.bias[50] += 1
    assert (next(both_ways(lineup)).since[:, 50] == 1).all()
