"""What the page was started with, and which settings a visitor may ask for beyond that.

Everything that a visitor types or puts in an address comes through `Opening.settings`. None of
it can name a file or a class. Those come only from whoever started the page, and an address refers
to them by the word "given".
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from environment.applicability import why_unused
from environment.graphs import GRAPHS
from environment.lineup import Lineup, line_up
from environment.puzzle_files import load_example, load_puzzle
from environment.settings import SETTING_NAMES, Settings
from logic.answers import Array
from logic.chance import settle_seed
from logic.errors import BadInput, fraction, unknown, whole
from logic.file_puzzle import FilePuzzle
from logic.muddy import MuddyChildren
from logic.numbering import numbers_of
from logic.puzzle import Puzzle
from logic.world_text import written_world
from muddylab.web.address import MAX_TEXT, Choices
from muddylab.web.limits import MAX_CHILDREN, MAX_LESSONS, check_request, check_training

GIVEN = "given"
_COSTLY = ("children", "sight", "hearing", "turns", "announce", "mind", "teacher", "mapping")
"""While these are as the page was started, the limits for visitors do not apply."""


def _lines(name: str, text: str) -> str:
    """Who sees or hears whom, by name. Any other text could be taken for a file."""
    text = text.lower()
    if text not in GRAPHS and not re.fullmatch(r"(blind|deaf) \d[\d,-]*", text):
        raise unknown(name, text[:40], GRAPHS)
    return text


@lru_cache(maxsize=16)
def _example(name: str, text: str) -> FilePuzzle:
    return load_example(text)


def _temperament(name: str, text: str) -> str:
    for lessons in re.findall(r"trained[\s:=]+([^\s,;]+)", text.lower()):
        whole("On the page, an under-trained child's lessons", lessons, 1, MAX_LESSONS)
    return text


def _count(most: int, name: str, text: str) -> int:
    return whole(f"On the page, {name}", text, 1, most)


def _words(name: str, text: str) -> str:
    """For a setting that only looks its text up in a table, or parses it."""
    return text


_READERS: dict[str, Callable[[str, str], Any]] = {
    "children": partial(_count, MAX_CHILDREN),
    "lessons": partial(_count, MAX_LESSONS),
    "puzzle": _example,
    "temperament": _temperament,
    **dict.fromkeys(("sight", "hearing"), _lines),
    **dict.fromkeys(("slip", "loss", "misread"), fraction),
    **dict.fromkeys(("announce", "turns", "mind", "teacher", "mapping", "listener"), _words),
}
"""The settings that a visitor may give. One that is not listed here is refused."""


class Opening:
    """The game that a new tab starts from, as `choices`. It never changes, so tabs share it.

    It takes the arguments of `play`.
    """

    def __init__(
        self,
        muddy: Any = None,
        world: Any = None,
        seed: int | None = None,
        game: int = 1,
        **request: Any,
    ) -> None:
        self.seed = settle_seed(seed)
        self._given: dict[str, Any] = {}
        self._lineups = lru_cache(maxsize=16)(self._line_up)

        self.choices = {"seed": str(self.seed)}
        request = {name: value for name, value in request.items() if value is not None}
        only_a_puzzle = request.keys() == {"puzzle"} and muddy is None and world is None
        if only_a_puzzle and not load_puzzle(request["puzzle"]).asked.any():
            self._note(request)
            return
        settings = Settings.of(**request)
        _count(MAX_CHILDREN, "children", str(settings.puzzle.children))
        self._note(_spelled_out(settings))
        dealt = settings.deal(self.seed, game, muddy, world)
        if muddy is not None or world is not None:
            self.choices |= deal_as_typed(settings.puzzle, dealt)
        if game != 1:
            self.choices["game"] = str(game)
        self.lineup(self.choices)

    def _note(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            text = _as_typed(name, value)
            if text is None:
                self._given[name] = value
            self.choices[name] = text or GIVEN

    def story(self, choices: Choices) -> FilePuzzle | None:
        """The puzzle that some choices ask for, if it has no questions and so is only a story."""
        if "puzzle" not in choices:
            return None
        puzzle = load_puzzle(self._value("puzzle", choices["puzzle"]))
        return None if puzzle.asked.any() else puzzle

    def was_given(self, name: str) -> bool:
        return name in self._given

    def settings(self, choices: Choices) -> Settings:
        """The settings that some choices ask for.

        Those that do not apply are left out, so a saved class can wait while another mind plays.
        """
        chosen = _settings_among(choices)
        request = {name: self._value(name, text) for name, text in chosen.items()}
        for name in list(request):
            if why_unused(name, request):
                del request[name]
        if all(chosen.get(name) == self.choices.get(name) for name in _COSTLY):
            return Settings.of(**request)
        check_request(request)
        settings = Settings.of(**request)
        check_training(settings)
        return settings

    def lineup(self, choices: Choices) -> Lineup:
        """The class that some choices ask for. Recent ones are kept, so going back is quick."""
        seed = settle_seed(choices.get("seed", self.seed))
        return self._lineups(tuple(_settings_among(choices).items()), seed)

    def _line_up(self, chosen: tuple[tuple[str, str], ...], seed: int) -> Lineup:
        return line_up(self.settings(dict(chosen)), seed)

    def _value(self, name: str, text: str) -> Any:
        if text == GIVEN and name in self._given:
            return self._given[name]
        if text == GIVEN or name not in _READERS:
            raise BadInput(
                f"This {name} can be given only when the page is started, with --{name}."
            )
        return _READERS[name](name, text)


def deal_as_typed(puzzle: Puzzle, world: Array) -> Choices:
    """The choice that asks for this deal."""
    if isinstance(puzzle, MuddyChildren):
        return {"muddy": ",".join(map(str, numbers_of(world))) or "none"}
    return {"world": written_world(puzzle.describe(world))}


def _settings_among(choices: Choices) -> Choices:
    return {name: choices[name] for name in SETTING_NAMES if name in choices}


def _spelled_out(settings: Settings) -> dict[str, Any]:
    """The settings, with all that they take from files, which stays if another mind is chosen."""
    implied: dict[str, Any] = {}
    if isinstance(settings.puzzle, MuddyChildren):
        implied["children"] = settings.puzzle.children
    if settings.saved:
        implied = settings.puzzle.settings() | {"temperament": settings.own_temperaments or None}
        implied = {name: value for name, value in implied.items() if value is not None}
    return implied | settings.given


def _as_typed(name: str, value: Any) -> str | None:
    """A setting as a visitor would type it, or None if no visitor could."""
    if isinstance(value, dict) and name in ("temperament", "mind"):
        if not all(isinstance(one, str) for one in value.values()):
            return None
        value = ",".join(f"{who}={one}" for who, one in value.items())
    elif isinstance(value, list | tuple) and (name != "announce" or len(value) == 1):
        value = ",".join(map(str, value))
    if name not in _READERS or not isinstance(value, str | int | float):
        return None
    text = str(value).strip() or "none"
    if name == "puzzle" and Path(text[:200]).is_file():
        return None
    try:
        _READERS[name](name, text)
    except BadInput:
        return None
    return text if len(text) <= MAX_TEXT else None
