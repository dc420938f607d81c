"""Exact reasoning: puzzle files as whole commands, and games that are too large to list."""

import json
from itertools import count, islice

from benchmarks.features import random_graph
from benchmarks.timing import Ratio, command, seconds, timed
from logic.exact import reasoner
from muddylab import batch, play

SMCDEL_SECONDS = {"sum and product": 1.1, "line": 1.7}
"""SMCDEL 1.3, measured separately on the same kind of machine."""


def _exact(**settings):
    reasoner.cache_clear()
    game = play(mind="exact", **settings)
    assert game.textbook
    return game


def _solve(name):
    """The median seconds of a whole `solve` command, its peak memory, and its solutions."""
    took, megabytes, out = sorted(command("solve", name, "--json") for _ in range(3))[1]
    return took, megabytes, json.loads(out)["solutions"]


def against_smcdel():
    took, _, solutions = _solve("sum-and-product")
    assert solutions == [{"x": 4, "y": 13}]
    theirs = SMCDEL_SECONDS["sum and product"]
    yield Ratio(
        "`solve sum-and-product`, as a whole command", "SMCDEL", theirs, took, 2.2, "4 and 13"
    )

    took, game = timed(lambda: _exact(children=100, sight="line", muddy=range(2, 101, 2), seed=0))
    yield Ratio(
        "The exact game of a line of 100, half muddy",
        "SMCDEL, only checking a given transcript",
        SMCDEL_SECONDS["line"],
        took,
        3,
        f"textbook in {len(game.rounds)} rounds",
    )


def _deciding_games(children, density, games):
    """Settings for the first games on random graphs in which some child comes to know."""
    settings = ({"sight": random_graph(children, density, seed), "seed": seed} for seed in count())
    return list(islice((one for one in settings if _exact(**one).exact.since.any()), games))


def exact_reasoning():
    took, megabytes, solutions = _solve("my-number-is-50")
    assert solutions == [{"a": 50, "b": 20, "c": 30}]
    yield ["`solve my-number-is-50`, as a whole command", f"{seconds(took)}, {megabytes:,.0f} MB"]

    for children, density in (20, 0.95), (60, 0.99):
        games = _deciding_games(children, density, 10)
        slowest = max(timed(lambda one=one: _exact(**one))[0] for one in games)
        yield [
            f"An exact game among {children} with {density:.0%} of the sight lines, "
            "the slowest of 10 in which children decide",
            seconds(slowest),
        ]

    def many():
        reasoner.cache_clear()
        return batch(sight=random_graph(14, 0.98, 0), mind="exact", games=10_000, seed=0, workers=1)

    took, rows = timed(many)
    assert rows["textbook"].all()
    yield ["10,000 exact games among 14 with 98% of the sight lines", seconds(took)]
    took, _ = timed(lambda: _exact(children=20, hearing="ring", muddy=range(1, 11), seed=0))
    yield ["An exact game among 20 who hear only their neighbours, half muddy", seconds(took)]
