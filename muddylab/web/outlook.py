"""The possible worlds at the moment on show, and those before and after it."""

from dataclasses import dataclass, field

from logic.answers import Array
from logic.exact import reasoner
from logic.knowledge import Knowledge
from logic.puzzle import Puzzle
from muddylab.web.showing import Showing

MOST_DRAWN = 64
"""The most worlds that are drawn one by one."""


@dataclass(frozen=True)
class Outlook:
    """What the picture of the worlds is drawn from.

    Attributes:
        earlier: the moments so far, from the first. The picture is laid out for the first whose
            worlds it can hold, so that worlds fall away without moving.
        seat: the selected child's.
        later: what the answers that are being given will leave, if any are being given.
        imagined: the worlds that the selected child keeps, if they are few.
        by_muddy: among muddy children, the numbers muddy that are possible now and `later`.
    """

    now: Knowledge
    earlier: list[Knowledge]
    seat: int
    later: Knowledge | None = None
    real: Array | None = None
    imagined: Array | None = None
    by_muddy: list[set[int]] = field(default_factory=list)

    @property
    def puzzle(self) -> Puzzle:
        return self.now.puzzle


def outlook(showing: Showing) -> Outlook:
    """The worlds of a game. Among muddy children, the history starts before the announcement."""
    puzzle, heard, seat = showing.puzzle, showing.rounds_heard, showing.place.child - 1
    by_muddy, imagined = [], None
    if showing.has_mud:
        history = [showing.remembered(_unannounced), showing.remembered(_after, heard)]
        transcripts = showing.game.transcript.until(heard), showing.said
        by_muddy = [set(reasoner(puzzle).remaining(said)) for said in transcripts]
    else:
        history = [showing.remembered(_after, round) for round in range(heard + 1)]
    few = 2**puzzle.children <= MOST_DRAWN if showing.has_mud else history[-1].count() <= MOST_DRAWN
    if few and showing.inspected and puzzle.asked[seat]:
        imagined = reasoner(puzzle).imagined(showing.inspected.view, MOST_DRAWN)
    later = showing.remembered(_after, heard + 1) if showing.answering else None
    return Outlook(history[-1], history, seat, later, showing.game.world, imagined, by_muddy)


def _after(showing: Showing, rounds: int) -> Knowledge:
    return Knowledge(showing.puzzle, showing.game.transcript.until(rounds))


def _unannounced(showing: Showing) -> Knowledge:
    return Knowledge.before_announcements(showing.puzzle)
