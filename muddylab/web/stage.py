"""The children, in a circle or, when there are many, in rows."""

from math import ceil, cos, hypot, pi, sin, sqrt

import numpy as np

from environment.game import Game
from environment.wording import counted
from logic.answers import NO, UNKNOWN, WORDS, YES, Array
from muddylab.web.markup import SYMBOLS, Markup, button, join, tag

CIRCLE_UP_TO = 30
WORDS_UP_TO = 8
WIDTH, HEIGHT = 680, 440
_SKINS = ("#ffdfc4", "#f3c9a0", "#ffe7d1", "#e3b083", "#f8d2ae")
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
_MOUTHS = {YES: "M-9 14Q0 26 9 14Z", NO: "M-9 15Q0 23 9 15", UNKNOWN: "M-7 18Q-3 15 0 18T7 17"}


def stage(game: Game, selected: int) -> Markup:
    drawing = (
        _circle(game, selected) if game.puzzle.children <= CIRCLE_UP_TO else _rows(game, selected)
    )
    return tag(
        "svg",
        drawing,
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        class_="stage",
        role="group",
        aria_label="The children",
    )


def _broadcast(game: Game) -> list[str]:
    heard = game.transcript
    if not heard.rounds:
        return ["Announcement", f"{str(game.puzzle.announcement).capitalize()} muddy"]
    counts = np.bincount(heard.answers, minlength=3)
    said = ", ".join(f"{counts[code]} {WORDS[code]}" for code in (YES, NO, UNKNOWN) if counts[code])
    if game.puzzle.turns:
        speaker = int(game.puzzle.speakers(heard.rounds).argmax())
        said = f"child {speaker + 1}: {WORDS[heard.answers[speaker]]}"
    return [f"Round {heard.rounds} broadcast", said]


def _circle(game: Game, selected: int) -> Markup:
    count = game.puzzle.children
    radius = min(37.0, 370 / count + 2)
    turns = [2 * pi * seat / count - pi / 2 for seat in range(count)]
    reach = (216 if count <= WORDS_UP_TO else 270), HEIGHT / 2 - radius * 1.23 - 38
    places = [(WIDTH / 2 + reach[0] * cos(t), HEIGHT / 2 + reach[1] * sin(t)) for t in turns]
    heading, said = _broadcast(game)
    half = max(76, 4.4 * len(said) + 12)
    middle = tag(
        "g",
        tag("rect", x=-half, y=-27, width=2 * half, height=54, rx=27),
        tag("text", heading, y=-5, class_="small"),
        tag("text", said, y=14),
        transform=f"translate({WIDTH / 2} {HEIGHT / 2})",
        class_="broadcast",
    )
    children = [
        tag(
            "g", _child(game, seat, selected, radius, turn), transform=f"translate({x:.1f} {y:.1f})"
        )
        for seat, (turn, (x, y)) in enumerate(zip(turns, places, strict=True))
    ]
    return join([_lines(game, selected, places, radius), middle, children])


def _lines(game: Game, selected: int, places: list[tuple[float, float]], radius: float) -> Markup:
    """Who sees whom, or with full sight the broadcast's way to each child."""
    if game.puzzle.sees is None:
        return join(
            tag("line", x1=WIDTH / 2, y1=HEIGHT / 2, x2=x, y2=y, class_="spoke") for x, y in places
        )
    head = tag("path", d="M0 0L8 4L0 8Z", fill="context-stroke")
    lines = [
        tag(
            "marker",
            head,
            id="arrow",
            refX=7,
            refY=4,
            markerWidth=8,
            markerHeight=8,
            orient="auto",
            markerUnits="userSpaceOnUse",
        )
    ]
    for seer, seen in zip(*np.nonzero(game.puzzle.sight), strict=True):
        (x1, y1), (x2, y2) = places[seer], places[seen]
        short = (radius + 4) / hypot(x2 - x1, y2 - y1)
        end = {"x2": x2 - (x2 - x1) * short, "y2": y2 - (y2 - y1) * short}
        kind = "sight mine" if seer + 1 == selected else "sight"
        lines.append(tag("line", x1=x1, y1=y1, class_=kind, marker_end="url(#arrow)", **end))
    return join(lines)


def _child(game: Game, seat: int, selected: int, radius: float, turn: float) -> Markup:
    answer, roomy = game.transcript.answers[seat], game.puzzle.children <= WORDS_UP_TO
    inward = np.array([-cos(turn), -sin(turn)])
    spoke = game.transcript.rounds and not np.isnan(game.outputs[-1, seat])
    bubble = _bubble(answer, roomy, radius, inward) if spoke or answer != UNKNOWN else None
    return join(
        [_face(game, seat, selected, radius), bubble, _label(game, seat, roomy, radius, -inward)]
    )


