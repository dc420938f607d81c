"""The settings, as a plain form."""

from collections.abc import Iterable
from typing import Any

from environment.settings import MINDS
from environment.sight import SIGHTS
from learners.listeners import LISTENERS
from learners.mappings import MAPPINGS
from learners.teachers import TEACHERS
from muddylab.web.learning_curve import MOST_LESSONS
from muddylab.web.markup import Markup, join, tag
from muddylab.web.session import AS_GIVEN, Session, sight_name


def controls(session: Session) -> Markup:
    lineup = session.lineup
    settings, puzzle, trained = lineup.settings, lineup.puzzle, lineup.trained
    fixed = settings.ready_mind is not None  # There is nothing to train.
    minds = ["network", *MINDS, *["compiled"] * (settings.program is not None)]
    lessons = round(sum(trained.lessons) / puzzle.children) if trained else 0
    sight = sight_name(settings) or ("full" if puzzle.sees is None else AS_GIVEN)
    slider = {"type": "range", "min": 1, "max": max(MOST_LESSONS, lessons), "disabled": fixed}
    mapping = str(settings.mapping).strip().lower() if isinstance(settings.mapping, str) else ""
    temperament = settings.temperament
    if not isinstance(temperament, str):
        names = lineup.temperament_names
        temperament = ", ".join(f"{child}={names[child]}" for child in settings.own_temperaments)
    return join(
        [
            _field("children", puzzle.children, inputmode="numeric"),
            _field("muddy", ",".join(map(str, session.muddy)) or "none"),
            _choice("mind", settings.mind_name, minds),
            _choice("teacher", trained.teacher if trained else "", TEACHERS, disabled=fixed),
            _field("lessons", lessons, f"Lessons: {lessons}" if trained else "Lessons", **slider),
            _field("seed", lineup.seed, inputmode="numeric"),
            tag("button", "Deal new mud", data_action="deal", data_value="", id="deal"),
            tag("h2", "Puzzle"),
            _choice("sight", sight, [*SIGHTS, *[AS_GIVEN] * (session.sight_given is not None)]),
            _field("announce", puzzle.announcement),
            _field("turns", ",".join(map(str, puzzle.turns or ())), placeholder="all at once"),
            _choice("mapping", mapping, ["", *MAPPINGS], "to fit", disabled=fixed),
            tag("h2", "Unreliable children"),
            _field(
                "temperament",
                temperament,
                placeholder="2=liar, 3=hasty",
            ),
            _field("slip", settings.slip or "", placeholder="0"),
            _choice(
                "listener", (settings.listener or "").strip().lower(), ["", *LISTENERS], "none"
            ),
        ]
    )


def _field(name: str, value: Any, label: str = "", **attributes: Any) -> Markup:
    field = tag("input", id=name, data_control=name, value=value, autocomplete="off", **attributes)
    return join([tag("label", label or name.capitalize(), for_=name), field])


def _choice(
    name: str, value: Any, names: Iterable[str], blank: str = "", **attributes: Any
) -> Markup:
    options = [
        tag("option", one or blank, value=one, selected=one == value)
        for one in dict.fromkeys([*names, value])
    ]
    select = tag("select", options, id=name, data_control=name, **attributes)
    return join([tag("label", name.capitalize(), for_=name), select])
