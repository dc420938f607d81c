"""Every mind against the transcripts of an independent model checker."""

import json
from itertools import groupby

import pytest

from muddylab import Classroom
from tests.conftest import reference_games

CASES = [("classic", "rules")] + [
    (name, mind) for name in ("classic", "sight", "announcements") for mind in ("exact", "network")
]


def puzzle_of(game):
    return json.dumps([game["children"], game["sees"], game["announcement"]])


@pytest.mark.parametrize(("name", "mind"), CASES)
def test_every_reference_game_is_matched(name, mind):
    games = sorted(reference_games(name), key=puzzle_of)
    assert len(games) > 50
    for puzzle, alike in groupby(games, puzzle_of):
        children, sees, announcement = json.loads(puzzle)
        lineup = Classroom(children, sight=sees, announce=announcement, mind=mind, rng=0).lineup
        for game in alike:
            room = Classroom(muddy=game["muddy"], lineup=lineup)
            room.run_model()
            played = room.result()
            assert {key: played.summary()[key] for key in game} == game
            assert played.textbook
            assert played.solved
