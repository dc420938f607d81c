"""The page inside a notebook."""

from typing import Any

from logic.numbering import Numbers
from muddylab.web.opening import Opening
from muddylab.web.server import require_web_extra


def show(children: int | None = None, muddy: Numbers | None = None, **settings: Any) -> Any:
    """The page as a widget. End a notebook cell with it, or pass it to `display`.

    It starts no server: the notebook's own kernel plays the game.

    Args:
        children, muddy, settings: as for `play`, including `seed`, `game` and `world`. They may
            hold your own minds, children and channels.

    >>> page = show(3, muddy=[1, 3], seed=0)
    """
    require_web_extra()
    import reacton

    from muddylab.web.page import Lesson

    # Left for the notebook to render, the element would be wrapped in Solara's own frame, which
    # reports each use to Solara's makers.
    opening = Opening(children=children, muddy=muddy, **settings)
    widget, _ = reacton.render(Lesson(opening, inline=True))
    return widget
