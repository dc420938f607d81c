"""The commands for one class: play, train and explain."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from muddylab.cli.options import PUZZLE, SETTINGS, UNRELIABLE, Force, GameNumber, Muddy, Seed
from muddylab.cli.shell import Outcome, command, progress_bar
from muddylab.cli.tables import MOST_ROWS, percent, table

commands = typer.Typer()


@command(commands, SETTINGS)
def play(muddy: Muddy = None, game: GameNumber = 1, seed: Seed = None, **settings: Any) -> Outcome:
    """Play one game, and judge it against exact logic."""
    with progress_bar("Getting the class ready") as progress:
        from muddylab import api
        from muddylab.cli.game_table import show_game

        played = api.play(
            muddy=",".join(muddy) if muddy else None,
            game=game,
            seed=seed,
            progress=progress,
            **settings,
        )
    return Outcome(played.summary, lambda: show_game(played))


@command(commands, (*PUZZLE, "teacher", "lessons", "mapping", "hidden", "rules", *UNRELIABLE))
def train(
    out: Annotated[Path | None, typer.Option(help="Save the class here.", metavar="FILE")] = None,
    force: Force = False,
    seed: Seed = None,
    **settings: Any,
) -> Outcome:
    """Train a network for each child, verify it, and save the class."""
    with progress_bar("Training") as progress:
        from muddylab import api

        trained = api.train(out=out, force=force, seed=seed, progress=progress, **settings)
    error, by_answer = trained.errors
    each = ", ".join(f"{word} {percent(share)}" for word, share in by_answer.items())
    return Outcome(
        lambda: (
            trained.summary() | {"seed": trained.seed, "error": error, "error_by_answer": by_answer}
        ),
        lambda: [
            f"{trained.puzzle}. Seed {trained.seed}.",
            trained.describe(),
            *["Its temperaments are saved with it, and act in play."] * bool(trained.temperaments),
            f"Error {percent(error)} (by correct answer: {each}).",
            f"Saved to {out}." if out else "Not saved: add --out FILE to keep this class.",
        ],
    )


@command(commands)
def explain(
    trained: Annotated[Path, typer.Option(help="A class saved by train.", metavar="FILE")],
    child: Annotated[int, typer.Option(help="Which child.", metavar="N")] = 1,
    seed: Seed = None,
) -> Outcome:
    """Read a trained child's network back as a few rules. Nothing in this is random."""
    from muddylab import api

    found = api.explain(trained, child)

    def shown() -> Iterator[Any]:
        yield f"Child {child}, on all its {found.situations:,} situations, answers by the first of:"
        yield from (f"  {rule}" for rule in found.rules[:MOST_ROWS])
        if len(found.rules) > MOST_ROWS:
            yield f"  and {len(found.rules) - MOST_ROWS:,} more rules, which --json lists"
        if not found.wrong:
            yield "That is the correct answer in every one."
            return
        yield f"It departs from logic in {found.wrong:,} of them, simplest first:"
        rows = [
            [
                ", ".join(
                    n if v == 1 and " " in n else f"{n} {v:g}"
                    for n, v in one["inputs"].items()
                    if v
                ),
                one["said"],
                one["required"],
            ]
            for one in found.departures[:15]
        ]
        yield table(["inputs that are not 0", "says", "should say"], rows)

    return Outcome(lambda: asdict(found), shown)
