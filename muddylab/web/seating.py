"""Where the children stand: in a row, in a circle or, when there are many, in a grid."""

from functools import lru_cache
from math import ceil, cos, hypot, pi, sin, sqrt
from textwrap import shorten
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from logic.answers import UNKNOWN, WORDS
from muddylab.web.faces import SYMBOLS, Figure, bubble, colour, face, name_tag
from muddylab.web.markup import at, classes, join, picture, pressable, tag


class Room(NamedTuple):
    """The size of the drawing, and the largest classes that its row and its circle can hold."""

    width: int
    height: int
    row_up_to: int
    circle_up_to: int


WIDE, NARROW = Room(760, 320, 6, 20), Room(360, 340, 5, 14)


class Link(NamedTuple):
    """An arrow between two seats. Its `kind` is sees, hears or misreads."""

    kind: str
    start: int
    end: int


_KINDS = ("sees", "hears", "misreads")
_NOTE_HEIGHT = 17


def seated(figures: list[Figure], links: list[Link], room: Room) -> Markup:
    """The whole class. A grid has no room for the links."""
    if len(figures) <= room.row_up_to:
        height, parts = _row(figures, links, room)
    elif len(figures) <= room.circle_up_to:
        height, parts = _circle(figures, links, room)
    else:
        height, parts = _grid(figures, room)
    return picture("children", room.width, height, "The children", parts)


def _row(figures: list[Figure], links: list[Link], room: Room) -> tuple[float, Markup]:
    """Bubbles go above the faces and arrows below, so neither hides the other."""
    count = len(figures)
    slot = min(room.width / count, 235)
    radius, size = min(52.0 if links else 62.0, slot * 0.34), min(22.0, slot / 5.5)
    places = [room.width / 2 + (seat - (count - 1) / 2) * slot for seat in range(count)]
    level = radius * 1.25 + size * 1.7 + 16
    name_level = radius + size * 0.8
    children = []
    for figure, x in zip(figures, places, strict=True):
        notes = [
            tag(
                "text",
                shorten(note, int(slot / 6.2), placeholder="…"),
                y=name_level + size * 0.7 + (line + 0.7) * _NOTE_HEIGHT,
                class_="note",
            )
            for line, note in enumerate(figure.notes)
        ]
        name = name_tag(figure, figure.name, name_level, colour(figure.seat, count), size * 0.9)
        says = bubble(figure, (0, -1), radius, size)
        children.append(tag("g", face(figure, radius), name, notes, says, transform=at(x, level)))

    lines = max(len(figure.notes) for figure in figures)
    floor = level + name_level + size * 0.7 + lines * _NOTE_HEIGHT + 8
    arcs, lowest = [], floor + 6
    for link, mutual in _merged(links):
        apart = abs(link.end - link.start)
        left, right = sorted((link.start, link.end))
        # Longer arcs start nearer the middle of a child and hang lower, so that they nest.
        inset = slot * (0.16 / apart - 0.04 + 0.04 * _KINDS.index(link.kind))
        depth = (16 + 17 * apart) * (1 - 0.22 * _KINDS.index(link.kind))
        ends = [places[left] + inset, places[right] - inset]
        x1, x2 = ends if link.start == left else reversed(ends)
        dip = floor + 2 * depth
        path = f"M{x1:.0f} {floor:.0f}Q{(x1 + x2) / 2:.0f} {dip:.0f} {x2:.0f} {floor:.0f}"
        arcs.append(_arrow(path, link, mutual, figures))
        lowest = max(lowest, floor + depth + 6)
    return lowest, join([_arrowheads(), tag("g", arcs), children])


