"""Reading the small text files that users write, and writing theirs safely."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from logic.errors import BadInput


def read_text(path: str | Path, kind: str, megabytes: int) -> str:
    """A UTF-8 file's text, refused if it is missing or past the size limit for its kind."""
    if not isinstance(path, str | Path):
        raise BadInput(f"Expected the name of a {kind}, not {path!r}.")
    try:
        if Path(path).stat().st_size > megabytes * 2**20:
            raise BadInput(f"{path} is too large: a {kind} holds at most {megabytes} MB.")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not a {kind}: it is not UTF-8 text.") from None


def reserve(path: str | Path, force: bool) -> Path:
    """A path to write to, checked before any work is done. Its folder is made if need be."""
    path = Path(path)
    make_folder(path.parent)
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder; name a file.")
        if path.exists() and not force:
            raise BadInput(
                f"{path} already exists. Choose another name, or replace it with --force."
            )
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    return path


def make_folder(path: Path) -> None:
    """Make a folder if need be, and refuse one in which no file can be written."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot make the folder {path}: {error.strerror}.") from None
    try:
        trial = _draft_in(path)
        trial.touch()
        trial.unlink()
    except OSError as error:
        raise BadInput(f"Cannot write in the folder {path}: {error.strerror}.") from None


def _draft_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.draft"


@contextmanager
def replacing(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """A draft to write, which becomes `path` in one step once it is whole and on disk."""
    draft = _draft_in(drafts or path.parent)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
