"""Tables and numbers for the terminal."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

MOST_ROWS = 40


def blank(value: Any) -> bool:
    return str(value) in ("None", "nan", "<NA>")


def percent(share: Any) -> str:
    if blank(share):
        return "-"
    # Rounding must not make a rare failure look like none.
    digits = 1
    while 0 < share < 1 and round(100 * share, digits) in (0, 100) and digits < 7:
        digits += 1
    return f"{100 * share:.{digits}f}".rstrip("0").rstrip(".") + "%"


def number(value: Any) -> str:
    if blank(value):
        return "-"
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.1f}".removesuffix(".0") if value >= 1 else f"{value:g}"


def with_interval(row: Any, name: str) -> str:
    """A row's rate, followed by its 95% interval unless it is exact."""
    if blank(row.get(f"{name}_low")) or row[f"{name}_low"] == row[f"{name}_high"]:
        return percent(row.get(name))
    low, high = (percent(row[f"{name}_{edge}"])[:-1] for edge in ("low", "high"))
    return f"{percent(row[name])} ({low}-{high})"


def table(
    headings: Iterable[str], rows: Iterable[Iterable[str | Text]], most: int = MOST_ROWS
) -> Table:
    """The first `most` rows, with a caption if there are more."""
    rows = list(rows)
    shown = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        shown.add_column(Text(heading), overflow="fold")
    for row in rows[:most]:
        shown.add_row(*(cell if isinstance(cell, Text) else Text(cell) for cell in row))
    if len(rows) > most:
        shown.caption = f"and {len(rows) - most:,} more rows"
    return shown


def width_of(columns: dict[str, list[str]]) -> int:
    """How wide a `table` of these columns is when nothing in it wraps."""
    return sum(
        2 + max(map(len, [heading, *cells[:MOST_ROWS]])) for heading, cells in columns.items()
    )


def saved(options: dict[str, Any], what: str = "the results") -> str:
    """Where a command's `out` option put its results, or how to keep them."""
    if "out" in options:
        return f"{what.capitalize()} are in {options['out']}."
    return f"Add --out to keep {what}."
