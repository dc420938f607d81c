"""The controls. Each shows what the session holds, or a refused value that is waiting."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from markupsafe import Markup

from environment.graphs import GRAPHS
from environment.seating import MINDS
from learners.listeners import LISTENERS
from learners.mappings import MAPPINGS
from learners.teachers import TEACHERS
from logic.muddy import MuddyChildren
from muddylab.web.address import PACES
from muddylab.web.learning import MOST_LESSONS
from muddylab.web.limits import MAX_IRREGULAR
from muddylab.web.markup import button, classes, join, tag
from muddylab.web.match import Match
from muddylab.web.opening import GIVEN, deal_as_typed
from muddylab.web.scenes import scene_of, scenes
from muddylab.web.session import AS_STARTED, Session

TAB_OF = {
    **dict.fromkeys(("mind", "teacher", "mapping", "lessons"), "learning"),
    **dict.fromkeys(("sight", "hearing", "announce", "turns", "loss", "misread"), "settings"),
    **dict.fromkeys(("temperament", "slip", "listener", "seed"), "settings"),
}
"""Where the controls are that the first screen does not show."""

_ICONS = {
    "start": "M0 0h2v10h-2zM10 0v10l-8-5z",
    "back": "M9 0v10l-8-5z",
    "play": "M1 0v10l9-5z",
    "pause": "M1 0h3v10h-3zM6 0h3v10h-3z",
}


def transport(session: Session) -> Markup:
    at_start = session.place.round == 0
    play = [
        tag("span", _icon("play"), "Play", class_="when-paused"),
        tag("span", _icon("pause"), "Pause", class_="when-playing"),
    ]
    paces = {pace: f"{pace} s" for pace in PACES}
    return join(
        [
            button("Step", "step", id="step", class_="main", aria_disabled=session.finished),
            button(play, "play", id="play"),
            _backwards("back", "Back", at_start),
            _backwards("start", "Reset", not session.place.played),
            _select(session, "pace", session.place.pace, paces, label="A round takes"),
        ]
    )


def _backwards(action: str, label: str, idle: bool) -> Markup:
    # Not `disabled`: a button that is disabled under the keyboard loses the focus.
    content = [_icon(action), tag("span", label)]
    return button(content, action, id=action, aria_label=label, aria_disabled=idle)


def _icon(name: str) -> Markup:
    return tag(
        "svg", tag("path", d=_ICONS[name]), viewBox="0 0 10 10", class_="icon", aria_hidden=True
    )


def scene_menu(session: Session) -> Markup:
    current = scene_of(session.choices) or ""
    options = [] if current else [tag("option", "Your own settings", value="", disabled=True)]
    options.append(tag("option", "As it was started", value=AS_STARTED))
    for group, members in groupby(scenes().items(), lambda pair: pair[1].group):
        titles = [tag("option", scene.title, value=name) for name, scene in members]
        options.append(tag("optgroup", titles, label=group))
    menu = tag("select", options, id="scene", data_control="scene", data_shows=current)
    return _labelled("scene", menu)


def quick_controls(session: Session) -> Markup | None:
    if not isinstance(session.playing, Match):
        return None
    game = session.playing.game
    ((name, dealt),) = deal_as_typed(game.puzzle, game.world).items()
    practises = game.lineup.practises
    children = None
    if isinstance(game.puzzle, MuddyChildren):
        children = text_field(session, "children", game.puzzle.children, inputmode="numeric")
    deal = button("Next game" if practises else "Deal again", "deal", id="deal")
    return join([children, text_field(session, name, dealt, long=True, disabled=practises), deal])


def learning_controls(session: Session, match: Match) -> Markup:
    settings, trained = match.game.lineup.settings, match.game.lineup.trained
    minds = ["network", *MINDS, *(["compiled"] if "rules" in session.choices else [])]
    lessons = round(sum(trained.lessons) / len(trained.lessons)) if trained else 0
    untaught = not settings.trains
    slider = tag(
        "input",
        type="range",
        min=1,
        max=max(MOST_LESSONS, lessons),
        disabled=untaught,
        **_control(session, "lessons", max(1, lessons)),
    )
    mappings = {"": "to fit"} | {name: name for name in MAPPINGS}
    fields = [
        _select(session, "mind", session.choices.get("mind", settings.mind_name), minds),
        _select(
            session,
            "teacher",
            trained.teacher if trained else "",
            list(TEACHERS),
            disabled=untaught,
        ),
        _select(session, "mapping", None, mappings, disabled=untaught or bool(settings.program)),
        _labelled("lessons", [slider, tag("output", lessons or "", for_="lessons")], long=True),
    ]
    return tag("div", fields, class_="fields")


def settings_controls(session: Session, match: Match) -> Markup:
    puzzle = match.game.puzzle
    each = range(1, puzzle.children + 1) if puzzle.children <= MAX_IRREGULAR else ()
    graphs = [name for name in GRAPHS if name != "blind"]
    fixed = not isinstance(puzzle, MuddyChildren)  # A puzzle file says these things itself.
    sights, hearings = (
        [*graphs, *(f"{cut} {child}" for child in each)] for cut in ("blind", "deaf")
    )
    turns = "as in the file" if fixed else "all at once"
    fields = [
        tag("h3", "The puzzle"),
        _select(session, "sight", session.choices.get("sight", "full"), sights, disabled=fixed),
        _select(session, "hearing", session.choices.get("hearing", "full"), hearings),
        text_field(session, "announce", "" if fixed else puzzle.announcement, disabled=fixed),
        text_field(session, "turns", placeholder=turns),
        tag("h3", "What can go wrong"),
        text_field(session, "loss", placeholder="0", title="The chance of missing a broadcast"),
        text_field(
            session, "misread", placeholder="0", title="The chance of misreading a forehead"
        ),
        text_field(session, "slip", placeholder="0", title="The chance of giving another answer"),
        _select(session, "listener", session.choices.get("listener", "none"), ["none", *LISTENERS]),
        text_field(session, "temperament", placeholder="such as 2=liar, 3=hasty", long=True),
        tag("h3", "This game"),
        text_field(session, "seed", inputmode="numeric"),
        button("Download transcript", "download"),
    ]
    command = match.game.command or "No command replays this game: it uses Python objects."
    return join([tag("div", fields, class_="fields"), tag("code", command, id="command")])


def text_field(
    session: Session, name: str, value: object = None, long: bool = False, **attributes: Any
) -> Markup:
    """A box for text, which shows the session's own choice unless it is given a `value`."""
    plain = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
    box = tag("input", **_control(session, name, value), **plain, **attributes)
    return _labelled(name, box, long=long)


def _select(
    session: Session,
    name: str,
    value: str | None,
    names: Iterable[str],
    label: str = "",
    **attributes: Any,
) -> Markup:
    """`names` may map each value to the words that stand for it."""
    words = dict(names) if isinstance(names, dict) else {one: one for one in names}
    if session.opening.was_given(name):
        words[GIVEN] = "as given"
    control = _control(session, name, value)
    words.setdefault(control["data_shows"], control["data_shows"])
    options = [tag("option", shown, value=one) for one, shown in words.items()]
    return _labelled(name, tag("select", options, **control, **attributes), label)


def _control(session: Session, name: str, value: object) -> dict[str, Any]:
    waiting = session.refusal.typed if session.refusal else {}
    shows = waiting.get(name, session.choices.get(name, "") if value is None else str(value))
    return {"id": name, "data_control": name, "data_shows": shows, "aria_invalid": name in waiting}


def _labelled(name: str, control: Any, label: str = "", long: bool = False) -> Markup:
    words = tag("label", label or name.capitalize(), for_=name)
    return tag("div", words, control, class_=classes("field", long=long))
