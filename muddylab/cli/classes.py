"""The commands for one class: play and train."""

from pathlib import Path
from typing import Annotated, Any

import typer

from muddylab.cli.options import PUZZLE, SETTINGS, UNRELIABLE, Force, GameNumber, Muddy, Seed
from muddylab.cli.shell import Outcome, command, progress_bar

commands = typer.Typer()


@command(commands, SETTINGS)
def play(muddy: Muddy = None, game: GameNumber = 1, seed: Seed = None, **settings: Any) -> Outcome:
    """Play one game, and judge it against exact logic."""
    with progress_bar("Getting the class ready") as progress:
        from muddylab import api
        from muddylab.cli.game_table import show_game

        played = api.play(muddy=muddy, game=game, seed=seed, progress=progress, **settings)
    return Outcome(played.summary, lambda: show_game(played))


@command(commands, (*PUZZLE, "teacher", "lessons", "mapping", "hidden", *UNRELIABLE))
def train(
    out: Annotated[Path | None, typer.Option(help="Save the class here.", metavar="FILE")] = None,
    force: Force = False,
    seed: Seed = None,
    **settings: Any,
) -> Outcome:
    """Train a network for each child, verify it, and save the class."""
    with progress_bar("Training") as progress:
        from muddylab import api
        from muddylab.cli.tables import percent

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
            f"Error {percent(error)} (by correct answer: {each}).",
            f"Saved to {out}." if out else "Not saved: add --out FILE to keep this class.",
        ],
    )
