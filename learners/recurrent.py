"""Networks that carry a memory, taught and examined through whole games.

Such a network is given the muddy children seen, whether the latest broadcast had a yes, and its
memory. It gives an answer, and a change that is added to the memory when it hears a broadcast.
Nobody says what the memory should be, so a lesson is a whole game so far and the answer at its end.
A teacher notes that game as a row of three: the number seen, how many broadcasts came without a
yes, and how many then came with one. The network is never shown that row. It plays the game.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from learners import kernels
from learners.kernels.arguments import Chains
from learners.lessons import Lessons, Schedule, Situations
from learners.networks import Fit, Networks
from learners.population import worst_of
from logic.answers import Array, Thresholds

SLACK, ALPHA = 0.1, 0.003
"""What a schedule with no slack is given, and the least weight penalty that goes with it. Without
slack, answers that are already right pull at the memory. Without the penalty, the memory comes to
depend on the number seen, and about one child in fifty among 200 has to start afresh."""
MOST_RATE = 0.025
"""The highest learning rate that is used, since a step acts on every round of a game."""
PACE = 0.5
"""How far a memory output of 1 moves the whitened memory, over the whole of the longest game."""
_ROUNDS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Recurrent:
    """A `Population` whose situations are games so far, and whose learners are these networks."""

    networks: Networks

    @property
    def thresholds(self) -> Thresholds:
        return self.networks.thresholds

    def play(self, who: Array, games: Array) -> tuple[Array, Array]:
        """The output and the memory that network `who[row]` has at the end of each row's game."""
        self.networks.check(who, games)
        who, games = np.ascontiguousarray(who, np.int64), np.ascontiguousarray(games, np.int64)
        outputs, memories = np.empty(len(games)), np.empty(len(games))

        def run(start: int, stop: int) -> None:
            rows = slice(start, stop)
            kernels.replay.replay(
                self.networks.weights(), who[rows], games[rows], outputs[rows], memories[rows]
            )

        kernels.running.on_all_cores(run, len(games), len(games) * self.networks.first[0].size)
        return outputs, memories

    def predict(self, who: Array, inputs: Array) -> Array:
        return self.play(who, inputs)[0][:, None]

    def worst_misses(self, who: Array, situations: Situations, margin: float) -> Array:
        games, answers = situations.inputs.astype(np.int64), situations.answers
        outputs = (self.predict(np.full(len(games), learner), games) for learner in who)
        return np.array([worst_of(each, answers, self.thresholds, margin) for each in outputs])

    def fit(self, who: Array, lessons: Lessons, schedule: Schedule) -> None:
        self.networks.check(who, lessons.inputs)
        schedule = schedule._replace(rate=min(schedule.rate, MOST_RATE))
        if not schedule.slack:
            schedule = schedule._replace(slack=SLACK, alpha=max(schedule.alpha, ALPHA))
        rounds = (lessons.inputs[:, 1:].sum(axis=1) + 1).cumsum()[lessons.starts[:-1]]
        _, firsts = np.unique(rounds // _ROUNDS_AT_ONCE, return_index=True)
        for start, stop in pairwise([*firsts, len(who)]):
            self._fit(who[start:stop], spread(lessons.of_learners(start, stop)), schedule)

    def _fit(self, who: Array, rounds: "Rounds", schedule: Schedule) -> None:
        # The memories that the networks have now are what their inputs are whitened by.
        owners = who.repeat(np.diff(rounds.lessons.starts))
        memories = np.where(self.networks.fresh[owners], 0.0, self.play(owners, rounds.games)[1])
        rounds.lessons.inputs[:, -1] = memories
        self.networks.fit(who, rounds.lessons, schedule, partial(_descend_through_games, rounds))

    def restart(self, learner: int, grow: bool) -> None:
        self.networks.restart(learner, grow)

    def learner(self, learner: int) -> Any:
        return self.networks.learner(learner)

    def take(self, who: Array) -> "Recurrent":
        return Recurrent(self.networks.take(who))

    def fingerprint(self) -> bytes:
        return self.networks.fingerprint()

    def describe(self) -> str:
        return self.networks.describe()


class Rounds(NamedTuple):
    """Lessons spread out along their games, with a row for each pass through a network.

    Attributes:
        lessons: the network's inputs, with no memory yet. Passes with no lesson weigh nothing.
        games: the game so far, as a teacher notes it.
        links: each row's place in its game, as for `Chains`.
    """

    lessons: Lessons
    games: Array
    links: Array


def spread(lessons: Lessons) -> Rounds:
    """Spread lessons out into chains of passes. Lessons that lie on one game share its chain."""
    owner = np.arange(len(lessons.starts) - 1).repeat(np.diff(lessons.starts))
    seen, quiet, loud = lessons.inputs.astype(np.int64).T
    never = quiet.max() + 1
    shape = owner[-1] + 1, seen.max() + 1, never + 1
    names = np.ravel_multi_index((owner, seen, np.where(loud > 0, quiet, never)), shape)
    names, lessons_chain = np.unique(names, return_inverse=True)
    chains_owner, chains_seen, first_yes = np.unravel_index(names, shape)
    lengths = np.zeros(len(names), np.int64)
    np.maximum.at(lengths, lessons_chain, quiet + loud + 1)

    # Chains that train side by side all run as long as the longest, so like goes with like.
    order = np.lexsort((-lengths, chains_owner))
    starts = np.empty(len(names), np.int64)
    starts[order] = lengths[order].cumsum() - lengths[order]
    chain = order.repeat(lengths[order])
    links = np.arange(len(chain)) - starts[chain]
    quiet_so_far = np.minimum(links, first_yes[chain])
    games = np.column_stack([chains_seen[chain], quiet_so_far, links - quiet_so_far])
    inputs = np.column_stack([chains_seen[chain], links >= first_yes[chain], np.zeros(len(chain))])

    places = starts[lessons_chain] + quiet + loud
    weights = np.bincount(places, lessons.weights, len(chain))
    sums = np.bincount(places, lessons.weights * lessons.targets[:, 0], len(chain))
    targets = sums / np.where(weights > 0, weights, 1.0)
    edges = np.searchsorted(chains_owner[chain], np.arange(len(lessons.starts)))
    return Rounds(Lessons(inputs, targets[:, None], weights, edges), games, links)


def _descend_through_games(rounds: Rounds, fit: Fit) -> None:
    """Train with the memory, and the output that changes it, in units that suit Adam's steps."""
    weights, rows, links = fit.weights, fit.rows, rounds.links[fit.span]
    # The kernel adds each memory as it goes, so the present ones come out of the whitened inputs.
    memories = rounds.lessons.inputs[fit.span, -1]
    rows.inputs[:, -1] -= memories / fit.last_spread.repeat(np.diff(rows.starts))
    paces = PACE / (np.maximum.reduceat(links, rows.starts[:-1]) + 1)
    units = paces * fit.last_spread
    before = np.where(fit.fresh, 1.0, units)  # Fresh weights are drawn in the kernel's units.
    weights.second[:, -1] /= before[:, None]
    weights.bias[:, -1] /= before
    kernels.backprop.descend(weights, rows, Chains(links, paces), fit.descent, fit.losses)
    weights.second[:, -1] *= units[:, None]
    weights.bias[:, -1] *= units
