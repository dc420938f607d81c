"""Many games for one class, streamed to a file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.files import replacing
from environment.lineup import Lineup, line_up
from environment.settings import Settings
from learners.progress import Progress, quietly
from logic.errors import BadInput, look_up
from muddylab.experiments.batch_summary import BatchSummary, Tally
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import Deals, Pass, games_with_detail, is_exact, play_deals
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Work, complete
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import Workspace, workspace

if TYPE_CHECKING:
    import pandas as pd

MAX_FRAME_GIGABYTES = 8
_FEW_PARTS = 6  # A batch this small is over before workers could start.


def run_batch(children: int | None = None, **options: Any) -> BatchSummary:
    """Play many games with one class, in bounded memory, and return what they add up to.

    Args:
        children: the size of the class. Every other setting is a keyword too.
        games: how many to deal (1,000 by default), or "all" for every deal once.
        muddy_count: deal exactly this many muddy children.
        detail: "games" for a row a game (the default), or "rounds" for a row for each child in
            each round.
        seed: fixes all chance. It is drawn if absent.
        out: a .csv or .parquet file for the rows. Finished work waits in a folder beside it,
            and after an interruption the same call goes on from there.
        force: replace the file, and any unfinished work that this call cannot go on with.
        resume: go on from work done by your own code, which you know has not changed.
        workers, scheduler: how many local workers to use, or a Dask scheduler's address.
        progress: called with the games played so far and the games in all.

    >>> run_batch(3, games="all", mind="rules", seed=1)
    BatchSummary(games=7, solved=1, textbook=1, knew=1, rounds=2.57143, seed=1)
    """
    return _run(None, children, **options)


def batch(children: int | None = None, **options: Any) -> "pd.DataFrame":
    """As `run_batch`, but the rows come back as a DataFrame, with the summary in its `attrs`.

    Args:
        children: the size of the class.
        options: any setting, and `games`, `seed`, `out` and the rest, as `run_batch` lists them.

    >>> batch(2, games="all", mind="rules")["muddy"].tolist()
    ['1', '2', '1 2']
    """
    from muddylab.experiments.batch_rows import from_bytes, to_frame

    held: dict[int, bytes] = {}
    summary = _run(held, children, **options)
    table = to_frame(from_bytes(held.pop(start)) for start in sorted(held))
    table.attrs = summary.summary()
    return table


def _run(
    held: dict[int, bytes] | None,
    children: int | None,
    /,
    *,
    games: int | str = 1000,
    muddy_count: int | None = None,
    detail: str = "games",
    seed: int | None = None,
    out: str | Path | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
    **settings: Any,
) -> BatchSummary:
    """Play the batch. If `held` is given, each part's rows go into it, by their first game."""
    chosen = Settings.of(children=children, **settings)
    deals, where = Deals.of(chosen.puzzle, games, muddy_count), Workers(workers, scheduler)
    by_round = look_up("detail", detail, {"games": False, "rounds": True})
    with_rows = held is not None or out is not None
    if by_round and not with_rows:
        raise BadInput("detail applies to the rows that are written: give out too.")
    if held is not None:
        _check_fits_in_memory(deals, by_round)
    details: dict[str, Any] = {
        "games": deals.count,
        "all": deals.every,
        "muddy_count": deals.muddy_count,
    }
    if by_round:
        details["detail"] = "rounds"
    request = Request("batch", fingerprint(chosen) | details, seed, own_code(chosen))
    tally = Tally()

    def take(span: range, part: bytes) -> None:
        sums, _, rows = part.partition(b"\n")
        tally.add(*json.loads(sums))
        if held is not None:
            held[span.start] = rows

    with workspace(request, _output(out, force, resume)) as space:
        player = _Player(line_up(chosen, space.seed, progress), deals, with_rows, by_round)
        if player.lineup.practises:
            where = Workers(1)  # Each game depends on those before it.
        elif deals.count <= _FEW_PARTS * player.step:
            where = where.alone_by_default()
        work = Work(deals.count, player.step, lambda span: partial(player.part, span))
        complete(work, space, where, progress, take)
        player.catch_up(deals.count)
        if out is not None:
            _join(space, Path(out), deals.count)
    return tally.summarise(player.lineup, is_exact(player.lineup, deals))


def _output(out: str | Path | None, force: bool, resume: bool) -> Output:
    if out is None:
        return Output(resume=resume)
    kind = Path(out).suffix.lower().removeprefix(".")
    if kind not in ("csv", "parquet"):
        raise BadInput(f"{out} must end in .csv or .parquet.")
    return Output(Path(out), True, kind, force, resume)


def _check_fits_in_memory(deals: Deals, by_round: bool) -> None:
    size = deals.puzzle.children
    bytes_a_game = 60 * size * (size // 2 + 1) if by_round else 80 + 2 * size
    gigabytes = deals.count * bytes_a_game / 1e9
    if gigabytes > MAX_FRAME_GIGABYTES:
        raise BadInput(
            f"A DataFrame of these games would take about {gigabytes:,.0f} GB, and the limit is "
            f"{MAX_FRAME_GIGABYTES}. Stream them to a file with run_batch(..., out=)."
        )


@dataclass
class _Player:
    """Plays the parts of a batch. A class that practises has played the games before `position`."""

    lineup: Lineup
    deals: Deals
    with_rows: bool
    by_round: bool
    position: int = 0

    @property
    def step(self) -> int:
        """How many games make a part: about a second's work, or less."""
        puzzle = self.deals.puzzle
        games = max(16, min(2**16, 2**24 // puzzle.children**2))
        if self.lineup.settings.child_class is not None:
            games = max(1, games // 256)  # Mesa plays them one by one.
        return min(games, games_with_detail(puzzle)) if self.by_round else games

    def part(self, span: range) -> bytes:
        """A line of JSON with the games' tally, followed by their rows if those are wanted."""
        self.catch_up(span.start)
        tally, passes = Tally(), list(self._play(span, self.by_round))
        for some in passes:
            tally.count(some)
        part = json.dumps([tally.sums, tally.first_failure]).encode() + b"\n"
        if self.with_rows:
            from muddylab.experiments.batch_rows import game_rows, round_rows, to_bytes

            part += to_bytes([*map(round_rows if self.by_round else game_rows, passes)])
        return part

    def catch_up(self, position: int) -> None:
        """Parts hold no networks, so a class that practises plays any kept games again."""
        if self.lineup.practises:
            for _ in self._play(range(self.position, position), False):
                pass

    def _play(self, span: range, detail: bool) -> Iterator[Pass]:
        for some in play_deals(self.lineup, self.deals, span, detail):
            self.lineup, self.position = some.played.lineup, int(some.numbers[-1])
            yield some


def _join(space: Workspace, out: Path, games: int) -> None:
    from muddylab.experiments.batch_rows import from_bytes, write_rows

    tables = (from_bytes(part.partition(b"\n")[2]) for part in space.parts.read_all(games))
    with replacing(out, drafts=space.folder) as draft:
        write_rows(tables, draft, space.output.format, space.record)
        space.claim_results()
    space.record["finished"] = True
