"""One tab's class and game, and what each control does to them."""

import threading
from dataclasses import dataclass, replace
from typing import Any

from environment.classroom import Classroom, deal
from environment.lineup import Lineup, line_up
from environment.settings import Settings, unused_by
from environment.sight import SIGHTS
from logic.chance import settle_seed
from logic.errors import BadInput, Failed, unknown, within
from logic.numbering import numbers_of

MAX_CHILDREN = 200
AS_GIVEN = "as given"
_WHOLE, _TEXT = (
    ("children", "lessons"),
    ("mind", "teacher", "mapping", "announce", "turns", "temperament", "listener"),
)


@dataclass(frozen=True, eq=False)
class Session:
    """`sight_given` is the table or file that the server was started with, if any."""

    lineup: Lineup
    muddy: list[int]
    game: int = 1
    sight_given: Any = None

    @classmethod
    def open(cls, settings: Settings, muddy: Any, seed: int | None, game: int) -> "Session":
        within("On the page, children", settings.puzzle.children, 1, MAX_CHILDREN)
        seed = settle_seed(seed)
        mud = deal(settings, muddy, seed, game)
        sight_given = None if sight_name(settings) else settings.sight
        return cls(line_up(settings, seed), numbers_of(mud), game, sight_given)

    def room(self) -> Classroom:
        """A new game. Its class needs no arguments, since Mesa's Reset button gives it none."""
        session = self

        class Room(Classroom):
            def __init__(self) -> None:
                super().__init__(
                    muddy=session.muddy, game=session.game, collect=False, lineup=session.lineup
                )
                self._late = set(threading.enumerate()) - {threading.current_thread()}

            def step(self) -> None:
                # Mesa's play loop takes one more step after Reset, meant for the game before.
                if threading.current_thread() in self._late:
                    self._late.clear()
                else:
                    super().step()

        return Room()

    def changed(self, control: str, text: str) -> "Session":
        """The session after a control is used. Only a change of settings or seed trains again."""
        settings, seed = self.lineup.settings, self.lineup.seed
        if control == "deal":
            mud = deal(settings, None, seed, self.game + 1)
            return replace(self, muddy=numbers_of(mud), game=self.game + 1)
        if control in ("muddy", "mud"):
            muddy = text if control == "muddy" else set(self.muddy) ^ {_number("child", text, int)}
            return replace(self, muddy=numbers_of(settings.puzzle.mud(muddy)))
        if control == "seed":
            seed = settle_seed(text)
        else:
            settings = Settings.of(**self._with(control, text.strip()))
        try:
            kept: list[int] | None = numbers_of(settings.puzzle.mud(self.muddy))
        except BadInput:
            kept = None
        try:
            opened = Session.open(settings, None if control == "seed" else kept, seed, self.game)
        except Failed as failure:
            raise BadInput(str(failure)) from None
        return replace(opened, sight_given=self.sight_given)

    def _with(self, control: str, text: str) -> dict[str, Any]:
        """The settings with one changed, less those that it leaves without a use."""
        settings = self.lineup.settings
        given = settings.given | {"children": settings.puzzle.children}
        value: Any = text or None
        if control in (*_WHOLE, "slip") and (text or control != "slip"):
            value = _number(control, text, int if control in _WHOLE else float)
        elif control == "sight":
            # A visitor's text must never name a file on the server.
            if text not in (*SIGHTS, AS_GIVEN):
                raise unknown("sight", text, SIGHTS)
            value = self.sight_given if text == AS_GIVEN else text
        elif control not in (*_TEXT, "slip"):
            raise unknown("control", control, _TEXT)
        if control == "temperament" and settings.saved:
            value = text or "none"
        dropped: tuple[str, ...] = ()
        if control == "mind":
            dropped = unused_by(text)
            if settings.saved:  # Its puzzle and temperaments stay when the saved class goes.
                given = (
                    settings.puzzle.settings() | {"temperament": settings.own_temperaments} | given
                )
        elif control in ("teacher", "lessons"):
            dropped = "teacher", "lessons"
        elif control == "listener":
            given["mind"] = settings.mind or settings.mind_name
        return {name: kept for name, kept in given.items() if name not in dropped} | {
            control: value
        }


def sight_name(settings: Settings) -> str | None:
    """The sight, if it was asked for by one of the names on the menu."""
    return settings.sight if isinstance(settings.sight, str) and settings.sight in SIGHTS else None


def _number(name: str, text: str, kind: type[int] | type[float]) -> Any:
    try:
        return kind(text)
    except ValueError:
        raise BadInput(
            f"{name} must be a {'whole ' * (kind is int)}number, not {text!r}."
        ) from None
