"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option


def _setting(panel: str, kind: Any, text: str, metavar: str | None = None) -> Any:
    return Annotated[
        kind | None, Option(help=text, metavar=metavar, rich_help_panel=panel, show_default=False)
    ]


SETTINGS = {
    "children": _setting("Puzzle", int, "How many children; 5 by default.", "N"),
    "sight": _setting(
        "Puzzle", str, "full, line, ring, star, blind, 'blind 3', or a JSON file.", "NAME|FILE"
    ),
    "announce": _setting("Puzzle", str, "'at least K', 'at most K' or 'exactly K'."),
    "turns": _setting("Puzzle", str, "Answer one at a time in this order, such as 1,2,3.", "ORDER"),
    "mind": _setting("Minds", str, "network (the default), rules, exact or compiled.", "NAME"),
    "trained": _setting("Minds", Path, "A class saved by train.", "FILE"),
    "rules": _setting("Minds", Path, "A rule file that the children learn or follow.", "FILE"),
    "teacher": _setting("Minds", str, "tutor (the default), random or play.", "NAME"),
    "lessons": _setting("Minds", int, "Train on this many random situations.", "N"),
    "mapping": _setting("Minds", str, "paper, count or history; chosen to fit by default.", "NAME"),
    "hidden": _setting("Minds", int, "Hidden units; by default 6, and more only if needed.", "N"),
    "temperament": _setting(
        "Unreliable children",
        list[str],
        "Such as 2=liar. Kinds: slips:P, liar, silent, hasty, under-trained:N.",
        "WHO=KIND",
    ),
    "slip": _setting(
        "Unreliable children", float, "Everyone else slips with this chance a round.", "P"
    ),
    "listener": _setting(
        "Unreliable children", str, "Child 1: trusting, bayes, wary, fuzzy or forgetful.", "NAME"
    ),
}
PUZZLE = ("children", "sight", "announce", "turns")
UNRELIABLE = ("temperament", "slip")

Seed = Annotated[
    int | None,
    Option(help="Fixes all chance; drawn and printed if absent.", metavar="N", show_default=False),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace results that are already there.")]
Folder = Annotated[
    Path | None,
    Option(help="A folder for the tables and figures.", metavar="DIR", show_default=False),
]
Muddy = Annotated[
    list[str] | None,
    Option(
        help="Who is muddy: 1,3 or 2-5, all or none. Dealt if absent.",
        metavar="WHO",
        show_default=False,
    ),
]
GameNumber = Annotated[
    int, Option(help="Which of the seed's games: the number in a batch's row.", metavar="N")
]
WorkerCount = Annotated[
    int | None,
    Option(help="Local workers; one a core by default.", metavar="N", show_default=False),
]
Scheduler = Annotated[
    str | None, Option(help="Run on this Dask cluster.", metavar="ADDRESS", show_default=False)
]
