"""Listeners compared in child 1's seat, on the same deals, among classmates who slip."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from environment.lineup import line_up
from environment.settings import Settings
from learners.progress import Progress, quietly
from logic.errors import BadInput, fraction, read_whole, whole
from logic.numbering import Numbers, parse_fractions, parse_names, parse_numbers
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import FINALS, MAX_GAMES, Deals, measure
from muddylab.experiments.intervals import wilson
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

if TYPE_CHECKING:
    import pandas as pd

SLIPS = (0.0, 0.02, 0.05, 0.1, 0.2)
SIZES = (3, 5, 7, 10)
UNRELIABLE = (1, 2)
RATES = (0.01, 0.4)
"""How often the reliable and the unreliable classmates slip, where a class has both."""

_AMONG_ALIKE = ["trusting", "bayes", "wary", "fuzzy"]
_AMONG_UNLIKE = ["trusting", "bayes", "average", "wary", "forgetful", "fuzzy"]


class _Class(NamedTuple):
    """A class in which `unreliable` classmates slip at their own rate, and the rest at `slip`."""

    children: int
    slip: float
    unreliable: int = 0
    unreliable_slip: float | None = None

    def settings(self, listener: str, temperament: Any) -> Settings:
        """Child 1 never slips, so that its row shows only how it listens."""
        if listener == "none":
            raise BadInput("listeners: none is no listener. Use trusting, which follows the rules.")
        own = Settings.of(
            children=self.children, mind="rules", temperament=temperament
        ).temperaments
        if 1 in own and len(own) < self.children:
            raise BadInput("temperament: child 1 is the listener here, and can have none.")
        classmates = range(2, self.children + 1)
        free = [child for child in classmates if child not in own]
        if self.slip and classmates and not free:
            raise BadInput("slip would have no effect: every classmate has another temperament.")
        whole("unreliable", self.unreliable, 0, len(free))
        rates = [self.unreliable_slip] * self.unreliable + [self.slip] * len(free)
        kinds = {child: f"slips:{rate}" for child, rate in zip(free, rates, strict=False) if rate}
        seated = {child: kind for child in classmates if (kind := (kinds | own).get(child))}
        return Settings.of(
            children=self.children, mind="rules", listener=listener, temperament=seated
        )


class _Cell(NamedTuple):
    among: _Class
    settings: Settings


def trust(
    children: int = 5,
    slip: float = 0.05,
    *,
    games: int = 100_000,
    listeners: str | Iterable[str] | None = None,
    slips: str | Iterable[float] | None = None,
    sizes: Numbers | None = None,
    unreliable: Numbers | None = None,
    rates: str | Iterable[float] | None = None,
    temperament: Any = None,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """One row for each class and listener: its right, wrong and unknown final answers.

    Args:
        children, slip: the class of the first rows, whose classmates all slip alike.
        games: how many each listener plays. It was trained on none of them.
        listeners: only these. By default `forgetful` joins in wherever classmates differ, to show
            what the wary listener gains from its records.
        slips, sizes: other slip rates and class sizes to try. With `out`, both have defaults.
        unreliable: also try classes with this many very unreliable classmates, as in "1,2". That
            is the default with `out`, unless `slips`, `sizes` or `temperament` is given.
        rates: how often the reliable and the unreliable slip in those classes; 0.01 and 0.4.
        temperament: for some of the classmates, in place of their slips.

    The other arguments are as for `sweep`.

    >>> trust(slip=0, games=100, listeners="bayes", workers=1)["right"].tolist()
    [1.0]
    """
    children, slip = read_whole("children", children), fraction("slip", slip)
    games, where = whole("games", games, 1, MAX_GAMES), Workers(workers, scheduler)
    asked_for_unlike = unreliable is not None or rates is not None
    usual_study = out is not None and slips is None and sizes is None and temperament is None
    if unreliable is None:
        unreliable = [few for few in UNRELIABLE if few < children and (usual_study or rates)]
    if slips is None:
        slips = () if out is None else SLIPS
    if sizes is None:
        sizes = [n for n in SIZES if out is not None and (temperament is None or n > children)]

    def cells(classes: list[_Class], usual: list[str]) -> list[_Cell]:
        return [
            _Cell(among, among.settings(name, temperament))
            for among in dict.fromkeys(classes)
            for name in parse_names(listeners or usual)
        ]

    alike = cells(
        [_Class(children, rate) for rate in (slip, *parse_fractions(slips, "slips"))]
        + [_Class(size, slip) for size in parse_numbers(sizes, "sizes")],
        _AMONG_ALIKE if temperament is None else [*_AMONG_ALIKE, "forgetful"],
    )
    unlike = cells(_unlike_classes(children, unreliable, rates), _AMONG_UNLIKE)
    details = {"games": games, "classes": [*map(_described, alike)]}
    details["unlike" if asked_for_unlike else "defaults"] = [*map(_described, unlike)]
    all_cells = alike + unlike
    code = set().union(*(own_code(cell.settings) for cell in all_cells))
    output = Output.of(out, format, force, resume)
    with workspace(Request("trust", details, seed, code), output) as space:
        table = space.stored
        if table is None:
            runs = [(cell, games, space.seed) for cell in all_cells]
            rows = run_all(space, _run, runs, where, progress, may_fail=False)

            import pandas as pd  # Workers have no use for it.

            table = pd.DataFrame(rows).astype({"unreliable_slip": float})
        table.attrs = {"seed": space.seed, "children": children, "slip": slip, "games": games}
        space.publish(table)
    return table


def _unlike_classes(children: int, unreliable: Numbers, rates: Any) -> list[_Class]:
    both = parse_fractions(RATES if rates is None else rates, "rates")
    if len(both) != 2:
        raise BadInput("rates must be two, for the reliable and the unreliable, as in 0.01,0.4.")
    counts = [
        whole("unreliable", n, 1, children - 1) for n in parse_numbers(unreliable, "unreliable")
    ]
    return [_Class(children, both[0], count, both[1]) for count in counts]


def _described(cell: _Cell) -> dict[str, Any]:
    meaning = fingerprint(cell.settings) | {"slip": cell.among.slip}
    del meaning["mind"]  # It is always the same.
    return meaning


def _run(run: tuple[_Cell, int, int]) -> Row:
    (among, settings), games, seed = run
    shares = measure(line_up(settings, seed), Deals.of(settings.puzzle, games), slice(1))
    row: Row = among._asdict() | {"listener": settings.listener}
    for name in FINALS:
        low, high = wilson(shares[name], games)
        row |= {name: shares[name], f"{name}_low": float(low), f"{name}_high": float(high)}
    return row | {"textbook": shares["textbook"]}
