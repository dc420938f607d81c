"""A batch's games."""

import pandas as pd
from matplotlib.figure import Figure

from logic.answers import WORDS
from muddylab.experiments.intervals import wilson
from muddylab.plots.style import label, line, panels, ticks_at


def draw_games(table: pd.DataFrame) -> Figure:
    """How the games went by the number muddy, or else by their length, and how long they took."""
    figure, (rates, lengths) = panels(f"{len(table):,} games of one class", columns=2)
    by = "muddy_count" if "muddy_count" in table else "rounds"
    groups = table.groupby(by)
    for index, name in enumerate(name for name in ("solved", "textbook", "knew") if name in table):
        share = groups[name].mean().astype(float)
        band = None if name == "knew" or table.attrs.get("exact") else wilson(share, groups.size())
        line(rates, index, share.index, share, name, band)
    ticks_at(rates, table[by])
    x = "muddy children" if by == "muddy_count" else by
    label(rates, x, "share", "Outcomes (95% intervals)", percent=True)
    shares = table["rounds"].value_counts(normalize=True)
    lengths.bar(shares.index, shares, color="#777777")
    ticks_at(lengths, shares.index, may_be_logarithmic=False)
    label(lengths, "rounds", "share of games", "Length of a game", percent=True)
    return figure


def draw_rounds(table: pd.DataFrame) -> Figure:
    """The answers given in each round of the games that lasted that long."""
    figure, (axes,) = panels(f"Answers by round in {table['game'].nunique():,} games")
    for index, word in enumerate(WORDS):
        share = (table["answer"] == word).groupby(table["round"]).mean().astype(float)
        line(axes, index, share.index, share, word)
    ticks_at(axes, table["round"], may_be_logarithmic=False)
    label(axes, "round", "share of children in games still going", percent=True)
    return figure
