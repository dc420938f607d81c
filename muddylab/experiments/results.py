"""Writing an experiment's tables, figures and provenance into a folder."""

import json
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.files import replacing, reserve, write_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FORMAT_VERSION = 1
_LIBRARIES = ("muddylab", "mesa", "scikit-learn", "numba", "numpy", "scipy", "pandas", "pyarrow")


def provenance(kind: str, seed: int, request: dict[str, Any]) -> dict[str, Any]:
    """What was asked for, with the seed and the versions that answered."""
    return {
        "format": f"muddylab-{kind}",
        "version": FORMAT_VERSION,
        "seed": seed,
        "request": json.loads(json.dumps(request, default=str)),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    }


def reserve_files(out: str | Path | None, names: Iterable[str], force: bool) -> None:
    """Refuse, before any work, to replace results in a folder."""
    if out is not None:
        for name in (*names, "run.json"):
            reserve(Path(out) / name, force)


def write_files(
    out: str | Path, files: dict[str, "pd.DataFrame | Figure | dict[str, Any] | str"]
) -> None:
    """Write each table as CSV, figure as PNG, dictionary as JSON and text as it is."""
    for name, content in files.items():
        path = Path(out) / name
        if isinstance(content, dict):
            write_text(path, json.dumps(content, indent=2) + "\n")
        elif isinstance(content, str):
            write_text(path, content)
        elif path.suffix == ".csv":
            write_text(path, _csv(content))
        else:
            with replacing(path) as draft:
                content.savefig(draft, format="png")


def _csv(table: "pd.DataFrame") -> str:
    def inert(value: Any) -> Any:
        # A spreadsheet would run such text as a formula.
        return (
            f"'{value}"
            if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
            else value
        )

    texts = {name: table[name].map(inert) for name in table if table[name].dtype.kind == "O"}
    return str(table.assign(**texts).to_csv(index=False, lineterminator="\n"))


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """A table's rows for JSON: null for a blank, and the errors for each answer in one object."""
    rows: list[dict[str, Any]] = json.loads(table.to_json(orient="records", double_precision=15))
    for row in rows if "error_yes" in table else []:
        row["error_by_answer"] = {
            word: row.pop(f"error_{word}") for word in ("no", "unknown", "yes")
        }
    return rows
