"""Listing a mapping's situations from one deal for each count, when only counts matter.

Until somebody decides, every game sounds the same, so one view serves for each number seen. Those
who have not decided by then do so in the next round, which adds a situation or two for each count.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from logic import chance
from logic.answers import UNKNOWN, Array
from logic.exact import reasoner
from logic.mind import Remembering, take_memory
from logic.puzzle import Puzzle
from logic.transcript import NEVER, Transcript
from logic.view import View

Inputs = Callable[[View, Any], Array]


def situations_by_count(puzzle: Puzzle, keeper: Remembering, inputs: Inputs, order: Array) -> Array:
    """A row for each situation of exact play, by the number seen: its inputs, and then its answer.

    `keeper` keeps the memory. `order` is all the seats: they are muddied in that order, and the
    last is that of the child whose situations these are. Rows may repeat.
    """
    children, seat = puzzle.children, int(order[-1])
    sights = order.argsort() < np.arange(children)[:, None]
    # The deals: for each number seen, the child clean and then muddy, if the announcement allows.
    seen, own = np.nonzero(np.column_stack([puzzle.allowed[:-1], puzzle.allowed[1:]]))
    worlds = sights[seen]
    worlds[:, seat] = own
    games = reasoner(puzzle).textbook(worlds)
    decides, answer = games.since[:, seat], games.answers[:, seat]
    silent_until = np.minimum(np.where(games.since, games.since, NEVER).min(axis=1), games.rounds)

    keys = chance.key(0, order)
    view = View(puzzle, np.full(children, seat), sights, keys, Transcript.empty(children))
    memory, rows = keeper.start(view), []
    for round in range(1, int(silent_until.max()) + 1):
        deals = np.flatnonzero(silent_until >= round)
        deals = deals[np.unique(seen[deals], return_index=True)[1]]
        due = np.where(decides[deals] == round, answer[deals], UNKNOWN)
        rows.append(np.column_stack([seen[deals], inputs(view, memory)[seen[deals]], due]))
        for deal in np.flatnonzero((silent_until == round) & (decides > round)):
            heard = Transcript(games.answers[deal], games.since[deal], round).until(round)
            after = view.take(seen[[deal]]).hearing(heard)
            given = inputs(after, keeper.remember(after, take_memory(memory, seen[[deal]])))
            rows.append(np.column_stack([seen[[deal]], given, answer[[deal]]]))
        view = view.hearing(view.heard.after(np.full(children, UNKNOWN)))
        memory = keeper.remember(view, memory)
    table = np.concatenate(rows)
    return table[table[:, 0].argsort(kind="stable"), 1:]
