"""How the class was taught, and how its error falls with lessons or with practice."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from environment.wording import counted
from learners.mappings import Mapping
from logic.errors import BadInput, Failed
from logic.puzzle import Puzzle
from muddylab.experiments.curve import curve
from muddylab.web.chart import chart
from muddylab.web.markup import join, tag
from muddylab.web.match import Match

MOST_LESSONS = 150
"""The end of the curve, and of the slider."""
RUNS = 40


def learning(match: Match, width: int) -> Markup | None:
    lineup = match.game.lineup
    if lineup.trained is None:
        return None
    if lineup.practises:
        return _practice(match, width)
    measured = _random_lessons(lineup.puzzle, lineup.trained.mapping)
    if measured is None:
        return None
    lessons = float(np.mean(lineup.trained.lessons))
    words = (
        f"How classes do after so many random lessons, over {RUNS} runs. The upright line is at "
        f"this class's {lessons:.0f}, which the {lineup.trained.teacher} teacher gave."
    )
    drawn = chart(*measured, across="random lessons", last=MOST_LESSONS, mark=lessons, width=width)
    return join([drawn, tag("p", words, class_="note")])


def _practice(match: Match, width: int) -> Markup:
    errors = match.errors
    played = counted(len(errors) - 1, "game")
    drawn = chart(
        range(len(errors)),
        {"error": errors},
        across="games practised",
        last=10 * (len(errors) // 10 + 1),
        mark=len(errors) - 1,
        width=width,
    )
    words = (
        "After each game the children are told the right answers to what they met, and those who "
        "erred train again. The error is the share of all situations that they would get wrong."
    )
    heading = tag("h2", f"Error after {played}: {errors[-1]:.1%}", id="error")
    return join([heading, drawn, tag("p", words, class_="note")])


@lru_cache(maxsize=32)
def _random_lessons(
    puzzle: Puzzle, mapping: Mapping
) -> tuple[list[int], dict[str, list[float]]] | None:
    """The curve, or None for a mapping that cannot be taught by random lessons."""
    if mapping.recurrent:
        return None
    try:
        table = curve(
            lessons=MOST_LESSONS, points=26, runs=RUNS, seed=0, mapping=mapping, **puzzle.settings()
        )
    except (BadInput, Failed):
        return None
    lines = {"error": table["error"].tolist(), "games solved": table["solved"].tolist()}
    return table["lessons"].tolist(), lines
