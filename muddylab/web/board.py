"""The whole page for one session, with every panel showing the same moment."""

from typing import NamedTuple

from markupsafe import Markup

from environment import verdict
from environment.wording import name_agents, sentence
from muddylab.web import controls
from muddylab.web.address import TABS
from muddylab.web.inspector import inspector
from muddylab.web.learning import learning
from muddylab.web.markup import button, classes, join, tag
from muddylab.web.mind import mind_panel
from muddylab.web.outlook import Outlook, outlook
from muddylab.web.scenes import scene_of, scenes
from muddylab.web.seating import NARROW, WIDE
from muddylab.web.session import Session
from muddylab.web.showing import Showing, worlds_counted
from muddylab.web.stage import stage
from muddylab.web.story import Story, story_inspector, story_stage, story_timeline
from muddylab.web.timeline import timeline
from muddylab.web.worlds import worlds_panel

_PANEL_WIDTHS = {False: 500, True: 340}
"""Of the pictures beside the stage, by whether the page is narrow."""


class _Parts(NamedTuple):
    stage: Markup
    status: Markup
    timeline: Markup
    inspector: Markup
    tabs: Markup | None
    panel: Markup


def board(session: Session) -> Markup:
    playing, place = session.playing, session.place
    if isinstance(playing, Story):
        parts = _story_parts(session, playing)
    else:
        parts = _game_parts(session, Showing(playing, place))
    scene = scene_of(session.choices)
    caption = scenes()[scene].caption if scene else _described(session)
    ending = scenes()[scene].ending if scene and session.finished else None
    tabbed = tag(
        "section",
        parts.tabs,
        tag("div", parts.panel, class_="panel", id=f"{place.tab}-panel"),
        class_="card tabbed",
    )
    # The order is the keyboard's, which should come to Step first. The styles arrange the rest.
    return tag(
        "main",
        tag("div", controls.transport(session), class_="transport"),
        tag(
            "header",
            tag("h1", tag("span", "muddy"), "lab"),
            controls.scene_menu(session),
            class_="scene",
        ),
        tag("div", controls.quick_controls(session), class_="quick"),
        tag("div", _refusal(session), class_="alerts"),
        tag("p", caption, " ", ending, class_="premise"),
        tag("section", parts.stage, class_="stage"),
        tag(
            "div",
            parts.status,
            id="status",
            role="status",
            class_=classes(over=playing.ends_in(place.round)),
        ),
        tag("section", parts.timeline, class_="card timeline", aria_label="Timeline"),
        tag(
            "div",
            tag("section", parts.inspector, id="inspector", class_="card"),
            tabbed,
            class_="side",
        ),
        class_="board",
        data_round=place.round,
    )


def _described(session: Session) -> str:
    playing = session.playing
    lines = [] if isinstance(playing, Story) else playing.game.lineup.describe()[1:]
    return " ".join([f"{playing.puzzle}.", *lines])


def _game_parts(session: Session, showing: Showing) -> _Parts:
    tabs = [
        button(name.capitalize(), "tab", name, aria_current=name == showing.place.tab)
        for name in TABS
    ]
    return _Parts(
        stage(showing, NARROW if session.narrow else WIDE),
        _status(showing),
        timeline(showing, session.narrow),
        inspector(showing),
        tag("nav", tabs, class_="tabs"),
        _panel(session, showing),
    )


def _story_parts(session: Session, story: Story) -> _Parts:
    place = session.place
    known = story.outlook(place)
    words = story.ending if story.ends_in(place.round) else "Step reads the next line of the story."
    heading = tag("h2", f"{worlds_counted(known.now.count()).capitalize()}")
    return _Parts(
        story_stage(story, place, NARROW if session.narrow else WIDE),
        tag("p", words),
        story_timeline(story, place),
        story_inspector(story, place),
        None,
        join([heading, _worlds(session, known)]),
    )


def _panel(session: Session, showing: Showing) -> Markup:
    match, width = showing.match, _PANEL_WIDTHS[session.narrow]
    if showing.place.tab == "mind":
        return mind_panel(showing, width)
    if showing.place.tab == "learning":
        who = tag("p", match.game.lineup.describe()[0], class_="note", id="class")
        return join([controls.learning_controls(session, match), who, learning(match, width)])
    if showing.place.tab == "settings":
        return controls.settings_controls(session, match)
    known = outlook(showing)
    return join([_worlds_heading(showing, known), _worlds(session, known)])


def _worlds(session: Session, known: Outlook) -> Markup:
    puzzle, text = known.puzzle, session.place.formula
    example = f"such as {puzzle.names[0]} knows {puzzle.variables[0].name}"
    if known.by_muddy:
        example = "such as 1 knows whether p1"
    field = controls.text_field(session, "formula", text, placeholder=example)
    return worlds_panel(known, text, field, _PANEL_WIDTHS[session.narrow])


def _worlds_heading(showing: Showing, known: Outlook) -> Markup:
    round, count = showing.place.round, known.now.count()
    words = worlds_counted(count).capitalize()
    if condition := showing.if_believed(showing.rounds_heard):
        words = f"{words}, if {condition}"
    elif known.later and (falling := count - known.later.count()):
        condition = showing.if_believed(round)
        words += f", {falling:,} falling" if falling < 10**4 else ", some falling"
        words += f" if {condition}" if condition else ""
    switch = [
        button("As they answer", "go", round, aria_current=showing.answering),
        button("Once heard", "heard", round, aria_current=not showing.answering),
    ]
    return tag(
        "div",
        tag("h2", words),
        tag("div", switch if round else None, class_="switch"),
        class_="heading",
    )


def _status(showing: Showing) -> Markup:
    game, place = showing.game, showing.place
    if showing.over:
        words = " ".join(verdict.outcome(game))
    elif departures := showing.departures(place.round):
        who = name_agents(showing.puzzle, sorted(one.child for one in departures))
        words = sentence(f"{who} did not answer as perfect reasoners would")
    elif place.round:
        words = "Click a child to see why it answers so, or the timeline to go back."
    elif showing.has_mud and not game.lineup.practises:
        words = "Click a face to change its mud, or a name to look inside. Then step."
    else:
        words = "Click a name to look inside. Then step, or play."
    first = next(iter(showing.departures(place.played)), None)
    jump = first and button("First mistake", "go", f"{first.round},{first.child}", id="mistake")
    return join([tag("p", words), jump])


def _refusal(session: Session) -> Markup | None:
    refused = session.refusal
    if refused is None:
        return None
    links = [
        button(
            name.capitalize(),
            "tab",
            controls.TAB_OF.get(name, session.place.tab),
            class_="link",
            data_field=name,
        )
        for name in refused.controls
    ]
    advice = [" Change ", Markup(" or ").join(links), "."] if links else None
    undo = button("Undo" if refused.typed else "Close", "undo")
    return tag("div", tag("p", refused.message, advice), undo, class_="refusal", role="alert")
