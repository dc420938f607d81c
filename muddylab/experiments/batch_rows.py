"""The rows of a batch, as Arrow tables, and the files that they are streamed to."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from environment.wording import world_in_words
from logic.answers import UNKNOWN, WORDS, Array
from logic.exact import reasoner
from logic.exact.reasoner import Games
from logic.muddy import MuddyChildren
from logic.puzzle import Puzzle
from logic.transcript import distinct_rows
from muddylab.experiments.games import Pass

if TYPE_CHECKING:
    import pandas as pd

_MAY_BE_BLANK = ("mistake_round", "mistake_child", "at_least")


def game_rows(some: Pass) -> pa.Table:
    """A row for each game."""
    games, scores, lineup, _ = some.played
    return pa.table(
        {
            "seed": np.full(len(some.numbers), lineup.seed),
            "game": some.numbers,
            **_deal_columns(lineup.puzzle, some.worlds),
            "rounds": games.rounds,
            "solved": scores.solved,
            "textbook": scores.textbook,
            "wrong": scores.wrong,
            "mistake_round": pa.array(scores.mistake_round, mask=scores.textbook),
            "mistake_child": pa.array(scores.mistake_child, mask=scores.textbook),
            "knew": scores.knew,
        }
    )


def round_rows(some: Pass) -> pa.Table:
    """A row for each child in each round of each game."""
    games, _, lineup, detail = some.played
    assert detail is not None
    puzzle, size = lineup.puzzle, lineup.puzzle.children
    game, before = np.nonzero(np.arange(len(detail.outputs)) < games.rounds[:, None])
    round = (before + 1).astype(np.int16)

    def answers(of: Games) -> pa.Array:
        since = of.since[game]
        codes = np.where((since > 0) & (since <= round[:, None]), of.answers[game], UNKNOWN)
        return pa.DictionaryArray.from_arrays(codes.astype(np.int8).ravel(), pa.array(WORDS))

    outputs, at_least = (kept[before, game].ravel() for kept in detail)
    seats = np.tile(np.arange(size, dtype=np.int16), len(game))
    if isinstance(puzzle, MuddyChildren):
        about = {"muddy": some.worlds[game].ravel()}
    else:
        about = {"name": pa.DictionaryArray.from_arrays(seats, pa.array(puzzle.names))}
    return pa.table(
        {
            "seed": np.full(len(outputs), lineup.seed),
            "game": some.numbers[game].repeat(size),
            "round": round.repeat(size),
            "child": seats + 1,
            **about,
            "answer": answers(games),
            "required": answers(reasoner(puzzle).textbook(some.worlds)),
            "output": pa.array(outputs, mask=np.isnan(outputs)),
            "at_least": pa.array(at_least, mask=at_least == 0),
        }
    )


def _deal_columns(puzzle: Puzzle, worlds: Array) -> dict[str, Any]:
    if isinstance(puzzle, MuddyChildren):
        return {"muddy": _muddy_text(worlds), "muddy_count": worlds.sum(axis=1)}
    first, kind = distinct_rows(worlds)
    return {"world": pa.array([world_in_words(puzzle, one) for one in worlds[first]]).take(kind)}


def _muddy_text(mud: Array) -> pa.Array:
    """Each deal as `--muddy` takes it. With commas, some readers would take "2,4,5" for 245."""
    names = pa.array([str(seat + 1) for seat in range(mud.shape[1])])
    offsets = np.concatenate([[0], mud.sum(axis=1).cumsum()]).astype(np.int32)
    lists = pa.ListArray.from_arrays(offsets, names.take(np.flatnonzero(mud) % mud.shape[1]))
    return pc.if_else(mud.any(axis=1), pc.binary_join(lists, " "), "none")


def to_bytes(tables: list[pa.Table]) -> bytes:
    """Rows as a part holds them: a compressed Arrow stream."""
    table, sink = pa.concat_tables(tables).combine_chunks(), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())


def from_bytes(data: bytes) -> pa.Table:
    """A part's rows, with every whole number 64 bits wide so that arithmetic cannot overflow."""
    table = pa.ipc.open_stream(data, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
    fields = [
        field.with_type(pa.int64()) if pa.types.is_integer(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def write_rows(tables: Iterator[pa.Table], path: Path, kind: str, record: dict[str, Any]) -> None:
    """Stream tables to a file of a `kind`, csv or parquet. Parquet also holds the run's record."""
    first = next(tables)
    schema = first.schema.with_metadata({"muddylab": json.dumps(record)})
    if kind == "csv":
        writer = pa.csv.CSVWriter(str(path), schema)
    else:
        varied = ["output"] if "round" in schema.names else ["game", "muddy"]
        repetitive = [name for name in schema.names if name not in varied]
        writer = pa.parquet.ParquetWriter(path, schema, use_dictionary=repetitive)
    with writer:
        for table in chain([first], tables):
            writer.write_table(table)


def to_frame(tables: Iterable[pa.Table]) -> "pd.DataFrame":
    import pandas as pd

    rows = pa.concat_tables(tables)
    frame = rows.to_pandas()
    for name in _MAY_BE_BLANK:
        if name in frame:
            frame[name] = rows[name].to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    return frame
