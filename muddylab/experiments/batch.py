"""Many games for one class, streamed to a file."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.files import replacing
from environment.lineup import line_up
from environment.settings import Settings
from learners.progress import Progress, quietly
from logic.errors import BadInput
from logic.mind import Mind
from muddylab.experiments.batch_summary import BatchSummary as BatchSummary
from muddylab.experiments.batch_summary import Tally
from muddylab.experiments.fingerprint import fingerprint, own_code
from muddylab.experiments.games import Deals, play_deals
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
        seed: fixes all chance. It is drawn if absent.
        out: a .csv or .parquet file for the rows. Finished work waits in a folder beside it,
            and after an interruption the same call goes on from there.
        force: replace the file, and any unfinished work that this call cannot go on with.
        resume: go on from work done by your own code, which you know has not changed.
        workers, scheduler: how many local workers to use, or a Dask scheduler's address.
        progress: called with the games played so far and the games in all.

    >>> run_batch(3, games="all", mind="rules", seed=1)
    BatchSummary(games=7, solved=1, textbook=1, rounds=2.57143, seed=1)
    """
    return _run(None, children, **options)


def batch(children: int | None = None, **options: Any) -> "pd.DataFrame":
    """As `run_batch`, but the rows come back as a DataFrame, with the summary in its `attrs`.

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
    size = chosen.puzzle.children
    if held is not None:
        _check_fits_in_memory(deals.count, size)
    step = max(16, min(2**16, 2**24 // size**2))
    if deals.count <= _FEW_PARTS * step:
        where = where.alone_by_default()
    details = {"games": deals.count, "all": deals.every, "muddy_count": deals.muddy_count}
    request = Request("batch", fingerprint(chosen) | details, seed, own_code(chosen))
    tally = Tally()

    def take(span: range, part: bytes) -> None:
        sums, _, rows = part.partition(b"\n")
        tally.add(*json.loads(sums))
        if held is not None:
            held[span.start] = rows

    with workspace(request, _output(out, force, resume)) as space:
        lineup = line_up(chosen, space.seed, progress)
        with_rows = held is not None or out is not None
        play = partial(_play_part, lineup.minds, deals, space.seed, with_rows)
        complete(
            Work(deals.count, step, lambda span: partial(play, span)), space, where, progress, take
        )
        if out is not None:
            _join(space, Path(out), deals.count)
    by_chance = any(part.uses_chance for mind in lineup.minds for part in mind.parts)
    return tally.summarise(
        lineup, deals.every and not by_chance and "mapping" not in request.own_code
    )


def _output(out: str | Path | None, force: bool, resume: bool) -> Output:
    if out is None:
        return Output(resume=resume)
    kind = Path(out).suffix.lower().removeprefix(".")
    if kind not in ("csv", "parquet"):
        raise BadInput(f"{out} must end in .csv or .parquet.")
    return Output(Path(out), True, kind, force, resume)


def _check_fits_in_memory(rows: int, children: int) -> None:
    gigabytes = rows * (70 + 2 * children) / 1e9  # The numbers, and the text of the deal.
    if gigabytes > MAX_FRAME_GIGABYTES:
        raise BadInput(
            f"A DataFrame of these games would take about {gigabytes:,.0f} GB, and the limit is "
            f"{MAX_FRAME_GIGABYTES}. Stream them to a file with run_batch(..., out=)."
        )


def _play_part(
    minds: tuple[Mind, ...], deals: Deals, seed: int, with_rows: bool, span: range
) -> bytes:
    """A line of JSON with the games' tally, followed by their rows if those are wanted."""
    tally, passes = Tally(), list(play_deals(minds, deals, seed, span.start, span.stop))
    for played in passes:
        tally.count(played)
    part = json.dumps([tally.sums, tally.first_failure]).encode() + b"\n"
    if with_rows:
        from muddylab.experiments.batch_rows import game_rows, to_bytes

        part += to_bytes([game_rows(played, seed) for played in passes])
    return part


def _join(space: Workspace, out: Path, games: int) -> None:
    from muddylab.experiments.batch_rows import from_bytes, write_rows

    tables = (from_bytes(part.partition(b"\n")[2]) for part in space.parts.read_all(games))
    with replacing(out, drafts=space.folder) as draft:
        write_rows(tables, draft, space.output.format, space.record)
        space.claim_results()
    space.record["finished"] = True
