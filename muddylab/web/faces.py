"""One child as it is drawn: its face, its name and what it says."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from logic.answers import NO, UNKNOWN, WORDS, YES
from muddylab.web.markup import at, classes, join, pressable, tag

SYMBOLS = ("N", "?", "Y")
"""For each answer code, a mark that needs no colour."""
RADIUS = 30
"""Of a face, before it is scaled to its place."""
COLOURED_UP_TO = 6
"""In a class no larger, each child has a colour, which its edges between worlds share."""

_COLOURS = ("#1b66b1", "#c2520a", "#18794e", "#7d4bb5", "#bd3576", "#66720f")
_SKINS = ("#ffdfc4", "#eec095", "#ffe7d1", "#dfab7c", "#f8d2ae")
_HAIRS = ("#2f2a28", "#c9772b", "#e2b84d", "#555d70", "#a23f2b", "#1f1f29")
_HAIRCUTS = (
    "M-31-4C-35-42 35-42 31-4C27-19 16-25 0-25C-16-25-27-19-31-4Z",
    "M-32 14C-44-46 44-46 32 14C31-10 22-22 6-26C-12-25-30-16-32 14Z",
    "M-30-8L-31-24L-22-24L-19-35L-9-31L0-39L9-31L19-35L22-24L31-24L30-8C22-29-22-29-30-8Z",
)
_MUD = (
    "M-13-18C-12-25-4-23-1-23C4-27 12-23 11-19C17-16 13-10 7-11"
    "C7-5 1-5 1-10C-4-7-8-11-8-12C-15-10-18-16-13-18Z"
)
_MOUTHS = {
    None: "M-7 17Q0 20 7 17",
    YES: "M-9 14Q0 26 9 14Z",
    NO: "M-9 15Q0 23 9 15",
    UNKNOWN: "M-7 18Q-3 15 0 18T7 17",
}
_CROSS = "M-4-4L4 4M4-4L-4 4"
_EAR = "M-4-1C-5-8 5-8 4-2C4 1 1 1 1 4C0 7-3 6-4 4M-7 7L7-7"
_EYE = "M-7 0Q0-8 7 0Q0 8-7 0ZM0 0h.1M-6 6L6-6"


class Figure(NamedTuple):
    """All that is drawn of one child at one moment.

    `muddy` is None in a puzzle without mud, and `answer` for a child that is saying nothing.
    `notes` are short lines to go under its name.
    """

    seat: int
    name: str
    muddy: bool | None = None
    answer: int | None = None
    selected: bool = False
    notes: tuple[str, ...] = ()
    wrong: bool = False
    missed: bool = False
    misreads: bool = False
    can_change_mud: bool = False


def colour(seat: int, children: int) -> str:
    return _COLOURS[seat] if children <= COLOURED_UP_TO else "#4b5b6d"


@lru_cache(maxsize=2048)
def face(figure: Figure, radius: float, crowded: bool = False) -> Markup:
    """In a crowd the hair is left off, since it would pass for mud, and Tab passes by."""
    seat = figure.seat
    spread = "translate(0 9) scale(1.45)" if crowded else "translate(0 3)"
    features = [
        tag("circle", r=RADIUS + 8, class_="halo") if figure.selected else None,
        tag("circle", r=RADIUS, fill=_SKINS[seat % len(_SKINS)], class_="skin"),
        None if crowded else _hair(seat),
        tag("path", d=_MUD, class_="mud", transform=spread) if figure.muddy else None,
        tag("path", d="M-11 3v3M11 3v3", class_="eyes"),
        tag("path", d=_MOUTHS[figure.answer], class_="mouth"),
        _badge(_CROSS, 27, -22, "wrong") if figure.wrong else None,
        _badge(_EAR, 31, 6, "missed") if figure.missed else None,
        _badge(_EYE, -31, 6, "misreads") if figure.misreads else None,
    ]
    action = "mud" if figure.can_change_mud else "child"
    return tag(
        "g",
        features,
        transform=f"scale({radius / RADIUS:.3f})",
        class_="face",
        id=f"child-{seat + 1}",
        **pressable(action, seat + 1, _described(figure), -1 if crowded else 0),
    )


def _hair(seat: int) -> Markup:
    return tag("path", d=_HAIRCUTS[seat % len(_HAIRCUTS)], fill=_HAIRS[seat % len(_HAIRS)])


def _badge(sign: str, x: int, y: int, kind: str) -> Markup:
    parts = tag("circle", r=10), tag("path", d=sign)
    return tag("g", *parts, transform=at(x, y), class_=f"badge {kind}")


def _described(figure: Figure) -> str:
    parts = [figure.name]
    if figure.muddy is not None:
        parts.append("muddy" if figure.muddy else "clean")
    if figure.answer is not None:
        parts.append(f"says {WORDS[figure.answer]}")
    if figure.wrong:
        parts.append("wrongly")
    return ", ".join(parts) + (". Change its mud" if figure.can_change_mud else "")


def name_tag(figure: Figure, text: str, y: float, fill: str, size: float = 15) -> Markup:
    """A child's name on a coloured label, which selects it."""
    width, height = size * (0.58 * len(text) + 1), size * 1.55
    label = tag(
        "rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=height / 2, fill=fill
    )
    return tag(
        "g",
        label,
        tag("text", text, font_size=size),
        transform=at(0, y),
        class_="name",
        **pressable("child", figure.seat + 1, f"Inspect {figure.name}"),
    )


def bubble(figure: Figure, way: tuple[float, float], radius: float, size: float | None) -> Markup:
    """What a child says, in the direction `way` from its face: a word of that size, or a symbol."""
    if figure.answer is None:
        return join([])
    text = WORDS[figure.answer] if size else SYMBOLS[figure.answer]
    size = size or 13
    half_height = size * 0.85
    half_width = max(half_height, size * (0.29 * len(text) + 0.5))
    (across, down), start = way, radius * 1.25
    x, y = across * (start + half_width + size / 2), down * (start + half_height + size / 2)
    tail = size * 0.7
    corners = (
        (across * start, down * start),
        (x - tail * down, y + tail * across),
        (x + tail * down, y - tail * across),
    )
    return tag(
        "g",
        tag("polygon", points=" ".join(f"{a:.0f},{b:.0f}" for a, b in corners)),
        tag(
            "rect",
            x=x - half_width,
            y=y - half_height,
            width=2 * half_width,
            height=2 * half_height,
            rx=half_height * 0.8,
        ),
        tag("text", text, x=x, y=y, font_size=size),
        class_=classes("bubble", WORDS[figure.answer]),
    )