def _bubble(answer: int, roomy: bool, radius: float, way: Array) -> Markup:
    half = np.array((37 if answer == UNKNOWN else 21, 12) if roomy else (10, 10))
    at, side = way * (radius + half + 8), way[::-1] * (7, -7)
    tail = " ".join(f"{x:.0f},{y:.0f}" for x, y in (way * (radius - 1), at + side, at - side))
    (x, y), (width, height) = at - half, 2 * half
    box = tag("rect", x=x, y=y, width=width, height=height, rx=10)
    words = tag("text", (WORDS if roomy else SYMBOLS)[answer], x=at[0], y=at[1] + 4.5)
    return tag("g", tag("polygon", points=tail), box, words, class_=f"bubble {WORDS[answer]}")


def _label(game: Game, seat: int, roomy: bool, radius: float, way: Array) -> Markup:
    """The child's name and its `at_least`, just clear of its face."""
    name, at_least = f"{'Child ' * roomy}{seat + 1}", _at_least(game, seat)
    if roomy and (kind := game.lineup.temperament_names.get(seat + 1)):
        name = f"{seat + 1}: {kind.partition(':')[0]}"
    below = f"{'at least ' if roomy else '≥'}{at_least}" if at_least else None
    clear = radius * 1.23 + np.array([42 if roomy else 13, 19])
    x, y = way * min(*(clear / np.abs(way).clip(1e-9)), hypot(*clear) * 0.85)
    lines = (
        tag("text", name, x=x, y=y - 1, class_="name"),
        tag("text", below, x=x, y=y + 13, class_="small"),
    )
    return tag("g", *lines, **button("select", seat + 1, f"Inspect child {seat + 1}"))


def _at_least(game: Game, seat: int) -> int:
    """What the child had inferred when it last answered."""
    heard = game.transcript
    if not heard.rounds:
        return int(game.puzzle.classic)
    return int(game.at_least[(heard.since[seat] or heard.rounds) - 1, seat])


def _face(game: Game, seat: int, selected: int, radius: float) -> Markup:
    answer, muddy = game.transcript.answers[seat], game.mud[seat]
    wrong = answer != UNKNOWN and (answer == YES) != muddy
    small = game.puzzle.children > 24  # Hair would then pass for mud.
    spread = "translate(0 9) scale(1.45)" if small else "translate(0 3)"
    features = [
        tag("circle", r=37, class_="halo" if seat + 1 == selected else "no-halo"),
        tag("circle", r=30, fill=_SKINS[seat % 5], class_="skin"),
        None if small else tag("path", d=_HAIRCUTS[seat % 3], fill=_HAIRS[seat % 6]),
        tag("path", d=_MUD, class_="mud", transform=spread) if muddy else None,
        tag("path", d="M-11 3v3M11 3v3", class_="eyes"),
        tag("path", d=_MOUTHS[answer], class_="mouth"),
        tag("text", "✗", x=29, y=36, class_="wrong") if wrong else None,
    ]
    state = f"Child {seat + 1}, {'muddy' if muddy else 'clean'}"
    if game.transcript.rounds:
        does = button(
            "select", seat + 1, f"{state}, says {WORDS[answer]}{', wrongly' * bool(wrong)}"
        )
    else:
        does = button("mud", seat + 1, f"{state}. Change its mud")
    return tag(
        "g",
        features,
        transform=f"scale({radius / 30:.3f})",
        class_="face",
        id=f"child-{seat + 1}",
        **does,
    )


def _rows(game: Game, selected: int) -> Markup:
    count = game.puzzle.children
    across = ceil(sqrt(2 * count))
    step = WIDTH / across, min((HEIGHT - 34) / -(-count // across), WIDTH / across * 1.3)
    radius, children = min(step[0] / 2 - 4, step[1] / 2 - 8), []
    for seat, answer in enumerate(game.transcript.answers):
        x, y = (seat % across + 0.5) * step[0], 38 + seat // across * step[1] + radius
        said = f" {SYMBOLS[answer]}" * bool(game.transcript.rounds)
        name = tag(
            "text", seat + 1, tag("tspan", said, class_=WORDS[answer]), y=radius + 11, class_="tiny"
        )
        children.append(
            tag(
                "g",
                _face(game, seat, selected, radius),
                name,
                transform=f"translate({x:.1f} {y:.1f})",
            )
        )
    known = _at_least(game, selected - 1)
    line = (
        ": ".join(_broadcast(game))
        + f". Child {selected} knows of at least {counted(known, 'muddy child', 'muddy children')}."
        * bool(known)
    )
    return join([tag("text", line, x=WIDTH / 2, y=20, class_="name"), children])
