"""Writing an experiment's tables and figures, and opening them again."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.files import replacing, write_text
from logic.errors import BadInput
from muddylab.experiments.output import Output, figure_stems, table_names

if TYPE_CHECKING:
    import pandas as pd


def result_files(table: "pd.DataFrame", kind: str, output: Output) -> dict[Path, Callable[[], Any]]:
    """Each file that shows a study's table, with a function that makes its content."""
    # Workers import this module, and have no use for pandas or matplotlib.
    from muddylab.experiments.summary import summarise
    from muddylab.plots.choosing import plot

    assert output.path is not None
    if output.single:
        return {output.path: lambda: table if output.format == "csv" else plot(table)}
    names = table_names(kind)
    shown = summarise(table) if "summary.csv" in names else table
    files: dict[str, Callable[[], Any]] = dict(
        zip(names, [lambda: table, lambda: shown], strict=False)
    )
    if kind == "sweep":
        for measure in figure_stems(kind):
            if measure in shown:
                files[f"{measure}.{output.format}"] = partial(plot, shown, measure)
    else:
        files[f"{kind}.{output.format}"] = partial(plot, shown)
    return {output.path / name: make for name, make in files.items()}


def write_file(path: Path, content: Any) -> None:
    """Write a dictionary as JSON, text as it is, a table as CSV, or a figure as its name says."""
    if isinstance(content, dict):
        write_text(path, json.dumps(content, indent=2) + "\n")
    elif isinstance(content, str):
        write_text(path, content)
    elif path.suffix.lower() == ".csv":
        write_text(path, _csv(content))
    else:
        with replacing(path) as draft:
            content.savefig(draft, format=path.suffix.lower().removeprefix("."))


def load_results(path: str | Path) -> "pd.DataFrame":
    """The table that an experiment wrote, whichever version of muddylab ran it.

    Args:
        path: a results folder, or one .csv or .parquet file.

    >>> from muddylab import curve
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = curve(lessons=3, runs=5, seed=1, out=folder)
    ...     table = load_results(folder)
    >>> len(table), table.attrs["seed"]
    (3, 1)
    """
    import pandas as pd

    from muddylab.experiments.record import kind_of, read_record

    path, attrs = Path(path), {}
    if path.is_dir():
        record = read_record(path / "run.json")
        attrs = record.get("attrs") or record["request"] | {"seed": record["seed"]}
        path /= table_names(kind_of(record))[0]
    try:
        if path.suffix.lower() == ".parquet":
            table = pd.read_parquet(path)
        else:
            texts = dict.fromkeys(("failure", "muddy"), "string")
            table = pd.read_csv(path, dtype=texts)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the results in {path}: {error}") from None
    if table.empty:
        raise BadInput(f"{path} holds no rows of results.")
    table.attrs = attrs
    return table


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
