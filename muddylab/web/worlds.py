"""The possible worlds, a formula's truth in them, and the ladder of knowledge."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from logic.errors import BadInput
from logic.formulas.tree import Formula
from logic.knowledge import Knowledge
from muddylab.web.faces import COLOURED_UP_TO, colour
from muddylab.web.limits import check_formula
from muddylab.web.many_worlds import MOST_PLOTTED, by_count, first_few, plotted
from muddylab.web.markup import classes, join, tag
from muddylab.web.outlook import MOST_DRAWN, Outlook
from muddylab.web.showing import name_of, worlds_counted
from muddylab.web.world_graph import filled_dot, world_graph

RUNGS = 4
"""How many times "all know that" is put before a formula."""


def worlds_panel(known: Outlook, text: str, field: Markup, width: int) -> Markup:
    """`text` is the visitor's formula, and `field` the box that it is typed in."""
    try:
        formula = known.puzzle.formula(text) if text.strip() else None
        if formula:
            check_formula(formula, known.puzzle)
        result = tag("p", _truth(known, formula), id="truth") if formula else None
        drawing, key = _picture(known, formula, width)
        ladder = _ladder(known, formula)
    except BadInput as error:
        result = tag("p", str(error), id="truth", class_="departure", role="alert")
        (drawing, key), ladder = _picture(known, None, width), None
    return join([drawing, tag("p", key, class_="note"), field, result, ladder])


def _picture(known: Outlook, formula: Formula | None, width: int) -> tuple[Markup, Markup | str]:
    """The most telling picture that there is room for, and its key."""
    first = known.earlier[0]
    if known.by_muddy and first.count() > MOST_DRAWN:
        return by_count(known, formula), "There are too many worlds to draw, so they are grouped."
    lit = None if formula is None else known.now.worlds(formula, MOST_PLOTTED)
    for earlier in known.earlier:
        if earlier.count() <= MOST_DRAWN:
            return world_graph(known, earlier, lit, width), _key(known, earlier)
    if first.count() <= MOST_PLOTTED and len(known.puzzle.variables) == 2:
        return plotted(known, first.worlds(), lit, width), "Each point is a world."
    return first_few(known), f"These are the first few. {MOST_DRAWN} or fewer would be drawn."


def _key(known: Outlook, drawn: Knowledge) -> Markup:
    puzzle, keys = known.puzzle, []
    if puzzle.children <= COLOURED_UP_TO:
        for seat, name in enumerate(puzzle.names):
            swatch = tag("i", class_="swatch", style=f"color:{colour(seat, puzzle.children)}")
            keys += [tag("span", swatch, name, class_="key"), " "]
    words = ["Lines join worlds that look alike to ", keys or "someone.", tag("br")]
    if not known.by_muddy:
        filled = filled_dot(puzzle, drawn.worlds())
        words.append(f"Each gives {', '.join(one.name for one in puzzle.variables)}")
        words.append(f"; ● is {filled}. " if filled else ". ")
    if known.imagined is not None and len(known.imagined):
        words.append(f"{name_of(puzzle, known.seat)} thinks the thick ones possible.")
    return join(words)


def _truth(known: Outlook, formula: Formula) -> str:
    words = f"True in {worlds_counted(known.now.count(formula))}"
    if known.real is None or not known.now.is_possible(known.real):
        return f"{words}."
    really = "true" if known.now.holds(formula, known.real) else "false"
    return f"{words}, and {really} in the real one."


def _ladder(known: Outlook, formula: Formula | None) -> Markup | None:
    """How deep knowledge of the formula really goes, before the announcement and now."""
    moments = {"Now": known.now}
    if known.by_muddy:
        formula = formula or known.puzzle.formula("at least 1")
        moments = {"Unannounced": known.earlier[0]} | moments
    if formula is None or known.real is None:
        return None
    rows = [
        tag("tr", tag("th", when), _rungs(knowledge, formula, tuple(known.real)))
        for when, knowledge in moments.items()
    ]
    depths = ["true", "all know", *(f"{n} deep" for n in range(2, RUNGS + 1)), "common"]
    head = tag("tr", tag("th", f"“{formula}”", class_="about"), [tag("th", one) for one in depths])
    title = "2 deep: all know that all know it. Common knowledge holds to every depth."
    return tag("table", tag("thead", head), tag("tbody", rows), class_="ladder", title=title)


@lru_cache(maxsize=8)
def _rungs(knowledge: Knowledge, formula: Formula, real: tuple[int, ...]) -> Markup:
    """Kept, because the row for before the announcement is the same in every round."""
    world = np.array(real)
    if not knowledge.is_possible(world):
        return tag("td", "the real world is ruled out", colspan=RUNGS + 2)
    ladder = knowledge.ladder(formula, world)
    deepest = RUNGS if ladder.depth is None else ladder.depth
    reached = [ladder.holds and depth <= deepest for depth in range(RUNGS + 1)]
    return join(
        tag("td", "yes" if holds else "no", class_=classes(holds=holds))
        for holds in (*reached, ladder.common)
    )
