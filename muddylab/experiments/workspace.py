"""The folder in which an experiment keeps its finished work until it publishes its results."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from environment.files import make_folder, reserve
from logic.chance import settle_seed
from logic.errors import BadInput, Failed
from muddylab.experiments.output import Output, result_paths, table_names
from muddylab.experiments.parts import Parts
from muddylab.experiments.record import (
    Record,
    maker,
    this_machine,
)
from muddylab.experiments.results import load_results, result_files, write_file
from muddylab.experiments.resuming import Request, clear, holds_parts, take_over

if TYPE_CHECKING:
    import pandas as pd

_REOPENED = ("sweep", "scale", "trust")
"""These keep their parts beside their results. The others clear up once they have finished."""


@dataclass
class Workspace:
    """One attempt at a request. With no `folder`, nothing is kept.

    `stored` is the table of a finished experiment whose parts cannot be used, as in a copied
    folder or one that another version wrote. No work is needed then.
    """

    request: Request
    output: Output
    seed: int
    folder: Path | None = None
    record: Record = field(default_factory=dict)
    parts: Parts = field(default_factory=Parts)
    stored: "pd.DataFrame | None" = None

    def note_worker(self, machine: dict[str, Any]) -> None:
        """Record a machine that takes part, unless it runs another muddylab than this one."""
        if maker(machine) != maker(this_machine()):
            raise Failed(
                f"A worker runs {maker(machine)}, but this is {maker(this_machine())}. "
                "Install the same one everywhere, and start Python and the workers again."
            )
        if self.folder is not None and machine not in self.record["workers"]:
            self.record["workers"].append(machine)
            write_file(self.folder / "run.json", self.record)

    def publish(self, table: "pd.DataFrame", plan: str | None = None) -> None:
        """Write a study's table and figures, and the text of its `plan`, where they were asked."""
        output, kind = self.output, self.request.kind
        if output.path is None:
            return
        files = result_files(table, kind, output)
        if plan is not None and not output.single:
            files[output.path / "plan.toml"] = lambda: plan
        self.claim_results()
        outdated = self._outdated(output.path, table)
        for path, make in files.items():
            if path in outdated or not path.exists():
                write_file(path, make())
        for path in outdated - files.keys():
            if path.name != "plan.toml":
                path.unlink(missing_ok=True)
        if self.stored is None:
            failed = "failure" in table and table["failure"].notna().any()
            self.record |= {"attrs": table.attrs, "finished": not failed}
            if not output.single:
                write_file(output.path / "run.json", self.record)

    def _outdated(self, out: Path, table: "pd.DataFrame") -> set[Path]:
        """The files that must not stay as they are. A user may have annotated finished tables."""
        if self.output.single:
            return {out}
        everything = {*result_paths(out, self.request.kind), out / "plan.toml"}
        if self.stored is not None:
            return set()
        if not self.record.get("finished"):
            return everything
        if self.record.get("attrs", {}).get("title") != table.attrs.get("title"):
            return {path for path in everything if path.suffix != ".csv"}
        return set()

    def claim_results(self) -> None:
        """Call this before writing results, so that they do not block a run that is cut short."""
        if self.folder is not None and self.folder != self.output.path:
            _reserve_results(self.request.kind, self.output, self.folder)
            (self.folder / "joining").touch()


@contextmanager
def workspace(request: Request, output: Output) -> Iterator[Workspace]:
    """Take the output's folder for this request alone. With no seed, keep the folder's own."""
    seed = settle_seed(request.seed)
    if output.path is None:
        if output.resume:
            raise BadInput("resume needs out, which is where finished work is kept.")
        yield Workspace(request, output, seed)
        return
    folder = output.path
    if output.single or request.kind not in _REOPENED:
        main = folder if output.single else folder / table_names(request.kind)[0]
        folder = Path(f"{main}.unfinished")
        _reserve_results(request.kind, output, folder)
    with _locked(folder, temporary=folder != output.path):
        record, stored = take_over(folder, request, output, seed)
        parts = Parts(folder / ".parts", str(record.get("attempt")))
        space = Workspace(request, output, record["seed"], folder, record, parts)
        if stored:
            space.stored = load_results(folder)
        else:
            space.note_worker(this_machine())
        try:
            yield space
        finally:
            if folder != output.path:
                _clear_up(space, folder)


def _clear_up(space: Workspace, folder: Path) -> None:
    """Empty an `.unfinished` folder, unless it holds work that may still be wanted."""
    if space.record.get("finished"):
        (folder / "joining").unlink(missing_ok=True)
        space.parts.remove()
    if not holds_parts(folder):
        clear(folder)
        (folder / "run.json").unlink()


def _reserve_results(kind: str, output: Output, unfinished: Path) -> None:
    assert output.path is not None
    make_folder(unfinished.parent)
    paths = [output.path]
    if not output.single:
        paths = [*result_paths(output.path, kind), output.path / "run.json"]
    for path in paths:
        reserve(path, output.force or (unfinished / "joining").exists())


@contextmanager
def _locked(folder: Path, temporary: bool) -> Iterator[None]:
    """Hold the folder against other processes. A `temporary` one goes if it is left empty."""
    make_folder(folder)
    if not (folder / "run.json").exists() and any(folder.glob("[!.]*")):
        raise BadInput(f"{folder} holds other files. Choose a new or empty folder.")
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"Another process is working in {folder}.") from None
    try:
        yield
    finally:
        lock.release()
        if temporary and not (folder / "run.json").exists():
            with suppress(OSError):
                (folder / ".lock").unlink(missing_ok=True)
                folder.rmdir()
