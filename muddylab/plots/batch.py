"""A batch's games."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from logic.answers import WORDS
from muddylab.experiments.intervals import wilson
from muddylab.plots.style import label, line, panels, ticks_at


def draw_games(table: pd.DataFrame) -> Figure:
    """How the games went, and how long they took."""
    figure, (rates, lengths) = panels(f"{len(table):,} games of one class", columns=2)
    x, values = _grouping(table)
    groups = table.groupby(values)
    sampled = table.attrs.get("intervals") != {}  # Not so for every deal, or a class that learns.
    for index, name in enumerate(name for name in ("solved", "textbook", "knew") if name in table):
        share = groups[name].mean().astype(float)
        band = wilson(share, groups.size()) if sampled and name != "knew" else None
        line(rates, index, share.index, share, name, band)
    ticks_at(rates, values)
    label(rates, x, "share", "Outcomes (95% intervals)" if sampled else "Outcomes", percent=True)
    shares = table["rounds"].value_counts(normalize=True)
    lengths.bar(shares.index, shares, color="#777777")
    ticks_at(lengths, shares.index, may_be_logarithmic=False)
    label(lengths, "rounds", "share of games", "Length of a game", percent=True)
    return figure


def _grouping(table: pd.DataFrame) -> tuple[str, pd.Series]:
    """What to set the outcomes against. A class that practises is followed from game to game."""
    if table.attrs.get("teacher") == "practice":
        return "games played (in blocks that double)", 2 ** np.ceil(np.log2(table["game"]))
    if "muddy_count" in table:
        return "muddy children", table["muddy_count"]
    return "rounds", table["rounds"]


def draw_rounds(table: pd.DataFrame) -> Figure:
    """The answers given in each round of the games that lasted that long."""
    figure, (axes,) = panels(f"Answers by round in {table['game'].nunique():,} games")
    for index, word in enumerate(WORDS):
        share = (table["answer"] == word).groupby(table["round"]).mean().astype(float)
        line(axes, index, share.index, share, word)
    ticks_at(axes, table["round"], may_be_logarithmic=False)
    label(axes, "round", "share of children in games still going", percent=True)
    return figure
