"""A folder that keeps finished work, so that an interrupted experiment can go on."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from environment.files import make_folder, read_text
from logic.chance import settle_seed
from logic.errors import BadInput
from muddylab.experiments.results import FORMAT_VERSION, provenance, write_files


@dataclass(frozen=True)
class Workspace:
    """`folder` holds the results and `run.json`; `parts` holds each finished piece of work."""

    folder: Path
    parts: Path
    seed: int
    record: dict[str, Any]


@contextmanager
def workspace(
    folder: str | Path | None, kind: str, request: dict[str, Any], seed: int | None
) -> Iterator[Workspace]:
    """Take a folder for this request alone, or a temporary one. With no seed, keep its own."""
    with tempfile.TemporaryDirectory(prefix="muddylab-") as scratch:
        path = Path(scratch if folder is None else folder)
        make_folder(path)
        manifest, parts = path / "run.json", path / ".parts"
        if not manifest.exists() and any(not p.name.startswith(".") for p in path.iterdir()):
            raise BadInput(f"{path} holds other files. Choose a new or empty folder.")
        lock = FileLock(path / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise BadInput(f"Another process is working in {path}.") from None
        try:
            record = provenance(kind, settle_seed(seed), request)
            found = _read_record(manifest) if manifest.exists() else None
            # A run that finished nothing, perhaps for a bad setting, leaves nothing to protect.
            if found and _holds_work(path):
                record = _resumed(path, found, record, seed is not None)
            else:
                shutil.rmtree(parts, ignore_errors=True)
            write_files(path, {manifest.name: record})
            parts.mkdir(exist_ok=True)
            for draft in [*path.glob(".*.draft"), *parts.glob(".*.draft")]:
                draft.unlink()
            yield Workspace(path, parts, record["seed"], record)
        finally:
            lock.release()


def _holds_work(folder: Path) -> bool:
    results = (path for path in folder.glob("[!.]*") if path.name != "run.json")
    return any(results) or any(folder.glob(".parts/[!.]*"))


def _read_record(manifest: Path) -> dict[str, Any]:
    text = read_text(manifest, "run record", megabytes=64)
    try:
        found: dict[str, Any] = json.loads(text)
        _, version, _, _ = (found[key] for key in ("format", "version", "seed", "request"))
    except (ValueError, KeyError, TypeError):
        raise BadInput(f"{manifest} is not muddylab's record of a run.") from None
    if version != FORMAT_VERSION:
        raise BadInput(f"{manifest} has format version {version}. Upgrade muddylab.")
    return found


def _resumed(
    folder: Path, found: dict[str, Any], wanted: dict[str, Any], seeded: bool
) -> dict[str, Any]:
    kind, seed, request = found["format"], found["seed"], found["request"]
    asked = wanted["request"]
    differs = sorted(name for name in {*request, *asked} if request.get(name) != asked.get(name))
    differs += ["seed"] * (seeded and seed != wanted["seed"])
    if kind != wanted["format"] or differs:
        cause = f"it differs in {', '.join(differs)}" if kind == wanted["format"] else kind
        raise BadInput(
            f"{folder} belongs to a different experiment ({cause}). "
            "Choose another place, or delete that one."
        )
    if wanted["versions"] not in (found.get("versions"), *found.get("resumed_with", [])):
        found.setdefault("resumed_with", []).append(wanted["versions"])
    return found
