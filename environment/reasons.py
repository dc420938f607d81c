"""The exact reasoner's conclusions in words."""

from environment.wording import counted, name_children
from logic.answers import UNKNOWN, WORDS, Array
from logic.exact import reasoner
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from logic.view import View


def reason(view: View) -> str:
    """Why a perfect reasoner with one child's view answers as it does."""
    worlds = reasoner(view.puzzle).imagined(view)
    muddy = worlds[:, view.seat]
    sees = f"It sees {counted(view.seen, 'muddy child', 'muddy children')}."
    if not len(worlds):
        return f"{sees} No world fits what it has heard, so it cannot tell."
    if muddy.any() and not muddy.all():
        return (
            f"{sees} Of the {len(worlds):,} worlds that fit what it has seen and heard, it is "
            f"muddy in {muddy.sum():,} and clean in {(~muddy).sum():,}, so it cannot tell."
        )
    actual, other = ("muddy", "clean") if muddy.all() else ("clean", "muddy")
    left = "the one world" if len(worlds) == 1 else f"all {len(worlds):,} worlds"
    return (
        f"{sees} Were it {other}, {_refutation(view, not muddy.all())}. "
        f"It is {actual} in {left} left to it."
    )


def _refutation(view: View, muddy: bool) -> str:
    """What ruled out the last world in which the child had that forehead."""
    exact, heard = reasoner(view.puzzle), view.heard
    for rounds in reversed(range(heard.rounds)):
        worlds = exact.imagined(view.hearing(heard.until(rounds)))
        worlds = worlds[worlds[:, view.seat] == muddy]
        if not len(worlds):
            continue
        if len(worlds) > 1:
            return f"someone would have answered otherwise by round {rounds + 1}"
        due: Array = exact.textbook(worlds[0]).until(rounds + 1).answers
        differs = due != heard.until(rounds + 1).answers
        answer = due[differs][0]
        who = name_children(numbers_of(differs & (due == answer)))
        would = "not have known" if answer == UNKNOWN else f"have said {WORDS[answer]}"
        return f"{who} would {would} in round {rounds + 1}"
    return f'the announcement "{view.puzzle.announcement}" would be false'


def common_knowledge(puzzle: Puzzle, heard: Transcript, verb: str = "know") -> str:
    """One sentence on what everyone knows after a transcript, or only believes after a mistake."""
    remaining = reasoner(puzzle).remaining(heard)
    if not remaining:
        return "No world fits these answers."
    fewest, most, worlds = min(remaining), max(remaining), sum(remaining.values())
    if fewest == most:
        amount = f"exactly {most}"
    elif most == puzzle.children:
        amount = f"at least {fewest}" if fewest else "any number"
    else:
        amount = f"between {fewest} and {most}" if fewest else f"at most {most}"
    are = "is" if amount in ("exactly 1", "at least 1", "at most 1") else "are"
    left = counted(worlds, "world") if worlds < 10**7 else f"over 10^{len(str(worlds)) - 1} worlds"
    return f"All {verb} that {amount} {are} muddy ({left})."
