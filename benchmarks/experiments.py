"""The experiments that have a speed target of their own, as whole commands."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet

from benchmarks.timing import command, seconds


def detail_rows():
    """The target is a million rows a second, in memory that does not grow with the games."""
    for children, games in (5, 1_000_000), (5, 4_000_000), (200, 1000):
        words = f"batch --children {children} --games {games} --detail rounds"
        with TemporaryDirectory() as folder:
            out = Path(folder, "rounds.parquet")
            took, megabytes, _ = command(*words.split(), "--seed", 0, "--out", out)
            rows = pyarrow.parquet.read_metadata(out).num_rows
        speed = f"{rows / 1e6:.0f} million rows, {rows / took / 1e6:.1f} million a second"
        yield [f"`{words}`, to Parquet", f"{seconds(took)}: {speed}", f"{megabytes:,.0f} MB"]
