"""What every command has in common: shared options, JSON, progress and errors."""

import inspect
import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from learners.progress import Progress
from logic.errors import BadInput, Failed
from muddylab.cli.options import SETTINGS, Json


@dataclass
class Outcome:
    """A command's result, as JSON and for people. A `failure` makes the exit status 1."""

    data: Callable[[], dict[str, Any]]
    shown: Callable[[], Iterable[Any]] = field(repr=False)
    failure: str = ""


class Verbatim(str):
    """Text to be pasted or piped, whose lines must not be broken."""


def console(stderr: bool = False) -> Console:
    # With markup off, users' text is printed as it is.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def command(
    group: typer.Typer, settings: Iterable[str] = (), name: str | None = None
) -> Callable[[Callable[..., Outcome]], None]:
    """Register a command that takes `--json`, and the named shared settings as `**settings`."""

    def register(function: Callable[..., Outcome]) -> None:
        def option(name: str, kind: Any, default: Any = None) -> inspect.Parameter:
            return inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind
            )

        own = dict(inspect.signature(function).parameters)
        own.pop("settings", None)
        added = {key: option(key, SETTINGS[key]) for key in settings}
        parameters = list((own | added | {"json": option("json", Json, False)}).values())

        def run(**options: Any) -> None:
            given = {key: options[key] for key in added if options[key] not in (None, [])}
            _finish(
                lambda: function(**{key: options[key] for key in own}, **given), options["json"]
            )

        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        group.command(name or function.__name__, help=function.__doc__)(run)

    return register


def _finish(work: Callable[[], Outcome], as_json: bool) -> None:
    try:
        with _notices():
            outcome = work()
    except BadInput as error:
        raise _stop(f"Error: {error}", 2) from None
    except KeyboardInterrupt:
        raise _stop("Interrupted.", 130) from None
    except (OSError, Failed) as error:
        raise _stop(f"Failed: {error}", 1) from None
    if as_json:
        print(json.dumps(outcome.data()))
    else:
        out = console()
        for part in outcome.shown():
            out.print(part, soft_wrap=isinstance(part, Verbatim))
    if outcome.failure:
        raise _stop(f"Failed: {outcome.failure}", 1)


def _stop(message: str, status: int) -> typer.Exit:
    print(message, file=sys.stderr)
    return typer.Exit(status)


class _Notice(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


@contextmanager
def _notices() -> Iterator[None]:
    log, handler = logging.getLogger("muddylab"), _Notice()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """A bar on stderr, which leaves no trace, and does not show at all outside a terminal."""
    errors = console(stderr=True)
    columns = doing, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Bar(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
