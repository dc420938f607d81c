"""The Solara page: Mesa's SolaraViz steps the real `Classroom`, and two panes show it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import solara
from mesa.visualization import SolaraViz
from mesa.visualization.utils import update_counter

from logic.errors import BadInput
from muddylab.web import server
from muddylab.web.board import board
from muddylab.web.controls import controls
from muddylab.web.markup import tag

component: Callable[[Callable[..., None]], Callable[..., Any]] = solara.component


def _pane(html: str, kind: str, event_used: Callable[[list[str]], None]) -> None:
    """Filled in by `pane.vue`."""


Pane = solara.component_vue("pane.vue")(_pane)


@component
def Page() -> None:
    session, set_session = solara.use_state(server.opening())
    selected, set_selected = solara.use_state(1)
    # `uses` redraws the form after every use, which puts back a value that was refused.
    (problem, uses), set_outcome = solara.use_state(("", 0))
    room = solara.use_reactive(solara.use_memo(session.room, []))
    renewals, set_renewals = solara.use_state(0)

    def used(what: list[str]) -> None:
        control, text = map(str, what)
        try:
            if control != "select":
                changed = session.changed(control, text)
                set_session(changed)
                set_renewals(renewals + (not room.value.running))
                room.set(changed.room())
            if control in ("select", "mud"):
                set_selected(int(text))
            set_outcome(("", uses + 1))
        except BadInput as error:
            set_outcome((str(error), uses + 1))

    solara.Style(Path(__file__).with_name("page.css"))
    solara.Title("muddylab")
    Frame(room, renewals)
    with solara.Sidebar():
        Pane(html=controls(session) + tag("i", data_uses=uses), kind="controls", event_used=used)
        solara.FileDownload(
            lambda: json.dumps(room.value.result().summary()),
            "game.json",
            label="Download transcript",
        )
    Board(room, selected, problem, used)


@component
def Frame(room: Any, renewals: int) -> None:
    # Mesa's buttons remember that a game has ended. Leaving them out for one pass renews them.
    renewed, set_renewed = solara.use_state(renewals)
    solara.use_effect(lambda: set_renewed(renewals), [renewals])
    with solara.Div():
        if renewed == renewals:
            SolaraViz(room, name="muddylab: the muddy children", play_interval=500)


@component
def Board(room: Any, selected: int, problem: str, used: Any) -> None:
    update_counter.get()
    shown = room.value
    sentences: dict[int, str] = solara.use_memo(dict, [shown])
    html = board(shown, max(1, min(selected, shown.puzzle.children)), problem, sentences)
    Pane(html=html, kind="board", event_used=used)
