"""Run every benchmark, or the named ones. A full run rewrites the tables in `docs/speed.md`."""

import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import any_size, experiments, features, memory, page, playing, reasoning, training
from benchmarks.timing import CORES, Ratio, markdown
from environment.files import write_text

RATIOS = [
    training.against_scikit_learn,
    training.against_jax,
    training.tutoring,
    memory.memory_against_jax,
    playing.one_game,
    playing.many_games,
    playing.accidents,
    playing.two_workers,
    reasoning.against_smcdel,
    page.redraws,
]
TABLES = {
    "Against the alternatives": (
        ["Work", "Baseline", "Theirs", "Ours", "Ratio", "Target", "Checked"],
        RATIOS,
    ),
    "Commands": (
        ["Command", "Time", "Peak memory"],
        [features.start_up, features.commands, experiments.detail_rows],
    ),
    "From Python": (
        ["Work", "Measured"],
        [features.calls, reasoning.exact_reasoning, any_size.occam_and_proofs],
    ),
}


def rows_of(benchmark):
    found = benchmark()
    for row in [found] if isinstance(found, Ratio) else found:
        cells = row.cells() if isinstance(row, Ratio) else row
        print(" | ".join(cells), flush=True)
        yield cells


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("mesa", "scikit-learn", "numba", "jax")
    )
    processor = model[1] if model else platform.machine()
    return (
        f"Measured on {CORES} cores ({processor}), Python {platform.python_version()}, {libraries}."
    )


def main(names):
    known = {one.__name__: one for _, benchmarks in TABLES.values() for one in benchmarks}
    if set(names) - known.keys():
        sys.exit(f"Choose from {', '.join(known)}.")
    for name in names:
        list(rows_of(known[name]))
    if not names:
        parts = [machine()]
        for title, (headings, benchmarks) in TABLES.items():
            parts += [
                f"### {title}",
                markdown(headings, [row for one in benchmarks for row in rows_of(one)]),
            ]
        path = Path(__file__).parent.parent / "docs/speed.md"
        before, heading, _ = path.read_text().partition("## Results\n")
        write_text(path, before + heading + "\n" + "\n\n".join(parts) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
