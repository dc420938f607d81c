"""One measure of a sweep against the settings that it varied."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from muddylab.experiments.summary import ERRORS, GAME_RATES
from muddylab.plots.names import with_short_names
from muddylab.plots.style import COLOURS, MARKERS, label, line, panels, plain, ticks_at

MOST_PANELS = 12
_MOST_IN_A_LEGEND = 18
_NAMES = {
    "solved": "games solved",
    "textbook": "textbook games",
    "right": "right final answers",
    "wrong": "wrong final answers",
    "unknown": "unknown final answers",
    "knew": "children who came to know",
    "verified": "classes verified",
    "lessons_given": "lessons a child",
}


def draw_sweep(summary: pd.DataFrame, measure: str) -> Figure:
    """The first numeric setting runs along x, the next gives the lines, and others the panels."""
    name_of_y = _NAMES.get(measure, measure)
    if "listener" in summary and measure == "wrong":
        name_of_y = f"child 1's {name_of_y}"
    settings = list(summary.columns[: summary.columns.get_loc("runs")])
    varied = [name for name in settings if summary[name].nunique(dropna=False) > 1] or settings[:1]
    varied.sort(key=[*summary.attrs.get("varied", []), *settings].index)
    summary = with_short_names(summary, varied)
    x = next((name for name in varied if summary[name].dtype.kind in "iuf"), varied[0])
    rest = [name for name in varied if name != x]
    few = len(summary[rest].drop_duplicates()) <= len(COLOURS)
    lines, facets = (rest, []) if few else (rest[:1], rest[1:])
    groups = list(summary.groupby(facets, dropna=False, sort=False)) if facets else [((), summary)]
    title = summary.attrs.get("title") or f"{name_of_y.capitalize()} by {x}"
    if len(groups) > MOST_PANELS:
        title += f" (the first {MOST_PANELS} of {len(groups)} panels)"
    groups = groups[:MOST_PANELS]
    columns = 2 if len(groups) == 4 else min(3, len(groups))
    figure, axes = panels(title, columns, -(-len(groups) // columns))
    styles = {_values(row): 0 for row in summary[lines].itertuples(index=False)}
    for panel, (values, part) in zip(axes, groups, strict=False):
        series = part.groupby(lines, dropna=False, sort=False) if lines else [((), part)]
        for key, rows in series:
            name = _values(key)
            index, count = list(styles or [name]).index(name), max(1, len(styles))
            shift = min(9, 40 / count) * (index - (count - 1) / 2)
            _series(panel, index, rows, x, measure, name or "default", shift)
        if summary[x].dtype.kind in "iuf":
            ticks_at(panel, summary[x].dropna())
        elif summary[x].dropna().drop_duplicates().str.len().sum() > 60 / columns:
            for text in panel.get_xticklabels():
                text.set(rotation=25, horizontalalignment="right")
        rate = measure in (*GAME_RATES, *ERRORS, "verified")
        label(panel, x, f"{name_of_y} (95% interval)", _named(facets, values), rate)
    _one_legend(figure, axes, ", ".join(lines))
    for unused in axes[len(groups) :]:
        unused.set_visible(False)
    return figure


def _one_legend(figure: Figure, axes: list[Axes], title: str) -> None:
    """Replace the panels' legends with one beside them, where it hides no data."""
    handles: dict[str, Artist] = {}
    for panel in axes:
        drawn, names = panel.get_legend_handles_labels()
        handles |= dict(zip(names, drawn, strict=True))
        if legend := panel.get_legend():
            legend.remove()
    if len(handles) > 1:
        figure.set_figwidth(figure.get_figwidth() + 0.6 + 0.07 * max(map(len, handles)))
        shown = list(handles)[:_MOST_IN_A_LEGEND]
        figure.legend(
            [handles[name] for name in shown],
            shown,
            title=plain(title),
            loc="outside right center",
            frameon=False,
            fontsize=8.5,
        )


def _series(
    axes: Axes, index: int, rows: pd.DataFrame, x: str, measure: str, name: str, shift: float
) -> None:
    """One line. Over named values it is `shift` points aside, so that it hides no other."""
    rows = rows[rows[measure].notna()]
    colour = COLOURS[index % len(COLOURS)]
    if rows.empty:
        return
    if rows[x].dtype.kind not in "iuf":
        errors = (rows[[f"{measure}_low", f"{measure}_high"]].T - rows[measure]).abs().fillna(0)
        places = [plain("default" if pd.isna(value) else value) for value in rows[x]]
        aside = ScaledTranslation(shift / 72, 0, axes.figure.dpi_scale_trans)
        marker = MARKERS[index % len(MARKERS)]
        bars = axes.errorbar(
            places, rows[measure], errors, fmt=marker, c=colour, capsize=4, label=plain(name)
        )
        for part in bars.get_children():
            part.set_transform(axes.transData + aside)
        axes.margins(x=0.15)
    elif rows[x].isna().all():  # The setting along x does not apply to this line.
        axes.axhline(rows[measure].iloc[0], color=colour, linestyle=":", label=plain(name))
    else:
        rows = rows.sort_values(x)
        band = rows[f"{measure}_low"], rows[f"{measure}_high"]
        line(axes, index, rows[x].to_numpy(float), rows[measure], name, band)


def _values(values: tuple[object, ...]) -> str:
    return ", ".join(str(value) for value in values if not pd.isna(value))


def _named(names: list[str], values: tuple[object, ...]) -> str:
    return ", ".join(f"{n} {v}" for n, v in zip(names, values, strict=True) if not pd.isna(v))
