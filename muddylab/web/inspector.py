"""What the selected child has to go on, and why logic answers as it does."""

import numpy as np
from markupsafe import Markup

from environment.reasons import reason
from environment.wording import listed, name_agents, name_children
from logic.answers import NO, NOT_HEARD, PAPER, WORDS, YES
from logic.exact import ExactMind
from logic.numbering import numbers_of
from logic.view import View
from logic.world_text import written_value
from muddylab.web.markup import button, join, tag
from muddylab.web.showing import Showing, name_of

_CAUSES = {
    "erred": "It erred.",
    "misled": "It was misled by a wrong answer.",
    "uninformed": "It was uninformed.",
    "cautious": "It held back, in case its classmates had slipped.",
}


def inspector(showing: Showing) -> Markup:
    child, moment = showing.place.child, showing.inspected
    name = name_of(showing.puzzle, child - 1)
    decided = int(showing.game.transcript.since[child - 1])
    if 0 < decided <= showing.rounds_heard:
        answer = WORDS[showing.said.answers[child - 1]]
        go_there = button(f"See why, in round {decided}", "go", f"{decided},{child}", class_="link")
        binding = tag("p", "A yes or a no stands, so it is not asked again. ", go_there)
        return join([tag("h2", f"{name} said {answer} in round {decided}"), binding])
    if not showing.puzzle.asked[child - 1]:
        return tag("h2", f"{name} has no question, and only listens")
    if moment is None:
        return tag(
            "h2", f"The game is over, and {name_agents(showing.puzzle, [child])} is undecided"
        )

    view = moment.view
    exact = WORDS[PAPER.read(float(ExactMind().output(view, None)))]
    return join(
        [
            tag("h2", f"{name} {_does(showing)}"),
            tag(
                "p", tag("b", "Sees "), _sight(showing, view), tag("b", " Has heard "), _heard(view)
            ),
            tag("p", tag("b", f"Logic says {exact}. "), _why(view)),
            _departure(showing),
        ]
    )


def _why(view: View) -> str:
    """The reason, less its opening sentence on what the child sees, which is given above it."""
    return reason(view).partition(". ")[2]


def is_asked(showing: Showing) -> bool:
    """Whether the selected child gives an answer from what it has now."""
    return showing.inspected is not None and not np.isnan(showing.inspected.output)


def _does(showing: Showing) -> str:
    assert showing.due is not None
    seat, turns = showing.place.child - 1, showing.puzzle.turns
    if not is_asked(showing):
        waiting = turns is not None and turns.index(seat + 1) + 1 > showing.due
        return "is not asked yet" if waiting else "waits for its next turn"
    answer = WORDS[showing.game.transcript.until(showing.due).answers[seat]]
    if showing.answering:
        return f"says {answer} in round {showing.due}"
    return f"would now say {answer}"


def _sight(showing: Showing, view: View) -> str:
    puzzle = view.puzzle
    if not showing.has_mud:
        shown = puzzle.describe_observed(view.seat, view.observed).items()
        facts = [f"{name} is {written_value(value)}" for name, value in shown]
        return f"that {listed(facts)}." if facts else "nothing."
    if not puzzle.sight[view.seat].any():
        return "nobody."
    hidden = ~puzzle.sight[view.seat]
    hidden[view.seat] = False
    mud = f"mud on {name_children(numbers_of(view.foreheads))}"
    return (
        f"{mud}, and cannot see {name_children(numbers_of(hidden))}." if hidden.any() else f"{mud}."
    )


def _heard(view: View) -> str:
    heard, puzzle = view.heard, view.puzzle
    if not heard.rounds:
        return "no answers yet."
    audible = puzzle.hearing[view.seat]
    others = audible & (np.arange(puzzle.children) != view.seat)
    said = [
        f"{word} from {name_agents(puzzle, speakers)}"
        for code, word in ((YES, "yes"), (NO, "no"), (NOT_HEARD, "nothing in the last round"))
        if (speakers := numbers_of((heard.answers == code) & others))
    ]
    words = "; ".join(said) or ("only unknown" if others.any() else "nothing")
    if audible.all():
        return f"{words}."
    return f"{words}, and cannot hear {name_agents(puzzle, numbers_of(~audible))}."


def _departure(showing: Showing) -> Markup | None:
    if not showing.answering:
        return None
    for one in showing.departures(showing.place.round):
        if (one.child, one.round) == (showing.place.child, showing.place.round):
            accident = f" It {one.accident}." if one.accident else ""
            words = f" The exact game has {one.required} here.{accident}"
            return tag("p", tag("b", _CAUSES[one.cause]), words, class_="departure")
    return None
