"""Running jobs in this process, on local workers or on a Dask cluster."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from multiprocessing import Pipe
from typing import Any, NamedTuple, Self

import cloudpickle
import loky

from logic.errors import BadInput, whole
from muddylab.experiments.cluster import connected
from muddylab.experiments.fingerprint import REGISTRIES
from muddylab.experiments.record import this_machine

MAX_WORKERS = 1024
_THREAD_CAPS = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_SECONDS_BETWEEN_CHECKS = 1


class Failure(NamedTuple):
    """Why a job failed. It travels as text, since not every exception survives the journey.

    `refusal` is the message of a `BadInput`, if that was the cause.
    """

    cause: str
    refusal: str | None = None
    error: BaseException | None = None

    @classmethod
    def of(cls, error: BaseException) -> Self:
        refusal = str(error) if isinstance(error, BadInput) else None
        return cls(f"{type(error).__name__}: {error}", refusal, error)


Job = Callable[[], bytes]
_Jobs = Iterator[tuple[range, Job]]
_Result = tuple[range, bytes | Failure]
_Noting = Callable[[dict[str, Any]], None]
_Pool = tuple[Executor, Callable[[], int]]
"""An executor, and a function that says how many jobs to keep in flight on it now."""


class Workers:
    """Where jobs run: `count` local workers (one a core by default), or a Dask `scheduler`."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and scheduler is not None:
            raise BadInput("Give workers or scheduler, not both: a cluster has its own workers.")
        self.count = None if count is None else whole("workers", count, 1, MAX_WORKERS)
        self.scheduler = scheduler

    def alone_by_default(self) -> "Workers":
        """For work that would be over before workers could start."""
        return Workers(1) if self.count is None and self.scheduler is None else self

    def run(self, jobs: _Jobs, note_worker: _Noting) -> Generator[_Result, None, None]:
        """Each job's span with its result, in the order that they finish.

        `note_worker` is shown the machine behind each result that comes from another process.
        """
        count = self.count or loky.cpu_count()
        if self.scheduler is None and count == 1:
            yield from ((span, _attempt(job)) for span, job in jobs)
            return
        pool = _local_pool(count) if self.scheduler is None else connected(self.scheduler)
        while suspects := deque((yield from _in_flight(pool, jobs, note_worker))):
            # A worker died and took the pool with it. Alone, only the job to blame dies again.
            while suspects:
                one_by_one = (suspects.popleft() for _ in range(len(suspects)))
                for span, _ in (yield from _in_flight(_local_pool(1), one_by_one, note_worker)):
                    yield span, Failure("The worker running it died, twice.")
            pool = _local_pool(count)


def _in_flight(
    pool: AbstractContextManager[_Pool], jobs: _Jobs, note_worker: _Noting
) -> Generator[_Result, None, list[tuple[range, Job]]]:
    """Keep a few jobs in flight until none is left. Returns those lost to a broken pool."""
    flying: dict[Future[Any], tuple[range, Job]] = {}
    lost: list[tuple[range, Job]] = []
    with pool as (executor, room):
        while True:
            for span, job in islice(jobs, 0 if lost else max(0, room() - len(flying))):
                try:
                    flying[executor.submit(_on_a_worker, _packed(job))] = span, job
                except BrokenExecutor:
                    lost.append((span, job))
            if not flying:
                return lost
            for future in wait(flying, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done:
                span, job = flying.pop(future)
                if future.cancelled():
                    raise ConnectionError("The scheduler went away.")
                if isinstance(error := future.exception(), BrokenExecutor):
                    lost.append((span, job))
                elif error is not None:
                    yield span, Failure.of(error)
                else:
                    machine, result = future.result()
                    note_worker(machine)
                    yield span, result


def _attempt(job: Job) -> bytes | Failure:
    try:
        return job()
    except Exception as error:
        return Failure.of(error)


def _packed(job: Job) -> bytes:
    """A job with the parts that the user has registered, which can be a script's own classes."""
    try:
        return bytes(cloudpickle.dumps((REGISTRIES, job)))
    except Exception as error:
        raise BadInput(
            f"Your code cannot be sent to a worker: {error}. Run it here, with workers=1."
        ) from error


def _on_a_worker(packed: bytes) -> tuple[dict[str, Any], bytes | Failure]:
    def unpack_and_run() -> bytes:
        registries, job = cloudpickle.loads(packed)
        for setting, registry in registries.items():
            REGISTRIES[setting].update(registry)
        return bytes(job())

    result = _attempt(unpack_and_run)
    return this_machine(), result._replace(error=None) if isinstance(result, Failure) else result


@contextmanager
def _local_pool(count: int) -> Iterator[_Pool]:
    lifeline, held_open = Pipe(duplex=False)
    # Unlike multiprocessing, loky needs no `__main__` guard in the user's script.
    pool = loky.ProcessPoolExecutor(
        count, initializer=_follow, initargs=(lifeline,), env=dict.fromkeys(_THREAD_CAPS, "1")
    )
    with lifeline, held_open:
        try:
            yield pool, lambda: 2 * count if count > 1 else 1
        finally:
            pool.shutdown(kill_workers=True)


def _follow(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end this worker if the parent is killed.

    Only the parent holds the pipe's other end, which every system closes when a process ends.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)  # As the command does, and for the same reason.

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
