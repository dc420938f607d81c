"""Rounds by children, with what all know after each."""

import numpy as np

from environment.game import Game
from environment.reasons import common_knowledge
from logic.answers import UNKNOWN, WORDS
from muddylab.web.markup import SYMBOLS, Markup, tag

LETTERS_UP_TO = 10


def timeline(game: Game, sentences: dict[int, str]) -> Markup:
    """`sentences` keeps each round's sentence from one redraw of a game to the next."""
    count, rows = game.puzzle.children, []
    letters = count <= LETTERS_UP_TO
    for round in range(game.transcript.rounds + 1):
        heard = game.transcript.until(round)
        if round not in sentences:
            misled = game.mistake is not None and game.mistake.round <= round
            sentences[round] = common_knowledge(game.puzzle, heard, "believe" if misled else "know")
        erred = game.mistake.child - 1 if game.mistake and game.mistake.round == round else None
        if not round:
            cells = [tag("td", colspan=count if letters else 1)]
        elif letters:
            asked = game.puzzle.speakers(round) | (heard.since > 0)
            cells = [
                _letter(code, asked[seat], seat == erred) for seat, code in enumerate(heard.answers)
            ]
        else:
            cells = [tag("td", _strip(heard.answers, erred))]
        mistake = None if erred is None else tag("b", f"First mistake: child {erred + 1}. ")
        rows.append(
            tag(
                "tr",
                tag("th", round or "start"),
                cells,
                tag("td", mistake, sentences[round], class_="known"),
            )
        )
    names = (
        [tag("th", seat + 1) for seat in range(count)]
        if letters
        else tag("th", f"children 1 to {count}")
    )
    head = tag(
        "thead",
        tag("tr", tag("th", "round"), names, tag("th", "what all now know", class_="known")),
    )
    table = tag("table", head, tag("tbody", rows))
    return tag("div", table, class_="timeline", tabindex=0, role="region", aria_label="Timeline")


def _letter(code: int, asked: bool, erred: bool) -> Markup:
    mark = SYMBOLS[code] + "!" * erred if asked else "·"
    return tag("td", mark, class_=f"said {WORDS[code]}{' mistake' * erred}")


def _strip(answers: np.ndarray, erred: int | None) -> Markup:
    """A bar for each child: up for yes, down for no."""
    marks = [
        tag(
            "path",
            d="".join(f"M{seat} {top}h.9v6h-.9z" for seat in np.flatnonzero(answers == code)),
            class_=WORDS[code],
        )
        for code, top in ((UNKNOWN + 1, 0), (UNKNOWN - 1, 6))
    ]
    if erred is not None:
        marks.append(tag("rect", x=erred, width=1, height=12, class_="mistake"))
    box = f"0 0 {len(answers)} 12"
    return tag("svg", marks, viewBox=box, preserveAspectRatio="none", class_="strip")
