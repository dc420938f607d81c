"""Names that are short enough for a legend."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

LONGEST = 36
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_BEFORE_AN_ARGUMENT = re.compile(r",\s*(?=\w+\s*=)")


def short_names(values: Iterable[str]) -> dict[str, str]:
    """For each of a setting's values, no more than it takes to tell it from the others.

    >>> list(short_names(["Ridge(alpha=3)", "SVR(C=1, tol=0.1)", "SVR(C=9, tol=0.1)"]).values())
    ['Ridge', 'SVR(C=1)', 'SVR(C=9)']
    """
    calls = {value: _split(value) for value in values}
    names = {}
    for value, (name, arguments) in calls.items():
        namesakes = [others for other, others in calls.values() if other == name]
        telling = [one for one in arguments if any(one not in others for others in namesakes)]
        text = f"{name}({', '.join(telling)})" if telling else name
        if len(text) > LONGEST:
            text = f"{text[: LONGEST // 2 - 5]}\N{HORIZONTAL ELLIPSIS}{text[-LONGEST // 2 - 4 :]}"
        names[value] = text
    uses = Counter(names.values())
    return {
        value: text if uses[text] == 1 else f"{text} #{number}"
        for number, (value, text) in enumerate(names.items(), 1)
    }


def with_short_names(table: pd.DataFrame, settings: Iterable[str]) -> pd.DataFrame:
    """A copy of the table in which those settings' values, unless numbers, have short names."""
    table = table.copy()
    for name in settings:
        if table[name].dtype.kind not in "iuf":
            texts = table[name].astype("string")
            table[name] = texts.map(short_names(texts.dropna().unique()))
    return table


def arms_of(summary: pd.DataFrame, study: str) -> dict[str, pd.DataFrame]:
    """The lines of one of `scale`'s studies, by short names, less those possible at no size."""
    rows = summary[summary["study"] == study]
    words = rows[["mapping"] if study == "budget" else ["mapping", "teacher"]].astype(str)
    if "learner" in rows:
        words["learner"] = rows["learner"].map(short_names(rows["learner"].unique()))
    names = [", ".join(row) for row in words.itertuples(index=False)]
    arms = rows.groupby(pd.Series(names, rows.index, object), sort=False)
    return {
        name: own for name, own in arms if own.filter(["verified", "rounds"]).notna().any(axis=None)
    }


def _split(value: str) -> tuple[str, list[str]]:
    if call := _CALL.fullmatch(value):
        return call[1], [part for part in _BEFORE_AN_ARGUMENT.split(call[2]) if part]
    return value, []
