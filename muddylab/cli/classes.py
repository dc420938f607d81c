"""The commands for one class: play, train and explain."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from muddylab.cli.options import PUZZLE, SETTINGS, UNRELIABLE, Seed, option
from muddylab.cli.shell import Outcome, command, progress_bar
from muddylab.cli.tables import MOST_ROWS, percent, table

if TYPE_CHECKING:
    from learners.explanation import Explanation

commands = typer.Typer()

_TRAINING = ("teacher", "lessons", "mapping", "hidden", "learner", "thresholds", "rules")
_MOST_DEPARTURES = 15


@command(commands, ("muddy", "world", "game", "seed", *SETTINGS))
def play(**options: Any) -> Outcome:
    """Play one game, and judge it against exact logic."""
    with progress_bar("Getting the class ready") as progress:
        from muddylab import api
        from muddylab.cli.game_table import show_game

        played = api.play(progress=progress, **options)
    return Outcome(played.summary, lambda: show_game(played))


@command(
    commands,
    ("force", "seed", *PUZZLE, *_TRAINING, *UNRELIABLE),
    out=option(Path, "Save the class here.", "FILE"),
)
def train(**options: Any) -> Outcome:
    """Train a network for each child, verify it, and save the class."""
    with progress_bar("Training") as progress:
        from muddylab import api

        trained = api.train(progress=progress, **options)
        reach = api.prove(trained)
    error, by_answer = trained.errors

    def shown() -> Iterator[str]:
        yield f"{trained.puzzle}. Seed {trained.seed}."
        yield trained.describe()
        yield str(reach)
        if trained.temperaments:
            yield "Its temperaments are saved with it, and act in play."
        each = ", ".join(f"{word} {percent(share)}" for word, share in by_answer.items())
        yield f"Error {percent(error)} (by correct answer: {each})."
        if "out" in options:
            yield f"Saved to {options['out']}."
        else:
            yield "Not saved: add --out FILE to keep this class."

    scores = {"seed": trained.seed, "error": error, "error_by_answer": by_answer}
    return Outcome(lambda: trained.summary() | reach.summary() | scores, shown)


@command(commands)
def explain(
    trained: Annotated[Path, typer.Option(help="A class saved by train.", metavar="FILE")],
    child: Annotated[int, typer.Option(help="Which child.", metavar="N")] = 1,
    seed: Seed = None,
) -> Outcome:
    """Read a trained child's network back as a few rules. Nothing in this is random."""
    from muddylab import api

    found = api.explain(trained, child)
    return Outcome(lambda: asdict(found), lambda: _explained(found))


def _explained(found: "Explanation") -> Iterator[Any]:
    situations = f"all its {found.situations:,} situations"
    yield f"Child {found.child}, on {situations}, answers by the first of:"
    yield from (f"  {rule}" for rule in found.rules[:MOST_ROWS])
    if len(found.rules) > MOST_ROWS:
        yield f"  and {len(found.rules) - MOST_ROWS:,} more rules, which --json lists"
    if found.wrong:
        yield from _departures(found)
    else:
        yield "That is the correct answer in every one."
    if found.units:
        yield "Its hidden units, apart from any that are unused:"
        yield from (f"  {unit}" for unit in found.units)


def _departures(found: "Explanation") -> Iterator[Any]:
    yield f"It departs from logic in {found.wrong:,} of them, simplest first:"
    rows = [
        [_inputs_in_words(one["inputs"]), one["said"], one["required"]]
        for one in found.departures[:_MOST_DEPARTURES]
    ]
    yield table(["inputs that are not 0", "says", "should say"], rows)


def _inputs_in_words(inputs: dict[str, float]) -> str:
    words = []
    for name, value in inputs.items():
        if value == 1 and " " in name:  # A phrase such as "2 muddy" speaks for itself.
            words.append(name)
        elif value:
            words.append(f"{name} {value:g}")
    return ", ".join(words)
