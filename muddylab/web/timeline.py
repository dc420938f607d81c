"""The rounds so far, in which every cell leads to its moment."""

from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from environment.reasons import common_knowledge
from logic.answers import NO, WORDS, YES, Array
from logic.exact import reasoner
from muddylab.web.faces import SYMBOLS
from muddylab.web.markup import classes, pressable, tag
from muddylab.web.showing import Showing, name_of, worlds_counted


def timeline(showing: Showing, narrow: bool) -> Markup:
    puzzle, place = showing.puzzle, showing.place
    letters = puzzle.children <= (6 if narrow else 12)
    rows = []
    for round in range(place.played + 1):
        if round == place.round:
            rows.append(_row(showing, round, letters, "answers" if showing.answering else "known"))
        else:
            rows.append(showing.remembered(_row, round, letters, _side(round, place.round)))
    names = puzzle.names if letters else [f"children 1 to {puzzle.children}"]
    return table(["Round", *names], "After the round", rows)


def table(before: Sequence[str], wide: str, rows: list[Markup], *after: str) -> Markup:
    """Rows under their headings. The `wide` column takes the room that the others leave."""
    narrow = [[tag("th", one) for one in side] for side in (before, after)]
    head = tag("tr", narrow[0], tag("th", wide, class_="known"), narrow[1])
    return tag("table", tag("thead", head), tag("tbody", rows))


def _side(round: int, current: int) -> str:
    return "later" if round > current else "earlier"


def _row(showing: Showing, round: int, letters: bool, state: str) -> Markup:
    """`state` is earlier or later, or for the round on show which of its parts is current."""
    number = tag("th", round or "start", **_to(str(round), f"Go to round {round}"))
    first = showing.game.mistake
    erred = first.child - 1 if first and first.round == round else None
    current = "current" if state == "answers" else None
    if not round:
        cells = [tag("td", colspan=showing.puzzle.children if letters else 1, **_to("0", "Start"))]
    elif letters:
        selected = showing.place.child - 1 if current else None
        cells = [
            tag("td", letter, class_=current)
            for letter in _letters(showing, round, erred, selected)
        ]
    else:
        strip = _strip(showing.game.transcript.until(round).answers, erred)
        cells = [tag("td", strip, class_=current, **_to(str(round), f"Round {round}'s answers"))]
    known = tag(
        "td",
        showing.remembered(_known, round),
        class_=classes("known", current=state == "known"),
        data_action="heard",
        data_value=round,
    )
    now = state in ("answers", "known")
    return tag("tr", number, cells, known, class_=classes(now=now, later=state == "later"))


def _to(moment: str, label: str) -> dict[str, object]:
    # The arrow keys reach every round, so these are not stops for Tab.
    return pressable("go", moment, label, tabindex=-1)


def _letters(showing: Showing, round: int, erred: int | None, selected: int | None) -> list[Markup]:
    said = showing.game.transcript.until(round)
    speaking = showing.puzzle.speakers(round) | (said.since > 0)
    letters = []
    for seat, answer in enumerate(said.answers.tolist()):
        word = WORDS[answer] if speaking[seat] else "idle"
        mark = SYMBOLS[answer] if speaking[seat] else "·"
        letters.append(
            tag(
                "span",
                f"{mark}!" if seat == erred else mark,
                class_=classes("said", word, mistake=seat == erred, selected=seat == selected),
                **_to(f"{round},{seat + 1}", f"{name_of(showing.puzzle, seat)} in round {round}"),
            )
        )
    return letters


def _strip(answers: Array, erred: int | None) -> Markup:
    """A bar for each child: up for yes, down for no."""
    outlines, start = {YES: "", NO: ""}, 0
    for answer, run in groupby(answers.tolist()):
        width = len(list(run))
        if answer in outlines:
            outlines[answer] += f"M{start} {0 if answer == YES else 6}h{width}v6h-{width}z"
        start += width
    marks = [tag("path", d=path, class_=WORDS[answer]) for answer, path in outlines.items() if path]
    if erred is not None:
        marks.append(tag("rect", x=erred, width=1, height=12, class_="mistake"))
    box = f"0 0 {len(answers)} 12"
    return tag("svg", marks, viewBox=box, preserveAspectRatio="none", class_="strip")


def _known(showing: Showing, round: int) -> str:
    puzzle, said = showing.puzzle, showing.game.transcript.until(round)
    condition = showing.if_believed(round)
    channel = showing.game.lineup.settings.channel
    if round and puzzle.hears is not None:
        return "Each learns only from those it hears."
    if round and not condition and channel.uses_chance:
        condition = "nothing was missed or misread"
    if showing.has_mud and not condition and puzzle.announcement != "none":
        return common_knowledge(puzzle, said)
    count = reasoner(puzzle).after(said).count()
    left = (
        f"{worlds_counted(count)} {'is' if count == 1 else 'are'} left."
        if count
        else "no world is left."
    )
    return f"If {condition}, {left}" if condition else left.capitalize()
