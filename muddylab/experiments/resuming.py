"""Deciding what a request may do with the work that it finds in a folder."""

import logging
import secrets
import shutil
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from logic.errors import BadInput
from muddylab.experiments.output import Output, result_paths, table_names
from muddylab.experiments.record import Record, differences, kind_of, maker, provenance, read_record
from muddylab.experiments.results import write_file

_VARIES_BY_VERSION = ("registered", "defaults", "title", "part")
"""Keys of a request that another version writes otherwise, or that only an earlier one wrote."""

_log = logging.getLogger("muddylab")


class Request(NamedTuple):
    """An experiment of some `kind`. Two requests with the same `details` give the same results,
    unless `own_code` names settings through which a user's code takes part."""

    kind: str
    details: dict[str, Any]
    seed: int | None
    own_code: Set[str] = frozenset()


def take_over(folder: Path, request: Request, output: Output, seed: int) -> tuple[Record, bool]:
    """The record to work under, and whether the folder's results are only to be read."""
    new = provenance(request.kind, seed, request.details) | {"attempt": secrets.token_hex(4)}
    new["own_code"] = sorted(request.own_code)
    found = _record_of_work(folder, may_be_damaged=output.force and folder != output.path)
    if found is None:
        return _begin(folder, new, None), False

    reported = (folder / table_names(kind_of(found))[0]).exists()
    usable = _same_muddylab(found, new, output.resume) and (folder / ".parts").is_dir()
    obstacle = _obstacle(folder, found, new, request.seed is not None, output.resume)
    goes_on = usable and not found.get("finished") and obstacle is None
    if output.force and not goes_on:
        return _begin(folder, new, found), False
    if obstacle is not None:
        raise BadInput(obstacle)
    if usable:
        _remove_drafts(folder)
        return {"workers": []} | found, False
    if reported:
        _log.warning(
            f"Reading the results that {maker(found)} left in {folder}. --force makes them again."
        )
        return found, True
    _log.warning(
        f"{maker(found)} began this experiment. Its parts stay in {folder}, unused, "
        "and the work starts again with the same seed."
    )
    return _saved(folder, new | {"seed": found["seed"], "earlier": found}), False


def _record_of_work(folder: Path, may_be_damaged: bool) -> Record | None:
    """The folder's record, unless its run finished nothing and so left nothing to protect."""
    if not (folder / "run.json").exists():
        return None
    try:
        found = read_record(folder / "run.json")
    except BadInput:
        if may_be_damaged:
            return None
        raise
    results = any(path.name != "run.json" for path in folder.glob("[!.]*"))
    return found if results or holds_parts(folder) else None


def _same_muddylab(found: Record, new: Record, resume: bool) -> bool:
    """An edited copy of one version counts as the user's own code, so `resume` vouches for it."""
    if "attempt" not in found or found["versions"]["muddylab"] != new["versions"]["muddylab"]:
        return False
    return resume or found.get("source") == new["source"]


def _obstacle(folder: Path, found: Record, new: Record, seeded: bool, resume: bool) -> str | None:
    """Why the work in the folder does not answer the new request, if it does not."""
    ignored: tuple[str, ...] = ()
    if maker(found) != maker(new):
        ignored = _VARIES_BY_VERSION
        if not (folder / table_names(kind_of(found))[0]).exists():
            ignored += ("trained",)  # Its digest varies too, and only the seed will be reused.
    differs = differences(found["request"], new["request"], ignored)
    if seeded and found["seed"] != new["seed"]:
        differs.append("seed")
    same_kind = kind_of(found) == kind_of(new)
    if differs and same_kind and not _same_muddylab(found, new, resume=True):
        # Versions record a saved class or an object differently, so it may well be the same one.
        return (
            f"{folder} holds the work of {maker(found)}, whose record differs from this request "
            f"in {', '.join(differs)}. load_results opens any results there. "
            "Choose another place, or replace them with --force."
        )
    if differs or not same_kind:
        cause = f"it differs in {', '.join(differs)}" if same_kind else kind_of(found)
        return (
            f"{folder} belongs to a different experiment ({cause}). "
            "Choose another place, or replace that one with --force."
        )
    own_code = new["own_code"] or found.get("own_code")
    if own_code and not resume:
        return (
            f"{folder} holds work done by your own code ({', '.join(own_code)}), which may have "
            "changed since. If it has not, go on with resume=True (--resume). "
            "Otherwise start again with force=True (--force)."
        )
    return None


def _begin(folder: Path, record: Record, replaced: Record | None) -> Record:
    """Start from nothing. The record comes last, so that it never vouches for older files."""
    clear(folder)
    for path in result_paths(folder, kind_of(replaced)) if replaced else ():
        path.unlink(missing_ok=True)
    return _saved(folder, record)


def _saved(folder: Path, record: Record) -> Record:
    _remove_drafts(folder)
    write_file(folder / "run.json", record)
    (folder / ".parts").mkdir(exist_ok=True)
    return record


def _remove_drafts(folder: Path) -> None:
    for draft in [*folder.glob(".*.draft"), *folder.glob(".parts/.*.draft")]:
        draft.unlink()


def holds_parts(folder: Path) -> bool:
    return any(folder.glob(".parts/[!.]*"))


def clear(folder: Path) -> None:
    """Remove every part, of any attempt."""
    (folder / "joining").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(folder / ".parts")
