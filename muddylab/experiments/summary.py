"""The table of runs, and its means and 95% intervals over replicates."""

from typing import Any

import numpy as np
import pandas as pd

from logic.errors import BadInput
from muddylab.experiments.games import FINALS, RATES
from muddylab.experiments.intervals import rate_interval, student, wilson

GAME_RATES = (*RATES, *FINALS)
ERRORS = ("error", "error_no", "error_unknown", "error_yes")
MEASURES = ("verified", "lessons_given", *ERRORS, *RATES, "rounds", *FINALS)


def tidy(labels: list[dict[str, Any]], rows: list[dict[str, Any]]) -> pd.DataFrame:
    """One row a run: what it was, what it measured, and its `failure` if it failed."""
    named, measured = pd.DataFrame(labels), pd.DataFrame(rows)
    by = [name for name in named if name not in ("replicate", "seed")]
    others = [name for name in measured if name not in (*MEASURES, "failure")]
    measured = measured.reindex(
        columns=[*(m for m in MEASURES if m in measured), *others, "failure"]
    )
    table = pd.concat([named[[*by, "replicate", "seed"]].convert_dtypes(), measured], axis=1)
    table["failure"] = table["failure"].astype("string")
    return table


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    """For a `sweep` or `scale` table, each combination's means, with `_low` and `_high` edges.

    A mean is blank unless every replicate measured it. Those that failed or hit a cap are often
    the hardest, so a mean of the rest would flatter.

    Args:
        results: the table of runs, or some of its rows.

    >>> from muddylab import sweep
    >>> runs = sweep({"children": [3, 4], "mind": "rules", "games": 10}, workers=1)
    >>> summarise(runs)[["children", "runs", "solved"]].to_numpy(float).tolist()
    [[3.0, 5.0, 1.0], [4.0, 5.0, 1.0]]
    """
    if "replicate" not in results:
        raise BadInput("summarise takes the table of runs that sweep or scale returns.")
    by, rows = list(results.columns[: results.columns.get_loc("replicate")]), []
    for values, runs in results.groupby(by, dropna=False, sort=False):
        row: dict[str, Any] = dict(zip(by, values, strict=True))
        row |= {"runs": len(runs), "failed": int(runs["failure"].notna().sum())}
        for name in (*MEASURES, "proved", "largest_class"):
            if name in results and results[name].notna().any():
                sample = runs[name].astype(float).to_numpy()
                complete = not np.isnan(sample).any()
                edges = _interval(name, sample, runs) if complete else (np.nan, np.nan)
                row[name] = sample.mean()
                row[f"{name}_low"], row[f"{name}_high"] = map(float, edges)
        rows.append(row)
    summary = pd.DataFrame(rows).astype({name: results[name].dtype for name in by})
    summary.attrs = results.attrs
    return summary


def _interval(name: str, sample: Any, runs: pd.DataFrame) -> Any:
    if name in ("verified", "proved"):  # Of classes in a sweep; of the children sampled in `scale`.
        return wilson(sample.mean(), runs["sampled"].sum() if "sampled" in runs else len(sample))
    exact = "exact" in runs and runs["exact"].eq(True).all()
    if exact and name in (*GAME_RATES, "rounds") and sample.min() == sample.max():
        return sample.mean(), sample.mean()
    if name in GAME_RATES:
        return rate_interval(student(sample), sample.mean(), float(runs["games_played"].sum()))
    return np.clip(student(sample), 0, 1 if name in ERRORS else None)