def _circle(figures: list[Figure], links: list[Link], room: Room) -> tuple[float, Markup]:
    """Bubbles point outwards, and the arrows have the middle to themselves."""
    count = len(figures)
    words = room is WIDE and count <= 12
    radius = min(30.0, (room.width + room.height - 330) * 0.42 / count + 4)
    margin = radius * 1.25 + 34
    reach = room.width / 2 - margin - (62 if words else 0), room.height / 2 - margin
    places, children = [], []
    for figure, turn in zip(figures, _evenly_round(count, *reach), strict=True):
        x, y = room.width / 2 + reach[0] * cos(turn), room.height / 2 + reach[1] * sin(turn)
        across, down = reach[1] * cos(turn), reach[0] * sin(turn)
        outwards = across / hypot(across, down), down / hypot(across, down)
        name = name_tag(figure, str(figure.seat + 1), radius + 3, colour(figure.seat, count), 12)
        says = bubble(figure, outwards, radius + (5 if down > 0 else 0), 14 if words else None)
        drawn = face(figure, radius, crowded=radius < 18)
        children.append(tag("g", says, drawn, name, transform=at(x, y)))
        places.append((x, y))

    arrows = []
    for link, mutual in _merged(links):
        (x1, y1), (x2, y2) = places[link.start], places[link.end]
        # Each arrow bows towards the middle, which keeps it clear of the faces between.
        pull = 0.3 + 0.25 * _KINDS.index(link.kind)
        bend = [
            (a + b) / 2 * (1 - pull) + size / 2 * pull
            for a, b, size in ((x1, x2, room.width), (y1, y2, room.height))
        ]
        start, end = (_towards(place, bend, radius + 12) for place in ((x1, y1), (x2, y2)))
        arrows.append(_arrow(f"M{start}Q{bend[0]:.0f} {bend[1]:.0f} {end}", link, mutual, figures))
    return room.height, join([_arrowheads(), tag("g", arrows), children])


@lru_cache(maxsize=8)
def _evenly_round(count: int, across: float, down: float) -> list[float]:
    """The angles, clockwise from the top, that cut an ellipse into arcs of equal length."""
    turns = np.linspace(-pi / 2, 3 * pi / 2, 361)
    steps = np.hypot(np.diff(across * np.cos(turns)), np.diff(down * np.sin(turns)))
    lengths = np.append(0, steps.cumsum())
    return list(np.interp(np.arange(count) * lengths[-1] / count, lengths, turns))


def _towards(place: tuple[float, float], goal: list[float], distance: float) -> str:
    across, down = goal[0] - place[0], goal[1] - place[1]
    share = distance / max(hypot(across, down), distance)
    return f"{place[0] + across * share:.0f} {place[1] + down * share:.0f}"


def _grid(figures: list[Figure], room: Room) -> tuple[float, Markup]:
    across = ceil(sqrt(len(figures) * 1.35 * room.width / room.height))
    slot = room.width / across
    children = [
        _in_grid(
            figure, (figure.seat % across + 0.5) * slot, figure.seat // across * slot * 1.3, slot
        )
        for figure in figures
    ]
    return ceil(len(figures) / across) * slot * 1.3 + 4, join(children)


@lru_cache(maxsize=1024)
def _in_grid(figure: Figure, x: float, top: float, slot: float) -> Markup:
    radius, size = slot * 0.37, min(15.0, slot * 0.38)
    said = "silent" if figure.answer in (None, UNKNOWN) else WORDS[figure.answer or 0]
    text = str(figure.seat + 1)
    if figure.answer is not None and slot > 48:
        text += f" {SYMBOLS[figure.answer]}"
    label = tag(
        "g",
        tag("rect", x=-slot * 0.47, y=-size * 0.6, width=slot * 0.94, height=size * 1.2, rx=3),
        tag("text", text, font_size=size),
        transform=at(0, radius + size * 0.7),
        class_=classes("bubble", said),
        **pressable("child", figure.seat + 1, f"Inspect {figure.name}", tabindex=-1),
    )
    return tag("g", face(figure, radius, crowded=True), label, transform=at(x, top + radius + 4))


def _merged(links: list[Link]) -> list[tuple[Link, bool]]:
    """Each link, and whether it runs both ways. Such a pair is given once."""
    present = set(links)
    pairs = [(link, Link(link.kind, link.end, link.start) in present) for link in links]
    return [(link, mutual) for link, mutual in pairs if not mutual or link.start < link.end]


def _arrow(path: str, link: Link, mutual: bool, figures: list[Figure]) -> Markup:
    mine = figures[link.start].selected or (mutual and figures[link.end].selected)
    head = f"url(#head-{link.kind})"
    return tag(
        "path",
        d=path,
        class_=classes("link", link.kind, mine=mine),
        marker_start=head if mutual else None,
        marker_end=head,
    )


def _arrowheads() -> Markup:
    heads = [
        tag(
            "marker",
            tag("path", d="M0 0L10 4.5L0 9Z", class_=f"head {kind}"),
            id=f"head-{kind}",
            refX=7,
            refY=4.5,
            markerWidth=10,
            markerHeight=9,
            orient="auto-start-reverse",
            markerUnits="userSpaceOnUse",
        )
        for kind in _KINDS
    ]
    return tag("defs", heads)
