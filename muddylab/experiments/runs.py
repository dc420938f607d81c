"""Running many independent runs to one table, and going on after any interruption."""

import json
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from environment.files import write_text
from learners.progress import Progress
from logic.errors import Failed
from muddylab.experiments.results import write_files
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import Workspace

Run = TypeVar("Run")
Row = dict[str, Any]

_MOST_CHUNKS = 256


class RunsFailed(Failed):
    """Some of the work failed. The rest is kept, and the same call tries the failures again."""


def run_all(
    space: Workspace,
    work: Callable[[Run], Row],
    runs: Sequence[Run],
    where: Workers,
    progress: Progress,
) -> list[Row]:
    """Each run's row, in order.

    A run that failed has only a `failure` in its row, and is tried again the next time.
    """
    rows: dict[int, Row] = {}
    for part in space.parts.glob("*.json"):
        rows |= {int(index): row for index, row in json.loads(part.read_bytes()).items()}
    left = [(index, run) for index, run in enumerate(runs) if index not in rows]
    if left:
        (space.parts / "reported").unlink(missing_ok=True)
    size = 1 + len(left) // _MOST_CHUNKS
    chunks = [left[start : start + size] for start in range(0, len(left), size)]
    while chunks:
        todo, chunks = chunks, []
        for chunk, result in where.run(partial(_run_chunk, work), todo):
            if not isinstance(result, BaseException):
                rows |= result
                finished = {index: row for index, row in result.items() if "failure" not in row}
                write_text(space.parts / f"{secrets.token_hex(8)}.json", json.dumps(finished))
            elif len(chunk) == 1:
                rows[chunk[0][0]] = _failure(result)
            else:
                chunks += [[one] for one in chunk]  # To find which of them kills its worker.
            progress(len(rows), len(runs))
    return [rows[index] for index in range(len(runs))]


def report(space: Workspace, files: dict[str, Callable[[], Any]]) -> None:
    """Write the results. Those of a run that was already complete are left as they are."""
    complete = (space.parts / "reported").exists()
    for name, make in files.items():
        if not (complete and (space.folder / name).exists()):
            write_files(space.folder, {name: make()})
    (space.parts / "reported").touch()


def _run_chunk(work: Callable[[Run], Row], chunk: list[tuple[int, Run]]) -> dict[int, Row]:
    rows = {}
    for index, run in chunk:
        try:
            rows[index] = work(run)
        except Exception as error:
            rows[index] = _failure(error)
    return rows


def _failure(error: BaseException) -> Row:
    return {"failure": f"{type(error).__name__}: {error}"}
