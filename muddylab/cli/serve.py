"""The command that serves the page."""

import sys
from contextlib import suppress
from json import dumps
from typing import Annotated, Any

import typer

from muddylab.cli.options import SETTINGS, GameNumber, Json, Seed, World
from muddylab.cli.shell import Outcome, command

commands = typer.Typer()


@command(commands, ("muddy", *SETTINGS))
def serve(
    world: World = None,
    game: GameNumber = 1,
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, typer.Option(help="Whoever can reach this can use the page.")
    ] = "127.0.0.1",
    browser: Annotated[
        bool, typer.Option("--open/--no-open", help="From a terminal, open a browser.")
    ] = True,
    seed: Seed = None,
    json: Json = False,
    **settings: Any,
) -> Outcome:
    """Watch a game in the browser, and look inside each child. It takes play's options."""
    from muddylab.web.server import serve

    def ready(url: str, seed: int) -> None:
        said = f"The classroom is at {url} (seed {seed}). Ctrl-C stops it."
        print(dumps({"url": url, "seed": seed}) if json else said, flush=True)

    where: dict[str, Any] = {"host": host, "port": port, "browser": browser and sys.stdout.isatty()}
    with suppress(KeyboardInterrupt):
        serve(
            world=world,
            game=game,
            seed=seed,
            ready=ready,
            **where,
            **settings,
        )
    raise typer.Exit
