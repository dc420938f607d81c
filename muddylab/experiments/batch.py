"""Many games for one class, streamed to a file."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from agents.temperaments import STEADY, Temperament
from environment.files import replacing, reserve
from environment.lineup import Lineup, line_up
from environment.settings import Settings
from learners.progress import Progress, quietly
from logic.answers import Array
from logic.errors import BadInput
from logic.mind import Mind
from muddylab.experiments.fingerprint import fingerprint
from muddylab.experiments.games import Deals, Played, play_deals
from muddylab.experiments.intervals import Z, wilson
from muddylab.experiments.runs import RunsFailed
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import Workspace, workspace

if TYPE_CHECKING:
    import pandas as pd

_FEW_PARTS = 6  # A batch this small is over before workers could start.


@dataclass(frozen=True)
class BatchSummary:
    """Rates and mean rounds, with 95% `intervals` unless they are exact."""

    lineup: Lineup
    games: int
    solved: float
    textbook: float
    rounds: float
    intervals: dict[str, tuple[float, float]]
    first_failure: dict[str, Any] | None

    @property
    def replay(self) -> str | None:
        """The command that replays the first game that was not textbook."""
        row = self.first_failure
        return self.lineup.command(game=row["game"], muddy=row["muddy"]) if row else None

    def summary(self) -> dict[str, Any]:
        names = "games", "solved", "textbook", "rounds", "intervals", "replay"
        return self.lineup.summary() | {name: getattr(self, name) for name in names}


def run_batch(
    children: int | None = None,
    *,
    games: int | str = 1000,
    muddy_count: int | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quietly,
    **settings: Any,
) -> BatchSummary:
    """Play the games in bounded memory, and write a row for each to `out` (.csv or .parquet).

    Finished work waits in a folder beside `out`, and the same call goes on from there.
    """
    chosen = Settings.of(children=children, **settings)
    deals, where = Deals.of(chosen.puzzle, games, muddy_count), Workers(workers, scheduler)
    folder = None
    if out is not None:
        if Path(out).suffix.lower() not in (".csv", ".parquet"):
            raise BadInput(f"{out} must end in .csv or .parquet.")
        folder = Path(f"{out}.unfinished")
        out = reserve(out, force or (folder / "joining").exists())
    size = chosen.puzzle.children
    step = max(1, min(2**16, 2**24 // size**2))
    request = {"games": deals.count, "all": deals.listed is not None, "muddy_count": muddy_count}
    with workspace(folder, "batch", fingerprint(chosen) | request | {"part": step}, seed) as space:
        lineup = line_up(chosen, space.seed, progress)
        starts = range(0, deals.count, step)
        if where == Workers() and len(starts) <= _FEW_PARTS:
            where = Workers(1)
        _play_parts(lineup, deals, space, starts, where, progress)
        summary = _summarise(lineup, deals, _parts(space, starts))
        if out is not None:
            reserve(out, force or (space.folder / "joining").exists())
            _join(_parts(space, starts), out, space)
    if folder is not None:
        (folder / "run.json").unlink()
        shutil.rmtree(folder)
    return summary


def batch(
    children: int | None = None, *, out: str | Path | None = None, **options: Any
) -> "pd.DataFrame":
    """As `run_batch`, but the rows come back as a DataFrame, with the summary in its `attrs`."""
    with TemporaryDirectory(prefix="muddylab-") as scratch:
        path = Path(scratch, "games.parquet") if out is None else Path(out)
        summary = run_batch(children, out=path, **options)
        if path.suffix.lower() == ".csv":
            types = pa.csv.ConvertOptions(column_types=SCHEMA)
            rows = pa.csv.read_csv(path, convert_options=types)
        else:
            rows = pa.parquet.read_table(path)
    import pandas as pd

    table = rows.to_pandas(types_mapper={pa.int16(): pd.Int16Dtype()}.get)
    table.attrs = summary.summary()
    return table


SCHEMA = pa.schema(
    {"seed": pa.int64(), "game": pa.int64(), "muddy": pa.string()}
    | {
        "muddy_count": pa.int16(),
        "rounds": pa.int16(),
        "solved": pa.bool_(),
        "textbook": pa.bool_(),
    }
    | dict.fromkeys(("wrong", "mistake_round", "mistake_child"), pa.int16())
)


def _play_parts(
    lineup: Lineup,
    deals: Deals,
    space: Workspace,
    starts: range,
    where: Workers,
    progress: Progress,
) -> None:
    left = [start for start in starts if not _path(space, start).exists()]
    work, failures = partial(_play_part, lineup.minds, deals, space.seed, starts.step), []
    for done, (start, part) in enumerate(where.run(work, left), len(starts) - len(left) + 1):
        if isinstance(part, BaseException):
            failures.append(f"games from {start + 1:,}: {type(part).__name__}: {part}")
        else:
            with replacing(_path(space, start)) as draft:
                draft.write_bytes(part)
        progress(min(done * starts.step, deals.count), deals.count)
    if failures:
        raise RunsFailed(f"{len(failures)} of {len(starts)} parts failed; first, {failures[0]}")


def _play_part(minds: tuple[Mind, ...], deals: Deals, seed: int, step: int, start: int) -> bytes:
    passes = [_rows(played, seed) for played in play_deals(minds, deals, seed, start, start + step)]
    sink = pa.BufferOutputStream()
    pa.parquet.write_table(
        pa.concat_tables(passes), sink, use_dictionary=False, write_statistics=False
    )
    return bytes(sink.getvalue())


def _rows(played: Played, seed: int) -> pa.Table:
    numbers, mud, games, scores = played
    mistakes = (pa.array(part.astype(np.int16), mask=scores.textbook) for part in scores[3:])
    columns = np.full(len(mud), seed), numbers, _muddy_text(mud), mud.sum(axis=1), games.rounds
    return pa.table([*columns, *scores[:3], *mistakes], schema=SCHEMA)


def _muddy_text(mud: Array) -> pa.Array:
    """Each deal as `--muddy` takes it."""
    names = pa.array([str(seat + 1) for seat in range(mud.shape[1])])
    offsets = np.concatenate([[0], mud.sum(axis=1).cumsum()]).astype(np.int32)
    lists = pa.ListArray.from_arrays(offsets, names.take(np.flatnonzero(mud) % mud.shape[1]))
    return pc.if_else(mud.any(axis=1), pc.binary_join(lists, ","), "none")


def _path(space: Workspace, start: int) -> Path:
    return space.parts / f"{start}.parquet"


def _parts(space: Workspace, starts: range) -> Iterator[pa.Table]:
    for start in starts:
        with pa.parquet.ParquetFile(_path(space, start)) as file:
            yield file.read(use_threads=False)


def _summarise(lineup: Lineup, deals: Deals, parts: Iterator[pa.Table]) -> BatchSummary:
    totals: Counter[str] = Counter()
    failure = None
    for part in parts:
        rounds = part["rounds"].to_numpy().astype(np.int64)
        totals.update(rounds=int(rounds.sum()), squares=int(rounds @ rounds))
        totals.update({name: pc.sum(part[name]).as_py() for name in ("solved", "textbook")})
        if failure is None and (row := pc.index(part["textbook"], False).as_py()) >= 0:
            failure = part.slice(row, 1).to_pylist()[0]
    count = deals.count
    solved, textbook, mean = (totals[name] / count for name in ("solved", "textbook", "rounds"))
    summary = BatchSummary(lineup, count, solved, textbook, mean, {}, failure)
    by_chance = (
        isinstance(mind, Temperament) and type(mind) not in STEADY for mind in lineup.minds
    )
    if deals.listed is not None and not any(by_chance):
        return summary
    reach = Z * (max(0, totals["squares"] / count - mean**2) / max(1, count - 1)) ** 0.5
    edges = {"solved": wilson(solved, count), "textbook": wilson(textbook, count)}
    edges["rounds"] = mean - reach, mean + reach
    return replace(
        summary, intervals={name: (float(a), float(b)) for name, (a, b) in edges.items()}
    )


def _join(parts: Iterator[pa.Table], out: Path, space: Workspace) -> None:
    schema = SCHEMA.with_metadata({"muddylab": json.dumps(space.record)})
    with replacing(out, drafts=space.folder) as draft:
        writer = (
            pa.csv.CSVWriter(str(draft), schema)
            if out.suffix.lower() == ".csv"
            else pa.parquet.ParquetWriter(draft, schema, use_dictionary=["seed", *SCHEMA.names[3:]])
        )
        with writer:
            for part in parts:
                writer.write_table(part)
        # From here on `out` is ours, should the run be killed before it has cleared up.
        (space.folder / "joining").touch()
