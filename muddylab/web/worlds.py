"""The possible worlds of a small class, fading as the rounds rule them out."""

import numpy as np

from environment.game import Game
from environment.wording import name_children
from logic.exact import reasoner
from logic.numbering import numbers_of
from muddylab.web.markup import Markup, join, tag

UP_TO = 6


def worlds(game: Game, child: int) -> Markup | None:
    puzzle, heard = game.puzzle, game.transcript
    if puzzle.children > UP_TO:
        return None
    deals = puzzle.every_deal()
    deals = deals[deals.sum(axis=1).argsort(kind="stable")]
    exact = reasoner(puzzle).textbook(deals)

    def fits(rounds: int) -> np.ndarray:
        due, said = exact.until(rounds), heard.until(rounds)
        return np.asarray(((due.since == said.since) & (due.answers == said.answers)).all(axis=1))

    now, before = fits(heard.rounds), fits(max(0, heard.rounds - 1))
    alike = ((deals == game.mud) | ~puzzle.sight[child - 1]).all(axis=1)
    cards = []
    for mud, stands, stood, imagined in zip(deals, now, before, alike, strict=True):
        state = (
            "stands" + " imagined" * bool(imagined) if stands else "falls" if stood else "fallen"
        )
        dots = "".join("●" if muddy else "○" for muddy in mud)
        title = f"Muddy: {name_children(numbers_of(mud))}" + ". Ruled out" * (not stands)
        cards.append(tag("span", dots, class_=f"world {state}", title=title))
    heading = tag(
        "h2",
        f"Possible worlds: {now.sum()} of {len(deals)}",
        tag("small", f" boxed: possible for child {child}"),
    )
    return join([heading, tag("div", cards, class_="worlds")])
