"""The one loop that does an experiment's work, keeps it, and goes on after any interruption."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeVar

from learners.progress import Progress
from logic.errors import BadInput, Failed
from muddylab.experiments.workers import Failure, Job, Workers
from muddylab.experiments.workspace import Workspace

Run = TypeVar("Run")
Row = dict[str, Any]

_ENOUGH_PARTS = 256  # To keep every worker busy to the end.
_MOST_RUNS_IN_A_PART = 64


class RunsFailed(Failed):
    """Some of the work failed. The rest is kept, and the same call tries the failures again."""


class Work(NamedTuple):
    """`total` numbered items, of which one `job` does a span of up to `step`."""

    total: int
    step: int
    job: Callable[[range], Job]


def complete(
    work: Work,
    space: Workspace,
    where: Workers,
    progress: Progress,
    take: Callable[[range, bytes], None],
    failed: Callable[[int, Failure], None] | None = None,
) -> None:
    """Hand `take` the result of every span, in no set order: those kept, and then the rest.

    `failed` is told of each item that fails. Without it, the first failure is raised.
    """
    kept = []
    for span, data in space.parts.read():
        kept.append(span)
        take(span, data)
    done = sum(map(len, kept))
    left: Iterable[range] = _gaps(kept, work) if done < work.total else []
    while left:
        jobs, alone = ((span, work.job(span)) for span in left), []
        with closing(where.run(jobs, space.note_worker)) as results:
            for span, result in results:
                if not isinstance(result, Failure):
                    space.parts.keep(span, result)
                    take(span, result)
                elif failed is None:
                    error = BadInput(result.refusal) if result.refusal else RunsFailed(result.cause)
                    raise error from result.error
                elif len(span) == 1:
                    failed(span.start, result)
                else:
                    alone += [range(item, item + 1) for item in span]  # To find which one fails.
                    continue
                done += len(span)
                progress(done, work.total)
        left = alone


def _gaps(kept: list[range], work: Work) -> Iterator[range]:
    """The spans that are still to do, made only as they are needed."""
    position = 0
    for span in (*kept, range(work.total, work.total)):
        for start in range(position, span.start, work.step):
            yield range(start, min(start + work.step, span.start))
        position = span.stop


def run_all(
    space: Workspace,
    row_of: Callable[[Run], Row],
    runs: Sequence[Run],
    where: Workers,
    progress: Progress,
    may_fail: bool = True,
) -> list[Row]:
    """Each run's row, in order.

    If runs `may_fail`, one that did has only a `failure` in its row, and is tried again next time.
    """
    rows: dict[int, Row] = {}

    def take(span: range, data: bytes) -> None:
        rows.update(zip(span, json.loads(data), strict=True))

    def failed(index: int, failure: Failure) -> None:
        rows[index] = {"failure": failure.cause}

    step = min(1 + len(runs) // _ENOUGH_PARTS, _MOST_RUNS_IN_A_PART)
    work = Work(len(runs), step, lambda span: partial(_rows, row_of, runs[span.start : span.stop]))
    complete(work, space, where, progress, take, failed if may_fail else None)
    return [rows[index] for index in range(len(runs))]


def _rows(row_of: Callable[[Run], Row], runs: Sequence[Run]) -> bytes:
    return json.dumps([row_of(run) for run in runs]).encode()
