"""The classroom: it deals the mud, runs the rounds, broadcasts and records."""

from functools import partial
from operator import attrgetter
from typing import Any

import mesa
import numpy as np

from agents.child import Child
from environment.game import Game
from environment.lineup import Lineup, line_up
from environment.settings import Settings
from logic.answers import UNKNOWN, WORDS, Array
from logic.chance import MAX_SEED, settle_seed
from logic.driver import horizon
from logic.errors import BadInput, whole
from logic.mind import stack_memories
from logic.numbering import Numbers, numbers_of
from logic.transcript import Transcript
from logic.view import look, one_child

_CODES = {word: code for code, word in enumerate(WORDS)}


class Classroom(mesa.Model):  # type: ignore[misc]
    """One game of muddy children. Each `step` is a round.

    >>> room = Classroom(children=3, muddy=[1, 3], rng=0)
    >>> room.run_model()
    >>> [child.answer for child in room.children]
    ['yes', 'no', 'yes']

    Args:
        children: how many; 5 by default.
        muddy: the numbers of the muddy children; dealt at random by default.
        rng: the seed of training, dealing and slips.
        game: which of that seed's games this is.
        collect: whether `datacollector` records a row for every child in every round.
        lineup: another classroom's `lineup`, to play again without training again.
        settings: any of those in `docs/settings.md`, such as `mind="exact"` or `lessons=20`.
    """

    def __init__(
        self,
        children: int | None = None,
        muddy: Numbers | None = None,
        *,
        rng: int | None = None,
        game: int = 1,
        collect: bool = True,
        lineup: Lineup | None = None,
        **settings: Any,
    ) -> None:
        if lineup and (settings or children is not None or rng is not None):
            raise BadInput(
                "A lineup already fixes the class and the seed; give only muddy or game."
            )
        if "seed" in settings:
            raise BadInput("A Classroom's seed is called rng, as in every Mesa model.")
        chosen = lineup.settings if lineup else Settings.of(children=children, **settings)
        seed = lineup.seed if lineup else settle_seed(rng)
        super().__init__(rng=seed)
        self.puzzle, self.game = chosen.puzzle, game
        self.mud = deal(chosen, muddy, seed, game)
        self.lineup = lineup or line_up(chosen, seed)
        self._horizon = int(horizon(self.puzzle, self.mud))
        self._views = look(self.puzzle, self.mud, np.arange(self.puzzle.children), seed, game)
        self.transcript = self._views.heard
        self.children = [
            Child(self, one_child(self._views, seat), mind)
            for seat, mind in enumerate(self.lineup.minds)
        ]
        # Mesa 3.3 would keep this model alive for ever through its table of agent ids.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        self.running: bool = True
        self.outputs: list[float] = []
        self._outputs: list[Array] = []
        self._at_least: list[Array] = []
        self.datacollector = mesa.DataCollector(
            model_reporters={"round": "round"} | {w: partial(_count, w) for w in WORDS},
            agent_reporters={n: attrgetter(n) for n in ("answer", "output", "at_least") if collect},
        )

    @property
    def round(self) -> int:
        """How many rounds have been played."""
        return self.transcript.rounds

    @property
    def muddy(self) -> list[int]:
        return numbers_of(self.mud)

    def child(self, number: int) -> Child:
        """The child with that number, counted from 1."""
        return self.children[whole("child", number, 1, len(self.children)) - 1]

    def step(self) -> None:
        """Play a round: all decide from what they knew before it, and then all hear."""
        if not self.running:
            return
        self._think()
        self.ask()
        said = np.array([_CODES[child.answer] for child in self.children])
        self.transcript = self.transcript.after(said)
        self.datacollector.collect(self)
        self.broadcast(self.transcript)
        self.running = self.round < self._horizon and not self.transcript.since.all()

    def ask(self) -> None:
        """Activate the children. Their order changes nothing."""
        self.agents.do("step")

    def broadcast(self, heard: Transcript) -> None:
        """Tell every child all the answers. Override this to change who hears what."""
        self.agents.do("hear", heard)

    def result(self) -> Game:
        """The game so far, judged against the exact one."""
        shape = self.round, len(self.children)
        outputs, at_least = np.reshape(self._outputs, shape), np.reshape(self._at_least, shape)
        return Game(
            self.lineup, self.game, self.mud, self.transcript, outputs, at_least, not self.running
        )

    def _think(self) -> None:
        """Run each mind once, for all the children who share it and have heard the same."""
        groups: dict[tuple[int, int], list[Child]] = {}
        for child in self.children:
            groups.setdefault((id(child.mind), id(child.view.heard)), []).append(child)
        outputs, at_least = np.empty(len(self.children)), np.zeros(len(self.children), np.int16)
        for group in groups.values():
            seats = slice(None) if len(groups) == 1 else [child.number - 1 for child in group]
            own = {c.number - 1: c.held_learner for c in group if c.held_learner is not None}
            mind = group[0].mind
            for seat, estimator in own.items():
                mind = mind.with_learner(seat, estimator)
            memory = stack_memories([child.memory for child in group])
            views = self._views.take(seats).hearing(group[0].view.heard)
            outputs[seats] = mind.output(views, memory)
            at_least[seats] = getattr(memory, "at_least", 0) * self.puzzle.classic
        asked = self.puzzle.speakers(self.round + 1) & (self.transcript.answers == UNKNOWN)
        outputs[~asked] = np.nan
        self.outputs = outputs.tolist()
        self._outputs.append(outputs)
        self._at_least.append(at_least)


def deal(settings: Settings, muddy: Numbers | None, seed: int, game: int) -> Array:
    """The mud that was asked for, or else that of the seed's game with that number."""
    puzzle, games = settings.puzzle, np.array([whole("game", game, 1, MAX_SEED)])
    return puzzle.deal(seed, games)[0] if muddy is None else puzzle.mud(muddy)


def _count(answer: str, room: Classroom) -> int:
    return int((room.transcript.answers == _CODES[answer]).sum())
