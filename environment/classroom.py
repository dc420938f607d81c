"""The classroom: it deals the mud, runs the rounds, broadcasts and records."""

from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import mesa
import numpy as np

from agents.child import NOT_ASKED, Child
from agents.cohort import Cohort, Group
from environment.game import Game
from environment.lineup import Lineup, line_up
from environment.practice import caught_up, learn_from
from environment.record import Round
from environment.settings import Settings
from logic import chance
from logic.answers import NOT_HEARD, WORDS, Array
from logic.driver import horizon, seats_by_mind
from logic.errors import BadInput, whole
from logic.numbering import Numbers
from logic.transcript import Transcript
from logic.view import View, look

_CODES = {word: code for code, word in enumerate(WORDS)}
_REPORTED = ("answer", "output", "at_least")


class Classroom(mesa.Model):  # type: ignore[misc]
    """A class and the game that it is playing. Each `step` is a round.

    Args:
        children: how many; 5 by default.
        muddy: the numbers of the muddy children; dealt at random by default.
        world: the same for a puzzle file, such as "x=4, y=13".
        rng: the seed of training, dealing and accidents, or a NumPy Generator to draw one from.
        game: which of that seed's games this is.
        collect: whether `datacollector` records a row for every child in every round.
        lineup: another classroom's `lineup`, to play again without training again.
        kwargs: any of the settings, such as `mind="exact"`, `child_class=` or `channel=`.

    Attributes:
        children: the `Child` agents, in seat order.
        transcript: everything that has been said in this game.
        views, inboxes: what the channel has given the children, stacked; and each one's inbox.
        asked: whether each child must answer in the coming round.

    >>> room = Classroom(children=3, muddy=[1, 3], rng=0)
    >>> room.run_model()
    >>> [child.answer for child in room.children]
    ['yes', 'no', 'yes']
    """

    running: bool
    transcript: Transcript
    views: View
    _over: bool

    def __init__(
        self,
        children: int | None = None,
        muddy: Numbers | None = None,
        *,
        world: Any = None,
        rng: int | np.random.Generator | None = None,
        game: int = 1,
        collect: bool = True,
        lineup: Lineup | None = None,
        **kwargs: Any,  # SolaraViz takes any other name for a required parameter.
    ) -> None:
        if "seed" in kwargs:
            raise BadInput("A Classroom's seed is called rng, as in every Mesa model.")
        if lineup is None:
            settings, seed = Settings.of(children=children, **kwargs), _seed_from(rng)
        elif children is None and rng is None:
            lineup = lineup.with_parts(**kwargs)
            settings, seed = lineup.settings, lineup.seed
        else:
            raise BadInput("A lineup already fixes the class and the seed; leave them out.")
        self.puzzle, self.channel = settings.puzzle, settings.channel
        self.game = whole("game", game, 1, chance.MAX_SEED)
        self.world = settings.deal(seed, self.game, muddy, world)  # Refused before any training.
        self.lineup = caught_up(lineup or line_up(settings, seed), self.game)
        self._next_id = 1
        super().__init__(rng=chance.derive_seed(seed, "mesa", self.game))

        self._start_game()
        child_class = settings.child_class or Child
        self.children: list[Child] = [
            child_class(self, self.views.take(seat), mind)
            for seat, mind in enumerate(self.lineup.minds)
        ]
        self._form_cohorts()
        counts = {word: partial(_count, word) for word in WORDS}
        self.datacollector = mesa.DataCollector(
            model_reporters={"game": "game", "round": "round", **counts, "solved": "solved"},
            agent_reporters={name: attrgetter(name) for name in _REPORTED if collect},
        )
        self.datacollector.collect(self)  # Mesa 3.3's batch_run counts rows from step 0.

    def step(self) -> None:
        """Play a round: all decide from what they knew before it, and then all hear."""
        if not self.running:
            return
        for child in self.children:
            child.output, child.used = NOT_ASKED, None
        self.ask()
        groups = [child.used or child.group() for child in self.children]
        self.transcript = self.transcript.after(self._answers())
        self._rounds.append(Round.of(groups, [child.output for child in self.children]))
        undecided = self.puzzle.asked & (self.transcript.since == 0)
        self._over = self.round >= self._horizon or not undecided.any()
        self.running = self.running and not self._over
        self._choose_speakers()
        self.datacollector.collect(self)
        self.broadcast(self.transcript)

    def ask(self) -> None:
        """Activate every agent. The children's order changes nothing."""
        self.agents.do("step")

    def broadcast(self, heard: Transcript) -> None:
        """Send the answers through the channel to each child's `hear`.

        Any other agent with a `hear` method is given them all.
        """
        delivered = self.channel.inbox(self.views, heard)
        self.views = self.views.hearing(delivered)
        self.inboxes = delivered.split(len(self.children))
        for child, inbox in zip(self.children, self.inboxes, strict=True):
            child.hear(inbox)
        if len(self.agents) > len(self.children):
            for agent in self.agents:
                if not isinstance(agent, Child) and hasattr(agent, "hear"):
                    agent.hear(heard)

    def next_game(self, muddy: Numbers | None = None, *, world: Any = None) -> None:
        """Deal again in the same room. The children keep their minds and learners.

        With the `practice` teacher they first learn from the game that they have just played.

        Args:
            muddy, world: the next deal; by default that of the seed's next game.
        """
        lineup = self.lineup
        dealt = lineup.settings.deal(lineup.seed, self.game + 1, muddy, world)
        if lineup.practice is not None:
            self.lineup = learn_from(self.result(), self.children)
        self.game, self.world = self.game + 1, dealt
        streams = chance.derive_seed(lineup.seed, "mesa", self.game)
        self.rng.bit_generator.state = np.random.default_rng(streams).bit_generator.state
        self.random.seed(streams)
        self._start_game()
        for seat, child in enumerate(self.children):
            child.begin(self.views.take(seat))
        self._form_cohorts()

    def result(self) -> Game:
        """The record of the game so far."""
        rounds = tuple(self._rounds)
        return Game(self.lineup, self.game, self.world, self.transcript, rounds, self._over)

    def child(self, number: int) -> Child:
        """The child with that number, counted from 1."""
        return self.children[whole("child", number, 1, len(self.children)) - 1]

    @property
    def round(self) -> int:
        """How many rounds of this game have been played."""
        return self.transcript.rounds

    @property
    def muddy(self) -> list[int]:
        """The numbers of the muddy children."""
        return self.result().muddy

    @property
    def solved(self) -> bool | None:
        """Whether the game was solved; None until it is over."""
        return self.result().solved if self._over else None

    @cached_property
    def space(self) -> Any:
        """The children in a circle, for Mesa's space components. Places play no part in a game."""
        space = mesa.space.ContinuousSpace(1, 1, torus=False)
        for seat, child in enumerate(self.children):
            turn = 2 * np.pi * seat / len(self.children)
            space.place_agent(child, (0.5 + 0.4 * np.sin(turn), 0.5 + 0.4 * np.cos(turn)))
        return space

    def register_agent(self, agent: mesa.Agent) -> None:
        super().register_agent(agent)
        # Mesa 3.3 numbers agents from a table that would keep this model alive for ever.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        agent.unique_id = self._next_id
        self._next_id += 1
        for name in _REPORTED:
            if not hasattr(type(agent), name):
                vars(agent).setdefault(name, None)  # The data collector asks every agent for these.

    def _answers(self) -> Array:
        """The code of each child's answer, which a user's code may have set by hand."""
        said = np.array([_CODES.get(child.answer, NOT_HEARD) for child in self.children])
        went_back = (self.transcript.since > 0) & (said != self.transcript.answers)
        if len(faulty := np.flatnonzero(went_back | (said == NOT_HEARD))):
            child = self.children[faulty[0]]
            raise BadInput(
                f'Child {child.number} cannot answer {child.answer!r}. An answer is "yes", "no" or '
                '"unknown", and a yes or no is final.'
            )
        return said

    def _start_game(self) -> None:
        self.world.flags.writeable = False  # The record of the game holds this same array.
        seats = np.arange(self.puzzle.children)
        views = look(self.puzzle, self.world, seats, self.lineup.seed, self.game)
        self.views = self.channel.opening(views)
        self.inboxes = [views.heard] * len(seats)
        self._horizon = int(horizon(self.puzzle, self.world))
        self._rounds: list[Round] = []
        self.transcript, self.running, self._over = views.heard, True, False
        self._choose_speakers()

    def _form_cohorts(self) -> None:
        for mind, seats in seats_by_mind([child.mind for child in self.children]):
            if len(seats) > 1:
                view = self.views.take(seats)
                cohort = Cohort(Group(mind, view, mind.start(view)))
                for place, seat in enumerate(seats.tolist()):
                    self.children[seat].join(cohort, place)

    def _choose_speakers(self) -> None:
        speakers = self.puzzle.speakers(self.round + 1) & (self.transcript.since == 0)
        self.asked: list[bool] = speakers.tolist()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.puzzle}; game {self.game}, round {self.round}>"


def _seed_from(rng: int | np.random.Generator | None) -> int:
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(10**9))
    return chance.settle_seed(rng)


def _count(answer: str, room: Classroom) -> int:
    return int((room.transcript.answers == _CODES[answer]).sum())
