"""The Solara page: one pane that reports each use of a control, and shows the session's answer."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import solara

from muddylab.web import server
from muddylab.web.board import board
from muddylab.web.match import Match
from muddylab.web.opening import Opening
from muddylab.web.session import Session

component: Callable[[Callable[..., None]], Callable[..., Any]] = solara.component


def _pane(screen: dict[str, Any] | None, inline: bool, event_used: Callable[..., None]) -> None:
    """Filled in by `pane.vue`."""


Pane = solara.component_vue("pane.vue", vuetify=False)(_pane)


def answer(session: Session, control: str, text: str, has: str = "") -> dict[str, Any]:
    """Carry out one request of the pane, and return all that it needs to show the result.

    `has` is the mark of the picture of the children that the pane is showing.
    """
    screen: dict[str, Any] = {}
    if control != "download":
        session.use(control, text)
    elif isinstance(session.playing, Match):
        screen["download"] = json.dumps(session.playing.game.until(session.place.played).summary())
    if not (control == "open" and session.refusal):  # A refused address stays, to be mended.
        screen["address"] = session.address
    return screen | {
        "html": _marked(str(board(session)), has),
        "game": session.identity,
        "finished": session.finished,
        "pace": float(session.place.pace),
    }


def _marked(html: str, has: str) -> str:
    """The page with its picture of the children marked, and left empty if the pane has it already.

    In a large class that picture is most of the page, and in most rounds it does not change.
    """
    start = html.index(">", html.index('class="children"'))
    end = html.index("</svg>", start)
    mark = str(hash(html[start:end]))
    return f'{html[:start]} data-mark="{mark}"{">" if mark == has else html[start:end]}{html[end:]}'


@component
def Lesson(opening: Opening, inline: bool) -> None:
    """The page for one visitor. When it is `inline` in a notebook, it leaves the address alone."""
    with solara.Div():
        for styles in "page.css", "pictures.css":
            solara.Style(Path(__file__).with_name(styles).read_text(encoding="utf-8"))
        _Visit(opening, inline)


@component
def _Visit(opening: Opening, inline: bool) -> None:
    session = solara.use_memo(lambda: Session(opening), [opening])
    screen, set_screen = solara.use_state(None)

    def used(request: list[str]) -> None:
        serial, control, text, has = map(str, request)
        try:
            shown = answer(session, control, text, has)
        except Exception as error:  # A user's own mind may raise anything, and the pane is waiting.
            logging.getLogger(__name__).exception("The page could not be drawn.")
            shown = {"failure": f"That failed with {type(error).__name__}. Python has the details."}
        set_screen(shown | {"answers": serial})

    Pane(screen=screen, inline=inline, event_used=used)


@component
def Page() -> None:
    Lesson(server.opening(), inline=False)


@component
def Layout(children: list[Any]) -> None:
    """Solara looks for this name, and without it would add a bar and margins of its own."""
    solara.Div(children=children)
