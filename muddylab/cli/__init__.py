"""The `muddylab` command. Commands import what they need as they run, to keep `--help` quick."""

import gc
import sys

import typer

from muddylab.cli import classes, experiments, questions, rules, serve, studies

app = typer.Typer(
    help="A lab for agents that learn to reason about knowledge. With no command, plays one game.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in classes, questions, serve, experiments, studies:
    app.add_typer(module.commands)
app.add_typer(rules.commands, name="rules")


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["play", *arguments]
    app(arguments, prog_name="muddylab")


def run() -> None:
    """`main`, in a process that ends with it."""
    # The libraries make a million lasting objects as they load. Searching those for garbage, then
    # and again at exit, would take a third of a short command's time.
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()
