"""Measuring, and the rows that come of it."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import loky

CORES = loky.cpu_count()


class Ratio(NamedTuple):
    work: str
    baseline: str
    theirs: float
    ours: float
    target: float | None
    checked: str

    def cells(self):
        ratio = self.theirs / self.ours
        missed = " **missed**" if self.target and ratio < self.target else ""
        shown = f"**{ratio:,.0f}x**" if ratio >= 10 else f"**{ratio:.2f}x**"
        target = f"{self.target:g}x{missed}" if self.target else ""
        return [
            self.work,
            self.baseline,
            seconds(self.theirs),
            seconds(self.ours),
            shown,
            target,
            self.checked,
        ]


def seconds(value):
    return (
        f"{value * 1000:.3g} ms"
        if value < 0.9995
        else f"{value:,.0f} s"
        if value >= 100
        else f"{value:.3g} s"
    )


def timed(work, repeats=3):
    """The median seconds of some runs, and the last result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return sorted(times)[len(times) // 2], result


def on_every_core(work, items):
    """Seconds to map over the items on single-threaded workers that have already warmed up."""
    one_thread = dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
    )
    with loky.ProcessPoolExecutor(CORES, env=one_thread) as pool:
        list(pool.map(work, items[:1] * 2 * CORES))
        return timed(lambda: list(pool.map(work, items)), repeats=1)


def command(*arguments, env=None):
    """Seconds, peak megabytes of the largest process, and stdout of a whole command."""
    # A fresh small parent, since a child's peak starts from that of whoever forked it.
    measure = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    words = [sys.executable, "-c", measure, sys.executable, "-m", "muddylab", *map(str, arguments)]
    run = subprocess.run(
        words, capture_output=True, text=True, env=os.environ | (env or {}), check=False
    )
    assert run.returncode == 0, run.stderr
    *out, last = run.stdout.splitlines()
    took, kilobytes = map(float, last.split())
    return took, kilobytes / 1024, "\n".join(out)


def markdown(headings, rows):
    return "\n".join(
        "| " + " | ".join(row) + " |" for row in [headings, ["---"] * len(headings), *rows]
    )
