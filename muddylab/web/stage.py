"""The stage: the children at one moment, with what each says and what fails to reach it."""

import re

import numpy as np
from markupsafe import Markup

from environment.wording import name_agents, sentence
from logic.answers import NO, UNKNOWN, WORDS, YES, Array
from logic.numbering import numbers_of
from logic.world_text import written_value, written_world
from muddylab.web.faces import Figure
from muddylab.web.markup import join, tag
from muddylab.web.seating import Link, Room, seated
from muddylab.web.showing import Showing, name_of

_MOST_SHOWN = 4
_KEYS = {"sees": "⟶ sees", "hears": "⇢ hears", "misreads": "⇢ misreads"}


def stage(showing: Showing, room: Room) -> Markup:
    puzzle = showing.puzzle
    misread, missed = showing.remembered(_misread), _missed(showing)
    misreads, links = np.asarray(misread.any(axis=1)), []
    if puzzle.children <= room.circle_up_to:
        if puzzle.sees is not None:
            links += _links("sees", puzzle.sight)
        if puzzle.hears is not None:
            links += _links("hears", puzzle.hearing)
        if showing.has_mud:
            links += _links("misreads", misread)
    figures = _figures(showing, missed, misreads, puzzle.children <= room.row_up_to)
    kinds = dict.fromkeys(link.kind for link in links)
    keys = [tag("span", _KEYS[kind], class_=f"key {kind}") for kind in kinds]
    return join(
        [
            banner(*_headline(showing)),
            seated(figures, links, room),
            tag(
                "p", keys, _question(showing), _accidents(showing, missed, misreads), class_="note"
            ),
        ]
    )


def banner(heading: str, words: str) -> Markup:
    return tag("div", tag("b", heading), tag("span", words), class_="banner")


def _headline(showing: Showing) -> tuple[str, str]:
    puzzle, said, round = showing.puzzle, showing.said, showing.place.round
    game = f"Game {showing.game.number}, " if showing.game.lineup.practises else ""
    if not round:
        if not showing.has_mud:
            words = f"The real world: {written_world(puzzle.describe(showing.game.world))}"
        elif puzzle.announcement == "none":
            words = "Nothing is announced."
        elif re.fullmatch(r"(at least|at most|exactly) \d+", puzzle.announcement):
            words = f"All are told: “{puzzle.announcement} muddy”"
        else:
            words = f"All are told: “{puzzle.announcement}”"
        return f"{game}start".capitalize(), words
    if puzzle.turns:
        seat = int(puzzle.speakers(round).argmax())
        words = f"{name_of(puzzle, seat)}: {WORDS[said.answers[seat]]}"
    else:
        counts = np.bincount(said.answers[puzzle.asked], minlength=3)
        words = ", ".join(
            f"{counts[one]} {WORDS[one]}" for one in (YES, NO, UNKNOWN) if counts[one]
        )
    when = "round" if showing.answering else "after round"
    return f"{game}{when} {round}".capitalize(), words


def _figures(showing: Showing, missed: Array, misreads: Array, with_notes: bool) -> list[Figure]:
    game, said, round = showing.game, showing.said, showing.place.round
    speaking = said.since > 0
    if round:
        speaking |= showing.puzzle.speakers(round)
    wrong, mud = set(game.wrong), game.world.tolist()
    can_change_mud = showing.has_mud and not round and not game.lineup.practises
    return [
        Figure(
            seat,
            name_of(showing.puzzle, seat),
            muddy=mud[seat] if showing.has_mud else None,
            answer=answer if speaking[seat] else None,
            selected=seat + 1 == showing.place.child,
            notes=_notes(showing, seat) if with_notes else (),
            wrong=answer != UNKNOWN and seat + 1 in wrong,
            missed=bool(missed[seat]),
            misreads=bool(misreads[seat]),
            can_change_mud=can_change_mud,
        )
        for seat, answer in enumerate(said.answers.tolist())
    ]


def _notes(showing: Showing, seat: int) -> tuple[str, ...]:
    """What the child has inferred or been shown, and what is unusual about it."""
    game, lineup, notes = showing.game, showing.game.lineup, []
    if not showing.has_mud:
        shown = game.puzzle.describe_observed(seat, game.view(seat + 1, 1).observed)
        notes += [f"{name} is {written_value(value)}" for name, value in shown.items()]
        if len(notes) > _MOST_SHOWN:
            notes[_MOST_SHOWN - 1 :] = [f"and {len(notes) - _MOST_SHOWN + 1} more"]
    else:
        round = int(showing.said.since[seat]) or showing.due or len(game.record)
        at_least = getattr(game.moment(seat + 1, round).memory, "at_least", 0)
        if at_least and game.puzzle.classic:
            notes.append(f"at least {at_least}")
    if seat == 0 and lineup.settings.listener:
        notes.append(lineup.settings.listener)
    if temperament := lineup.temperament_names.get(seat + 1):
        notes.append(temperament.partition(":")[0])
    return tuple(notes)


def _misread(showing: Showing) -> Array:
    """(children, observations) what each child took in wrongly at the start."""
    puzzle = showing.puzzle
    true = puzzle.observe(showing.game.world, np.arange(puzzle.children))
    wrongly = np.zeros(true.shape, bool)
    for group in showing.game.record[0].groups:
        wrongly[group.seats] = group.view.observed != true[group.seats]
    return wrongly


def _missed(showing: Showing) -> Array:
    """Which children missed the latest broadcast."""
    puzzle = showing.puzzle
    if not showing.due:
        return np.zeros(puzzle.children, bool)
    record = showing.game.record[showing.due - 1]
    return record.each(lambda group: group.view.heard.missed, bool)


def _links(kind: str, matrix: Array) -> list[Link]:
    return [Link(kind, start, end) for start, end in np.argwhere(matrix).tolist() if start != end]


def _question(showing: Showing) -> str | None:
    """In a puzzle file, what the selected agent is asked."""
    puzzle, seat = showing.puzzle, showing.place.child - 1
    if showing.has_mud or not puzzle.asked[seat]:
        return None
    whether = "whether it knows" if puzzle.asks_value[seat] else "whether"
    return f"{puzzle.names[seat]} is asked {whether} {puzzle.question(seat)}. "


def _accidents(showing: Showing, missed: Array, misreads: Array) -> str:
    puzzle, said = showing.puzzle, []
    if missed.any():
        who = name_agents(puzzle, numbers_of(missed))
        said.append(f"{who} missed the answers of round {showing.rounds_heard}")
    if misreads.any():
        what = "a forehead" if showing.has_mud else "a value"
        said.append(f"{name_agents(puzzle, numbers_of(misreads))} misread {what}")
    return " ".join(map(sentence, said))
