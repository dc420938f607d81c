"""The options that several commands share, each declared once. A command names those it takes."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option


def option(kind: Any, text: str, metavar: str | None = None, panel: str | None = None) -> Any:
    """An option that is handed on only when it is given, so that the default stays in one place.

    An `int` is read as a whole number and a `float` as a share from 0 to 1, as people type them.
    Only a `list` may be given more than once.
    """
    return Annotated[
        kind | None, Option(help=text, metavar=metavar, rich_help_panel=panel, show_default=False)
    ]


def flag(name: str, text: str) -> Any:
    """An option that takes no value."""
    return Annotated[bool | None, Option(name, help=text)]


_PUZZLE, _MINDS, _UNRELIABLE = "Puzzle", "Minds", "Unreliable children and channels"

SETTINGS = {
    "children": option(int, "How many children; 5 by default.", "N", _PUZZLE),
    "sight": option(
        str, "full, line, ring, star, blind, 'blind 3', or a JSON file.", "NAME|FILE", _PUZZLE
    ),
    "hearing": option(str, "Who hears whom, as for sight; full by default.", "NAME|FILE", _PUZZLE),
    "announce": option(
        list[str],
        "'at least K', 'at most K', 'exactly K', a formula, or none. Repeat it for several.",
        "TEXT",
        _PUZZLE,
    ),
    "turns": option(str, "Answer one at a time in this order, such as 1,2,3.", "ORDER", _PUZZLE),
    "puzzle": option(str, "A puzzle file, or the name of an example.", "FILE|NAME", _PUZZLE),
    "mind": option(str, "network (the default), rules, exact or compiled.", "NAME", _MINDS),
    "trained": option(Path, "A class saved by train.", "FILE", _MINDS),
    "rules": option(Path, "A rule file that the children learn or follow.", "FILE", _MINDS),
    "teacher": option(str, "tutor (the default), random, occam, play or practice.", "NAME", _MINDS),
    "lessons": option(int, "Train on this many random situations.", "N", _MINDS),
    "mapping": option(
        str, "paper, count, history or memory; chosen to fit by default.", "NAME", _MINDS
    ),
    "hidden": option(int, "Hidden units; by default 6, and more only if needed.", "N", _MINDS),
    "learner": option(
        str, "A scikit-learn regressor, such as Ridge or 'SVR(C=10)'.", "NAME", _MINDS
    ),
    "thresholds": option(
        str, "The highest no and the lowest yes, such as 0.25,0.75.", "NO,YES", _MINDS
    ),
    "temperament": option(
        list[str],
        "Such as 2=liar. Kinds: slips:P, liar, silent, hasty, under-trained:N.",
        "WHO=KIND",
        _UNRELIABLE,
    ),
    "slip": option(float, "Everyone else slips with this chance a round.", "P", _UNRELIABLE),
    "listener": option(
        str, "Child 1: trusting, bayes, average, wary, fuzzy or forgetful.", "NAME", _UNRELIABLE
    ),
    "loss": option(float, "The chance that a child misses a broadcast.", "P", _UNRELIABLE),
    "misread": option(float, "The chance that a child misreads a forehead.", "P", _UNRELIABLE),
}
PUZZLE = ("children", "sight", "hearing", "announce", "turns", "puzzle")
UNRELIABLE = ("temperament", "slip")
CHANNEL = ("loss", "misread")

Seed = Annotated[
    int | None, Option(help="Fixes all chance; drawn and printed if absent.", show_default=False)
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace results that are already there.")]
Muddy = Annotated[
    list[str] | None,
    Option(
        help="Who is muddy: 1,3 or 2-5, all or none. Dealt if absent.",
        metavar="WHO",
        show_default=False,
    ),
]
World = Annotated[
    str | None,
    Option(
        help="The true world of a puzzle file, such as 'x=4, y=13'. Dealt if absent.",
        show_default=False,
    ),
]
GameNumber = Annotated[
    int, Option(help="Which of the seed's games: the number in a batch's row.", metavar="N")
]

SHARED = SETTINGS | {
    "seed": Seed,
    "muddy": Muddy,
    "world": World,
    "game": GameNumber,
    "out": option(
        Path,
        "A folder for the tables and figures, or one .csv, .png, .pdf or .svg file.",
        "DIR|FILE",
    ),
    "format": option(str, "The figures' format: png (the default), pdf or svg.", "KIND"),
    "force": Force,
    "resume": flag("--resume", "Go on from work done by your own code, which has not changed."),
    "workers": option(int, "Local workers; one a core by default."),
    "scheduler": option(str, "Run on this Dask cluster.", "ADDRESS"),
}
RESULTS = ("out", "format", "force", "resume", "seed")
WORKERS = ("workers", "scheduler")
