"""What every command has in common: shared options, JSON, progress and errors."""

import copy
import inspect
import io
import json
import logging
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import Parameter
from typing import Annotated, Any, get_args

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from typer.core import TyperCommand

from learners.progress import Progress
from logic.errors import BadInput, Failed, fraction, read_whole
from muddylab.cli.options import SHARED, Json

_SECONDS_BETWEEN_LINES = 20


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
    group: typer.Typer, shared: Iterable[str] = (), name: str | None = None, **own: Any
) -> Callable[[Callable[..., Outcome]], None]:
    """Register a function as a command that takes `--json`.

    Its options are its parameters, those declared in `own` (see `options.option`), and the
    `shared` ones that it names. The last two kinds arrive as keywords, and only if they were given.
    """

    def register(function: Callable[..., Outcome]) -> None:
        named = {
            key: parameter
            for key, parameter in inspect.signature(function).parameters.items()
            if parameter.kind is not Parameter.VAR_KEYWORD
        }
        kinds = own | {key: SHARED[key] for key in shared if key not in own}
        added = {key: _keyword(key, kind) for key, kind in kinds.items() if key not in named}
        parameters = named | added | {"json": _keyword("json", Json, False)}

        def run(**typed: Any) -> None:
            def work() -> Outcome:
                given = [key for key in added if typed[key] not in (None, [])]
                return function(**{k: _read(parameters[k], typed[k]) for k in (*named, *given)})

            _finish(work, typed["json"])

        shown = [_numbers_as_text(parameter) for parameter in parameters.values()]
        vars(run)["__signature__"] = inspect.Signature(shown)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
        group.command(name or function.__name__, cls=_CheckedCommand, help=function.__doc__)(run)

    return register


def _keyword(name: str, kind: Any, default: Any = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _number_kind(parameter: Parameter) -> type | None:
    """int or float, if the option is a number."""
    kind = next(iter(get_args(parameter.annotation)), None)
    return next((number for number in (int, float) if kind in (number, number | None)), None)


def _numbers_as_text(parameter: Parameter) -> Parameter:
    """Typer cannot read 1e5 or 5%, so it takes a number as text, and `_read` converts it."""
    if (kind := _number_kind(parameter)) is None:
        return parameter
    details = copy.copy(get_args(parameter.annotation)[1])
    details.metavar = details.metavar or ("N" if kind is int else "P")
    return parameter.replace(annotation=Annotated[str | None, details])


def _read(parameter: Parameter, typed: Any) -> Any:
    """An option's value as the Python functions take it."""
    if typed is None:
        return None
    if kind := _number_kind(parameter):
        reader = read_whole if kind is int else fraction
        return reader(parameter.name.replace("_", "-"), typed)
    if parameter.name == "muddy":
        return ",".join(typed)
    if parameter.name == "announce" and len(typed) == 1:
        return typed[0]
    return typed


class _CheckedCommand(TyperCommand):
    """Refuses an option that is given twice, where the parser would keep only the last.

    It also says which option a stray puzzle file needs.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, stray, given = self.make_parser(ctx).parse_args(list(args))
        takes_puzzle = any("--puzzle" in parameter.opts for parameter in self.params)
        if takes_puzzle and stray and stray[0].lower().endswith(".puzzle"):
            raise _stop(f"Error: give a puzzle file as --puzzle {stray[0]}.", 2)
        for option, times in Counter(given).items():
            harmless = getattr(option, "is_flag", False) and not option.secondary_opts
            if times > 1 and not option.multiple and not harmless:
                raise _stop(f"Error: {option.opts[0]} is given {times} times. Give it once.", 2)
        return super().parse_args(ctx, args)


def _finish(work: Callable[[], Outcome], as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's letters.
    try:
        with _notices(), _tidy_termination():
            outcome = work()
    except BadInput as error:
        raise _stop(f"Error: {error}", 2) from None
    except _Terminated:
        raise _stop("Terminated.", 143) from None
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


class _Terminated(KeyboardInterrupt):
    """The process was asked to end."""


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C is treated, so that drafts are removed and workers are stopped."""

    def terminate(*_: object) -> None:
        raise _Terminated

    before = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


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
    """A bar on stderr that leaves no trace. Outside a terminal, a long job prints a few lines."""
    errors = console(stderr=True)
    if not errors.is_terminal:
        yield _progress_lines(doing)
        return
    columns = doing, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    with Bar(*columns, console=errors, transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_lines(doing: str) -> Progress:
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(f"{doing}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    return report
