"""The exact reasoner's conclusions in words."""

import numpy as np

from environment.wording import counted, name_agents
from logic.answers import UNKNOWN, WORDS, Array
from logic.exact import reasoner
from logic.muddy import MuddyChildren
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.transcript import NEVER, Transcript
from logic.view import View
from logic.world_text import written_world

_WORLDS_TRACED = 2048
"""The most ruled-out worlds whose games are followed in order to say what ruled them out."""
_MOST_ALTERNATIVES = 3


def reason(view: View) -> str:
    """Why a perfect reasoner with one child's view answers as it does."""
    puzzle, exact = view.puzzle, reasoner(view.puzzle)
    if not puzzle.asked[view.seat]:
        return f"{_sees(view)} It is not asked anything."
    worlds = exact.count_imagined(view)
    if not worlds:
        return f"{_sees(view)} No world fits what it has seen and heard, so it cannot tell."
    left = "the one world" if worlds == 1 else f"all {many(worlds)} worlds"
    fitting = f"the {many(worlds)} worlds that fit what it has seen and heard"
    if puzzle.asks_value[view.seat]:
        question = puzzle.question(view.seat)
        if np.all(exact.possible(view)):
            return f"{_sees(view)} Among {fitting}, {question} varies, so it cannot tell."
        return f"{_sees(view)} In {left} left to it, {question} is settled."
    true = exact.count_true(view)
    subject, states = _question_words(view)
    if 0 < true < worlds:
        return (
            f"{_sees(view)} Of {fitting}, {subject} is {states[True]} in {many(true)} and "
            f"{states[False]} in {many(worlds - true)}, so it cannot tell."
        )
    known = true > 0
    return (
        f"{_sees(view)} Were {subject} {states[not known]}, {_refutation(view, not known)}. "
        f"So {subject} is {states[known]} in {left} left to it."
    )


def many(count: int) -> str:
    """A number of worlds, which may be astronomical."""
    return f"{count:,}" if count < 10**7 else f"over 10^{len(str(count)) - 1}"


def _sees(view: View) -> str:
    if isinstance(view.puzzle, MuddyChildren):
        return f"It sees {counted(view.seen, 'muddy child', 'muddy children')}."
    shown = view.puzzle.describe_observed(view.seat, view.observed)
    return f"It sees {written_world(shown) or 'nothing'}."


def _question_words(view: View) -> tuple[str, tuple[str, str]]:
    """What the question is about, and what that is when the answer is no, and when yes."""
    if isinstance(view.puzzle, MuddyChildren):
        return "it", ("clean", "muddy")
    return f'"{view.puzzle.question(view.seat)}"', ("false", "true")


def _refutation(view: View, truth: bool) -> str:
    """What ruled out the worlds in which the child's question has that answer."""
    puzzle, exact = view.puzzle, reasoner(view.puzzle)
    # Go back to the last round at which some of those worlds still stood.
    for rounds in reversed(range(view.heard.rounds)):
        earlier = view.hearing(view.heard.until(rounds))
        true, every = exact.count_true(earlier), exact.count_imagined(earlier)
        if (true if truth else every - true) > 0:
            break
    else:
        if isinstance(puzzle, MuddyChildren):
            return f'the announcement "{puzzle.announcement}" would be false'
        return "it could not have seen and been told what it has"
    opening = view.hearing(Transcript.empty(puzzle.children))
    few = exact.count_imagined(opening) <= _WORLDS_TRACED
    worlds = exact.imagined(opening if few else earlier, _WORLDS_TRACED)
    worlds = worlds[puzzle.truths(worlds)[:, view.seat] == truth]
    alternatives = [words for _, words in sorted(_first_differences(view, worlds))]
    if not few or len(alternatives) > _MOST_ALTERNATIVES:
        alternatives[_MOST_ALTERNATIVES:] = ["someone else would have answered otherwise"]
    if len(alternatives) == 1 and not len(worlds):
        return f"someone would have answered otherwise by round {rounds + 1}"
    return ", or ".join(alternatives)


def _first_differences(view: View, worlds: Array) -> set[tuple[int, str]]:
    """For each world, the round in which it would first have sounded different, and how."""
    heard, games = view.heard, reasoner(view.puzzle).textbook(worlds)
    differs = ~heard.agrees(games.answers, games.since)
    differs[:, view.seat] = False
    spoke_first = (games.since > 0) & ((heard.since == 0) | (games.since <= heard.since))
    when = np.where(differs, np.where(spoke_first, games.since, heard.since), NEVER)
    would_say = np.where(spoke_first, games.answers, UNKNOWN)
    found = set()
    for rounds, answers in zip(when, would_say, strict=True):
        round, answer = int(rounds.min()), answers[rounds.argmin()]
        who = name_agents(view.puzzle, numbers_of((rounds == round) & (answers == answer)))
        would = "not have known" if answer == UNKNOWN else f"have said {WORDS[answer]}"
        found.add((round, f"{who} would {would} in round {round}"))
    return found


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
    left = "1 world" if worlds == 1 else f"{many(worlds)} worlds"
    return f"All {verb} that {amount} {are} muddy{_singled_out(puzzle, heard, worlds)} ({left})."


def _singled_out(puzzle: Puzzle, heard: Transcript, worlds: int) -> str:
    """Those who are muddy in every world that is left, where the count alone does not show it."""
    if puzzle.symmetric or worlds > _WORLDS_TRACED:
        return ""
    left = reasoner(puzzle).after(heard).rows(worlds)
    muddy = numbers_of(np.asarray(left.all(axis=0)))
    if not muddy:
        return ""
    return f", and that {name_agents(puzzle, muddy)} {'is' if len(muddy) == 1 else 'are'}"
