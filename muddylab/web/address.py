"""The page's address, which holds a game and a place in it as text."""

from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from environment.settings import SETTING_NAMES
from logic.errors import BadInput, look_up, unknown, whole

Choices = dict[str, str]
"""What makes a game, as it would be typed: the settings, the seed and the deal."""

CHOICES = (*SETTING_NAMES, "muddy", "world", "seed", "game")
TABS = ("worlds", "mind", "learning", "settings")
PACES = ("4", "2", "1", "0.5", "0.25", "0.1")
"""The seconds that Play waits between rounds."""
MAX_TEXT = 1000
MAX_ADDRESS = 8000
_MAX_NUMBER = 100_000
_TRACKERS = ("utm_", "fbclid", "gclid")  # Other sites add these to a link that is shared there.


@dataclass(frozen=True)
class Place:
    """Where the visitor is in a game, and what they are looking at.

    Attributes:
        round: the round on show; 0 is the start.
        played: the last round that has been shown, which the timeline keeps after a step back.
        heard: whether the round's answers have been heard, or are only just being given.
    """

    round: int = 0
    played: int = 0
    heard: bool = False
    child: int = 1
    tab: str = TABS[0]
    formula: str = ""
    pace: str = "1"

    def changed(self, name: str, text: str) -> "Place":
        """This place with one part read from text."""
        value: Any = text
        if name in ("round", "played", "child"):
            value = whole(name, text, 0, _MAX_NUMBER)
        elif name == "heard":
            value = look_up(name, text, {"yes": True, "no": False})
        elif name != "formula":
            value = look_up(name, text, {one: one for one in (TABS if name == "tab" else PACES)})
        return replace(self, **{name: value})

    def written(self) -> dict[str, object]:
        """The parts that an address has to give."""
        usual = Place(played=self.round)
        parts = {name: value for name, value in vars(self).items() if value != vars(usual)[name]}
        if self.heard:
            parts["heard"] = "yes"
        return parts


PLACE = tuple(field.name for field in fields(Place))


def check_text(name: str, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise BadInput(f"{name[:20]} is too long: the page takes {MAX_TEXT:,} characters.")


def read_address(query: str) -> tuple[Choices, Place]:
    """What the part of an address after the question mark says. Only the place is checked here.

    >>> choices, place = read_address("?children=3&muddy=1,3&round=2")
    >>> choices, place.round
    ({'children': '3', 'muddy': '1,3'}, 2)
    """
    if len(query) > MAX_ADDRESS:
        raise BadInput(f"It is too long: the page takes {MAX_ADDRESS:,} characters.")
    choices, place, seen = {}, Place(), set()
    for name, text in parse_qsl(query.removeprefix("?")):
        check_text(name, text)
        if name in seen:
            raise BadInput(f"{name} is given twice.")
        seen.add(name)
        if name in PLACE:
            place = place.changed(name, text)
        elif name in CHOICES:
            choices[name] = text.strip()
        elif not name.startswith(_TRACKERS):
            raise unknown("name", name[:40], (*CHOICES, *PLACE))
    return choices, place


def write_address(choices: Choices, place: Place) -> str:
    ordered = {name: choices[name] for name in CHOICES if name in choices}
    return "?" + urlencode(ordered | place.written(), safe=",:")
