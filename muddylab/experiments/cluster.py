"""Reaching a Dask cluster, and noticing when it cannot do the work."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from logic.errors import BadInput, Failed

CONNECT_SECONDS = 5
WORKERLESS_SECONDS = 30
"""How long a cluster may be without workers before the experiment stops."""

_log = logging.getLogger("muddylab")


@contextmanager
def connected(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """The cluster's executor, and a function that says how many jobs to keep in flight on it."""
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise BadInput(
            'A scheduler needs Dask. In the checkout, run: pip install ".[dask]"'
        ) from None
    with _without_dasks_tracebacks():
        try:
            get_address_host_port(address)  # A client with a malformed address hangs at exit.
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
        with client:
            yield client.get_executor(pure=False), _Watch(client, address).room


class _Watch:
    """Follows the cluster's size. Dask itself would wait for ever on a cluster with no workers."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.empty_since: float | None = None

    def room(self) -> int:
        threads = self._threads()
        if threads:
            self.empty_since = None
        elif self.empty_since is None:
            self.empty_since = time.monotonic()
            _log.warning(f"The scheduler has no workers. Waiting {WORKERLESS_SECONDS} s for one.")
        elif time.monotonic() - self.empty_since > WORKERLESS_SECONDS:
            raise Failed(
                f"The scheduler at {self.address} has no workers. "
                f"Start one with: dask worker {self.address}"
            )
        # An empty cluster is still sent jobs, since an adaptive one grows only when it has some.
        return 2 * max(2, threads)

    def _threads(self) -> int:
        try:
            return int(sum(self.client.nthreads().values()))
        except Exception as error:  # A lost connection comes in many forms, some of them bare.
            raise ConnectionError(f"The scheduler at {self.address} went away.") from error


@contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """Dask logs a lost connection at length. One message about it is raised here instead."""
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)
