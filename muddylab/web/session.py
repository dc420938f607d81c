"""One tab's game and its place in it, and what each control does to them."""

from dataclasses import replace

from logic.chance import MAX_SEED
from logic.errors import BadInput, Failed, look_up, unknown, whole
from logic.muddy import MuddyChildren
from logic.numbering import parse_numbers
from muddylab.web.address import CHOICES, Choices, Place, check_text, read_address, write_address
from muddylab.web.changes import with_change
from muddylab.web.match import Match
from muddylab.web.opening import Opening, deal_as_typed
from muddylab.web.refusals import Refusal, refusal
from muddylab.web.scenes import scenes
from muddylab.web.story import Story

AS_STARTED = "as started"
"""The scene that the page was started with."""


class Session:
    """What one visitor has on show. `use` is the only way to change it.

    Attributes:
        choices, place: together, the address.
        playing: the game or the story that the choices make.
        refusal: why the last change was not made, until it is mended or given up.
        narrow: whether the pictures are drawn for a phone.
    """

    choices: Choices
    place: Place
    playing: Match | Story

    def __init__(self, opening: Opening) -> None:
        self.opening, self.narrow = opening, False
        self.refusal: Refusal | None = None
        self._start(opening.choices, Place())

    @property
    def address(self) -> str:
        return write_address(self.choices, self.place)

    @property
    def identity(self) -> str:
        """What differs between two games that the browser's Back should go between."""
        practises = isinstance(self.playing, Match) and self.playing.game.lineup.practises
        return write_address(self.choices | ({"game": ""} if practises else {}), Place())

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to step to."""
        return self.playing.ends_in(self.place.round) and not self.playing.still_learning

    def use(self, control: str, text: str = "") -> None:
        """Do what a control asks, or else say why not in `refusal`."""
        try:
            if control == "open":
                self._open(text)
                return
            check_text(control, text)
            if control in CHOICES:
                self._change({control: text.strip()})
            else:
                self._act(control, text)
        except (BadInput, Failed) as error:
            self.refusal = Refusal(str(error), {})

    def _act(self, action: str, text: str) -> None:
        place = self.place
        match action:
            case "play" if self.finished:
                self._go(0)
            case "step" | "play":
                self._step()
            case "back":
                self._go(place.round if place.heard else max(0, place.round - 1))
            case "start":
                self.place = replace(place, played=0)
                self._go(0)
            case "go":
                round, *child = parse_numbers(text, "round")
                self.place = replace(place, child=child[0]) if child else place
                self._go(round)
            case "heard":
                self._go(place.changed("round", text).round, heard=True)
            case "child" | "tab" | "formula" | "pace":
                self.place = place.changed(action, text)
                self._go(place.round, place.heard)
            case "shape":
                self.narrow = text == "narrow"
            case "scene":
                self._open_scene(text)
            case "deal":
                self._deal()
            case "mud":
                self._toggle_mud(text)
            case "undo":
                self.refusal = None
            case _:
                raise unknown("control", action[:40], CHOICES)

    def _step(self) -> None:
        if not self.playing.ends_in(self.place.round):
            self._go(self.place.round + 1)
        elif self.playing.still_learning:
            self._deal()

    def _go(self, round: int, heard: bool = False) -> None:
        played = self.playing.reach(max(round, self.place.played))
        round = min(round, played)
        self.place = replace(
            self.place,
            round=round,
            played=played,
            heard=heard and round > 0 and isinstance(self.playing, Match),
            child=max(1, min(self.place.child, self.playing.puzzle.children)),
        )

    def _open(self, address: str) -> None:
        try:
            choices, place = read_address(address)
            self._start(choices or self.opening.choices, place)
        except (BadInput, Failed) as error:
            raise BadInput(f"This address cannot be opened. {error}") from None

    def _open_scene(self, name: str) -> None:
        if name == AS_STARTED:
            self._start(self.opening.choices, Place(pace=self.place.pace))
            return
        choices, place = look_up("scene", name, scenes()).opened()
        self._start(
            choices, place if place.pace != Place.pace else replace(place, pace=self.place.pace)
        )

    def _deal(self) -> None:
        if not isinstance(self.playing, Match):
            return
        number = str(self.playing.game.number + 1)
        if self.playing.game.lineup.practises:
            self.playing.next_game()
            self.choices, self.place = self.choices | {"game": number}, self._from_the_start()
            self._go(0)
        else:
            dealt = {
                name: one for name, one in self.choices.items() if name not in ("muddy", "world")
            }
            self._start(dealt | {"game": number}, self._from_the_start())

    def _toggle_mud(self, child: str) -> None:
        if isinstance(self.playing, Match) and isinstance(self.playing.puzzle, MuddyChildren):
            game = self.playing.game
            self.place = self.place.changed("child", child)
            self._go(self.place.round)
            mud = game.world.copy()
            mud[self.place.child - 1] ^= True
            self._change(deal_as_typed(game.puzzle, mud))

    def _change(self, typed: Choices) -> None:
        """Make a change, together with any refused one that it mends."""
        earlier = self.refusal.typed if self.refusal else {}
        for attempt in [earlier | typed, typed] if earlier.keys() - typed.keys() else [typed]:
            wanted = with_change(self.choices, attempt)
            try:
                self._start(wanted, self._from_the_start())
                return
            except (BadInput, Failed) as error:
                self.refusal = refusal(error, attempt, wanted, self._check)

    def _from_the_start(self) -> Place:
        return replace(self.place, round=0, played=0, heard=False)

    def _check(self, choices: Choices) -> None:
        """Refuse choices that make no game, without training anyone."""
        settings = self.opening.settings(choices)
        if not (settings.trains and settings.chosen_teacher.between_games):
            settings.deal(0, 1, choices.get("muddy"), choices.get("world"))

    def _start(self, choices: Choices, place: Place) -> None:
        """Put another game on show. If it is refused, nothing has changed."""
        choices = {"seed": str(self.opening.seed)} | choices
        playing: Match | Story
        if story := self.opening.story(choices):
            playing = Story(story)
        else:
            number = whole("game", choices.get("game", 1), 1, MAX_SEED - 1)
            self._check(choices)
            lineup = self.opening.lineup(choices)
            playing = Match(lineup, number, choices.get("muddy"), choices.get("world"))
        self.choices, self.playing, self.place, self.refusal = choices, playing, place, None
        self._go(place.round, place.heard)
