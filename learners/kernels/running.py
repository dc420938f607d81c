"""Compiling kernels, and running them on every core."""

import hashlib
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_KERNELS: set[Any] = set()
# No C code calls a kernel, and an entry point for it would add a tenth to the compiling.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_WORTH_A_THREAD = 2_000_000  # Multiplications: below this a thread costs more than it saves.


def _digest_of_sources() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


_SOURCES = _digest_of_sources()


def kernel(function: F) -> F:
    """Compile a function to run without the GIL, cached on disk if there is anywhere to write.

    Numba files a kernel under its name, and notices edits only to the file that holds it. So the
    name is given a digest of this whole folder, which covers its callees and constants too.
    """
    function.__qualname__ += f"_{_SOURCES}"
    compiler = partial(numba.njit, function, nogil=True, **_OPTIONS)
    try:
        compiled = compiler(cache=True)
    except RuntimeError:
        logging.getLogger("muddylab").debug("Nowhere to cache %s", function.__name__)
        compiled = compiler()
    _KERNELS.add(compiled)
    return cast(F, compiled)


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it.

    Unlike `njit`, this builds no entry point for Python, and no copy for each constant argument.
    """
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why the first run pauses."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"] in _KERNELS:
            self.said = True
            logging.getLogger("muddylab").info("Compiling the network code (once, a few seconds)")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def on_all_cores(
    run: Callable[[int, int], None], items: int, work: float, pieces_a_thread: int = 8
) -> None:
    """Call `run(start, stop)` over `range(items)` in pieces. NUMBA_NUM_THREADS caps the threads.

    Several pieces for each thread even out the load, unless every piece has a cost of its own.
    """
    cap = int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_NUM_THREADS))
    pieces = min(items, pieces_a_thread * cap, int(work // _WORTH_A_THREAD))
    if min(cap, pieces) < 2:
        run(0, items)
        return
    edges = [items * piece // pieces for piece in range(pieces + 1)]
    with ThreadPoolExecutor(cap) as pool:
        list(pool.map(lambda span: run(*span), pairwise(edges)))
