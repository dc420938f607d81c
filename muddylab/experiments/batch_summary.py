"""What a batch's games add up to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from environment.lineup import Lineup
from logic.numbering import numbers_of
from muddylab.experiments.games import Played
from muddylab.experiments.intervals import student_from_sums, wilson

RATES = ("solved", "textbook")


@dataclass(frozen=True, repr=False)
class BatchSummary:
    """The rates and mean rounds of one class's games.

    Attributes:
        intervals: the 95% interval of each mean. They cover the luck of the games alone: a class
            trained from another seed may do quite otherwise, which a `sweep` measures.
        exact: whether every deal was played and nothing was left to chance, so that there are
            no intervals.
        first_failure: the `game` number and the deal of the first game that was not textbook.
    """

    lineup: Lineup
    games: int
    solved: float
    textbook: float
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

    def count(self, played: Played) -> None:
        rounds, scores = played.games.rounds.astype(int), played.scores
        sums = {name: int(getattr(scores, name).sum()) for name in RATES}
        sums |= {"games": len(rounds), "rounds": int(rounds.sum()), "squares": int(rounds @ rounds)}
        failure = None
        if not scores.textbook.all():
            row = scores.textbook.argmin()
            muddy = ",".join(map(str, numbers_of(played.mud[row]))) or "none"
            failure = {"game": int(played.numbers[row]), "muddy": muddy}
        self.add(sums, failure)

    def add(self, sums: dict[str, int], first_failure: dict[str, Any] | None) -> None:
        self.sums.update(sums)
        failures = filter(None, [self.first_failure, first_failure])
        self.first_failure = min(failures, key=lambda failure: failure["game"], default=None)

    def summarise(self, lineup: Lineup, exact: bool) -> BatchSummary:
        sums, games = self.sums, self.sums["games"]
        means = {name: sums[name] / games for name in (*RATES, "rounds")}
        edges = {}
        if not exact:
            edges = {name: wilson(means[name], games) for name in RATES}
            if games > 1:
                low, high = student_from_sums(sums["rounds"], sums["squares"], games)
                edges["rounds"] = max(low, min(1, means["rounds"])), high
        intervals = {name: (float(low), float(high)) for name, (low, high) in edges.items()}
        return BatchSummary(
            lineup,
            games,
            intervals=intervals,
            exact=exact,
            first_failure=self.first_failure,
            **means,
        )
