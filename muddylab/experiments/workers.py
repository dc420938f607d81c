"""Running tasks in this process, on local workers or on a Dask cluster, through one loop."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import loky

from agents.temperaments import TEMPERAMENTS
from environment.settings import MINDS
from learners.listeners import LISTENERS
from learners.mappings import MAPPINGS
from learners.teachers import TEACHERS
from logic.errors import BadInput, whole

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_THREAD_CAPS = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


@dataclass(frozen=True)
class Workers:
    """Where tasks run: `count` local workers (one a core by default), or a Dask `scheduler`."""

    count: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None:
            whole("workers", self.count, 1, MAX_WORKERS)
            if self.scheduler is not None:
                raise BadInput(
                    "Give workers or scheduler, not both: a cluster has its own workers."
                )

    def run(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | BaseException]]:
        """Each task with its result, or with what it raised, in the order that they finish."""
        count = self.count or loky.cpu_count()
        if self.scheduler is None and count == 1:
            for task in tasks:
                try:
                    result: Result | BaseException = work(task)
                except Exception as error:
                    result = error
                yield task, result
            return
        waiting = iter(tasks)
        while suspects := (yield from self._window(work, waiting, count)):
            # A worker died and took the pool with it. Alone, only the task to blame dies again.
            alone = deque(suspects)
            while alone:
                one_by_one = (alone.popleft() for _ in range(len(alone)))
                for task in (yield from self._window(work, one_by_one, 1)):
                    yield task, RuntimeError("the worker running it died, twice")

    def _window(self, work: Callable[[Task], Any], tasks: Iterator[Task], count: int) -> Any:
        """Keep a few tasks in flight until none is left. Returns those lost to a broken pool."""
        registries = [dict(registry) for registry in _registries()]
        with self._executor(count) as (executor, window):
            flying: dict[Future[Any], Task] = {}
            lost: list[Task] = []
            while True:
                for task in islice(tasks, 0 if lost else window - len(flying)):
                    try:
                        flying[executor.submit(_with_registries, registries, work, task)] = task
                    except BrokenExecutor:
                        lost.append(task)
                if not flying:
                    return lost
                for future in wait(flying, return_when=FIRST_COMPLETED).done:
                    task = flying.pop(future)
                    if future.cancelled():
                        raise ConnectionError(f"The scheduler at {self.scheduler} went away.")
                    if isinstance(error := future.exception(), BrokenExecutor):
                        lost.append(task)
                    else:
                        yield task, error or future.result()

    @contextmanager
    def _executor(self, count: int) -> Iterator[tuple[Executor, int]]:
        """An executor, and how many tasks to keep in flight on it."""
        if self.scheduler is not None:
            with _connect(self.scheduler) as client:
                yield client.get_executor(pure=False), 2 * max(2, sum(client.nthreads().values()))
            return
        # Unlike multiprocessing, loky needs no `__main__` guard and can send a script's classes.
        caps = dict.fromkeys(_THREAD_CAPS, "1")
        pool = loky.ProcessPoolExecutor(
            count, initializer=_follow, initargs=(os.getpid(),), env=caps
        )
        try:
            yield pool, 2 * count if count > 1 else 1
        finally:
            pool.shutdown(kill_workers=True)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput(
            'A scheduler needs Dask. In the checkout, run: pip install ".[dask]"'
        ) from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot reach a Dask scheduler at {address}: {error}.") from None


def _registries() -> list[dict[str, Any]]:
    return [MINDS, MAPPINGS, TEACHERS, TEMPERAMENTS, LISTENERS]


def _with_registries(
    registries: list[dict[str, Any]], work: Callable[[Task], Result], task: Task
) -> Result:
    """Run a task where the names that the user registered mean what they do at home."""
    for here, there in zip(_registries(), registries, strict=True):
        here.update(there)
    return work(task)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end this worker if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
