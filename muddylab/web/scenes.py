"""Ready scenes: games that show one idea each."""

from functools import cache
from itertools import takewhile
from typing import NamedTuple

from environment.puzzle_files import EXAMPLES
from environment.settings import SETTING_NAMES
from muddylab.web.address import Choices, Place, read_address


class Scene(NamedTuple):
    """`address` is the game, as in the address bar. `ending` is said once it is over."""

    title: str
    caption: str
    address: str
    group: str = "Muddy children"
    ending: str = ""

    def opened(self) -> tuple[Choices, Place]:
        choices, place = read_address(self.address)
        return {"seed": "1"} | choices, place


_SCENES = {
    "classic": Scene(
        "The classic game",
        "Each child sees every forehead but its own. Each round, all say whether they are muddy.",
        "children=3&muddy=1,3",
    ),
    "silence": Scene(
        "No announcement",
        "Everyone can see mud, so saying “at least one is muddy” seems to add nothing. Yet without "
        "it nobody ever knows.",
        "children=3&announce=none&muddy=all",
    ),
    "wise-men": Scene(
        "The three wise men",
        "They answer in turn, and the third is blind. He comes to know only because the other two "
        "do not.",
        "children=3&sight=blind 3&turns=1,2,3&muddy=all&child=3",
    ),
    "hats": Scene(
        "Hats in a line",
        "Mud stands for a red hat. Each sees only those in front, and they answer in turn from the "
        "back.",
        "children=3&sight=line&turns=1,2,3&muddy=1,2&child=2",
    ),
    "hasty": Scene(
        "A hasty child",
        "Child 2 says yes a round before it can know. The others reason well, and are misled.",
        "children=4&temperament=2=hasty&muddy=1,2&child=2",
        "When things go wrong",
    ),
    "hearing": Scene(
        "Hard of hearing",
        "Each child hears only its neighbours, so news has to travel round the ring.",
        "children=5&hearing=ring&mind=exact&muddy=1,2&child=4",
        "When things go wrong",
    ),
    "noise": Scene(
        "A noisy room",
        "Some broadcasts are missed and some foreheads misread. Sound reasoning then goes astray.",
        "children=5&loss=0.2&misread=0.05&muddy=1,2,4&tab=mind",
        "When things go wrong",
    ),
    "lessons": Scene(
        "Too few lessons",
        "Each network has seen only a few random situations. Slide Lessons up until the class "
        "plays well.",
        "children=5&lessons=8&muddy=1,3,4&tab=learning",
        "Learning",
    ),
    "practice": Scene(
        "Learning by practice",
        "The children start untrained, and learn from each game. Press Play, and watch their error "
        "fall.",
        "children=5&teacher=practice&tab=learning&pace=0.25",
        "Learning",
    ),
    "memory": Scene(
        "A memory of their own",
        "These children are given no count of the rounds. Each network learns to keep its own.",
        "children=5&mapping=memory&muddy=1,2,3,5&tab=mind",
        "Learning",
    ),
}
_DEALS = {
    "logicians-in-a-bar": "world=beer1=true, beer2=true, beer3=true",
    "consecutive-numbers-game": "world=a=4, b=3",
    "eight-stamps-game": "world=a=1, b=1, c=1",
    "muddy-children": "world=p1=true, p2=true, p3=false",
}


@cache
def scenes() -> dict[str, Scene]:
    """Every scene by its name, with one for each example puzzle."""
    return _SCENES | {name: _example(name) for name in EXAMPLES}


def _example(name: str) -> Scene:
    """An example opens with a comment: its title, the puzzle, and last its answer and source."""
    lines = EXAMPLES[name].read_text(encoding="utf-8").splitlines()
    title, *told = (line.lstrip("# ") for line in takewhile(str.strip, lines))
    ending = told.pop() if len(told) > 1 and told[-2].endswith((".", '."')) else ""
    address = f"puzzle={name}&{_DEALS.get(name, '')}"
    return Scene(title, " ".join(told), address, "Other puzzles", ending)


def scene_of(choices: Choices) -> str | None:
    """The scene whose caption is true of these choices, whatever the deal and the class's size."""

    def essence(some: Choices) -> Choices:
        return {name: some[name] for name in SETTING_NAMES if name in some and name != "children"}

    matching = (
        name for name, one in scenes().items() if essence(one.opened()[0]) == essence(choices)
    )
    return next(matching, None)
