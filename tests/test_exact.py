"""Exact children in whole games, and the reasons that they give."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.reasons import common_knowledge
from environment.settings import Settings
from muddylab import play
from tests.strategies import puzzles


def by_definition(puzzle, actual):
    """The game, from a list of worlds and nothing cleverer."""
    n = puzzle.children
    worlds = [w for w in product((False, True), repeat=n) if puzzle.allowed[sum(w)]]

    def answer(child, world):
        seen = np.flatnonzero(puzzle.sight[child])
        mine = {w[child] for w in worlds if all(w[other] == world[other] for other in seen)}
        return "unknown" if len(mine) > 1 else "yes" if True in mine else "no"

    rounds, said, idle = [], ["unknown"] * n, 0
    while "unknown" in said and idle < puzzle.cycle:
        speakers = np.flatnonzero(puzzle.speakers(len(rounds) + 1))
        said = [answer(c, actual) if c in speakers else said[c] for c in range(n)]
        left = [w for w in worlds if all(answer(c, w) == said[c] for c in speakers)]
        idle, worlds = (idle + 1 if left == worlds else 0), left
        rounds.append(said)
    return rounds


@given(puzzles(), st.integers(0, 99))
def test_exact_children_follow_the_definition(settings, seed):
    game = play(mind="exact", seed=seed, **settings)
    assert game.rounds == by_definition(game.puzzle, tuple(game.mud))
    assert game.textbook


def test_an_exact_child_says_unknown_when_no_world_fits():
    game = play(4, [1, 2, 3], mind="exact", temperament="1=hasty", seed=0)
    assert game.rounds[1] == ["yes", "unknown", "unknown", "unknown"]
    assert game.rounds[-1][1:] == ["unknown"] * 3
    assert "No world fits" in game.reason(2, 3)


def test_a_game_can_outlast_n_plus_one_rounds():
    sight = {
        1: [4, 5, 6],
        2: [1, 3, 4, 6],
        3: [1, 2, 5],
        4: [1, 3, 5, 6],
        5: [4, 6],
        6: [1, 2, 3, 5],
    }
    for mind in "exact", "network":
        game = play(muddy=[1, 3], sight=sight, announce="at least 2", mind=mind, seed=0)
        assert [answers[2] for answers in game.rounds[:8]] == ["unknown"] * 7 + ["yes"]
        assert game.textbook


def test_the_third_wise_man_knows_without_seeing():
    game = play(3, "all", sight="blind 3", turns="1,2,3", seed=0)
    assert game.rounds[2] == ["unknown", "unknown", "yes"]
    assert game.unknowable == [1, 2]
    assert "cannot be known" in " ".join(game.verdict())


def test_twenty_children_are_reasoned_over_exactly():
    sight = {c: [o for o in range(1, 21) if o != c and (c, o) != (20, 19)] for c in range(1, 21)}
    game = play(muddy=[1, 2, 3], sight=sight, mind="exact", seed=0)
    assert game.rounds[2][:3] == ["yes"] * 3
    assert game.textbook


@pytest.mark.parametrize(
    ("muddy", "child", "round", "why"),
    [
        ([1], 1, 1, 'Were it clean, the announcement "at least 1" would be false'),
        ([1, 2], 1, 2, "Were it clean, child 2 would have said yes in round 1"),
        ([1, 2], 3, 3, "Were it muddy, children 1 and 2 would not have known in round 2"),
        ([1, 2], 3, 2, "muddy in 1 and clean in 1, so it cannot tell"),
    ],
)
def test_reasons_name_what_ruled_the_other_world_out(muddy, child, round, why):
    assert why in play(3, muddy, mind="exact", seed=0).reason(child, round)


def test_common_knowledge_grows_by_one_each_silent_round():
    game = play(4, [1, 2, 3], mind="exact", seed=0)
    said = [common_knowledge(game.puzzle, game.transcript.until(r)) for r in (1, 2, 3)]
    assert "at least 2 are muddy (11 worlds" in said[0]
    assert "at least 3 are muddy (5 worlds" in said[1]
    assert "exactly 3 are muddy (1 world" in said[2]


def test_deals_are_uniform_over_those_that_the_announcement_allows():
    puzzle = Settings.of(children=4, announce="at least 2", mind="exact").puzzle
    deals, times = np.unique(puzzle.deal(0, np.arange(110_000)), axis=0, return_counts=True)
    assert sorted(deals.tolist()) == sorted(puzzle.every_deal().tolist())
    assert np.abs(times - 10_000).max() < 400
