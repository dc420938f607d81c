"""What a batch's games add up to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from environment.lineup import Lineup
from environment.puzzle_settings import deal_option
from muddylab.experiments.games import RATES, Pass
from muddylab.experiments.intervals import rate_interval, student_from_sums, wilson


@dataclass(frozen=True, repr=False)
class BatchSummary:
    """The rates and mean rounds of one class's games.

    Attributes:
        lineup: the class, as it stands after the games.
        knew: the share of the children asked who decided rightly.
        intervals: the 95% interval of each mean. They cover the luck of the games alone: a class
            trained from another seed may do quite otherwise, which a `sweep` measures. A class
            that practises changes from game to game, and so has none.
        exact: whether every deal was played and nothing was left to chance, so that there are
            no intervals.
        first_failure: the `game` number and the deal of the first game that was not textbook.

    >>> from muddylab import run_batch
    >>> done = run_batch(3, games="all", mind="rules")
    >>> done.solved, done.exact, done.replay
    (1.0, True, None)
    """

    lineup: Lineup
    games: int
    solved: float
    textbook: float
    knew: float
    rounds: float
    intervals: dict[str, tuple[float, float]]
    exact: bool
    first_failure: dict[str, Any] | None

    @property
    def replay(self) -> str | None:
        """The command that replays the first game that was not textbook."""
        return self.lineup.command(**self.first_failure) if self.first_failure else None

    def summary(self) -> dict[str, Any]:
        """The same, for JSON."""
        names = "games", *RATES, "rounds", "intervals", "exact", "replay"
        return self.lineup.summary() | {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        means = ", ".join(f"{name}={getattr(self, name):.6g}" for name in (*RATES, "rounds"))
        return f"BatchSummary(games={self.games}, {means}, seed={self.lineup.seed})"


@dataclass
class Tally:
    """Whole-number sums over games, which come out the same in whatever order they are added."""

    sums: Counter[str] = field(default_factory=Counter)
    first_failure: dict[str, Any] | None = None

    def count(self, some: Pass) -> None:
        games, scores, lineup, _ = some.played
        sums = {name: int(getattr(scores, name).sum()) for name in ("solved", "textbook")}
        sums["games"] = len(some.numbers)
        knowers = np.rint(scores.knew * lineup.puzzle.asked.sum())
        for name, values in ("rounds", games.rounds.astype(int)), ("knew", knowers.astype(int)):
            sums |= {name: int(values.sum()), f"{name}_squared": int(values @ values)}
        failure = None
        if not scores.textbook.all():
            row = scores.textbook.argmin()
            failure = {"game": int(some.numbers[row])} | deal_option(
                lineup.puzzle, some.worlds[row]
            )
        self.add(sums, failure)

    def add(self, sums: dict[str, int], first_failure: dict[str, Any] | None) -> None:
        self.sums.update(sums)
        failures = filter(None, [self.first_failure, first_failure])
        self.first_failure = min(failures, key=lambda failure: failure["game"], default=None)

    def summarise(self, lineup: Lineup, exact: bool) -> BatchSummary:
        sums, games, asked = self.sums, self.sums["games"], int(lineup.puzzle.asked.sum())
        means = {name: sums[name] / games for name in (*RATES, "rounds")}
        means["knew"] /= asked
        edges = {}
        if not exact and not lineup.practises:
            edges = {name: wilson(means[name], games) for name in ("solved", "textbook")}
            low, high = student_from_sums(sums["knew"], sums["knew_squared"], games)
            edges["knew"] = rate_interval((low / asked, high / asked), means["knew"], games)
            if games > 1:
                low, high = student_from_sums(sums["rounds"], sums["rounds_squared"], games)
                edges["rounds"] = max(low, min(1, means["rounds"])), high
        return BatchSummary(
            lineup=lineup,
            games=games,
            intervals={name: (float(low), float(high)) for name, (low, high) in edges.items()},
            exact=exact,
            first_failure=self.first_failure,
            **means,
        )
