"""Finding a puzzle file, by its path or by the name of an example."""

import os
import re
from difflib import get_close_matches
from pathlib import Path

from environment.files import read_text
from logic.errors import BadInput
from logic.file_puzzle import FilePuzzle

MAX_MEGABYTES = 1
_NAME = re.compile(r"[\w\s'-]{1,60}(\.puzzle)?")

FOLDER = Path(__file__).with_name("puzzles")
EXAMPLES = dict(sorted((path.stem, path) for path in FOLDER.glob("*.puzzle")))
"""The puzzles that come with the package, by name."""


def load_puzzle(given: str | Path | FilePuzzle) -> FilePuzzle:
    """The puzzle in a file, in one of the `EXAMPLES`, or in some text of several lines.

    A file's `.puzzle` may be left out. A file comes before an example of the same name.

    >>> load_puzzle("Cheryl's birthday").names
    ('Albert', 'Bernard')
    """
    if isinstance(given, FilePuzzle):
        return given
    if isinstance(given, str) and "\n" in given.strip():
        return FilePuzzle(given)
    if isinstance(given, str) and _NAME.fullmatch(given):
        path = file_named(given, Path())
        if path is None:
            return load_example(given)
        given = path
    return FilePuzzle(read_text(given, "puzzle file", MAX_MEGABYTES), str(given))


def file_named(name: str, folder: Path) -> Path | None:
    """The file in a folder that has this name, with `.puzzle` after it or without."""
    paths = folder / name, folder / f"{name}.puzzle"
    # Unlike `Path.is_file`, this does not raise for a name that is too long for a file.
    return next(filter(os.path.isfile, paths), None)


def load_example(name: str) -> FilePuzzle:
    """One of the `EXAMPLES`, however its name is spaced or capitalised. Opens no other file."""
    key = re.sub(r"[\s_-]+", "-", name.strip().lower().removesuffix(".puzzle").replace("'", ""))
    if key not in EXAMPLES:
        near = [one for one in EXAMPLES if key in one] or get_close_matches(key, EXAMPLES, 1)
        hint = f"Did you mean {near[0]!r}? " if near else ""
        raise BadInput(
            f"There is no file or example {name!r}. {hint}The examples are {', '.join(EXAMPLES)}."
        )
    return FilePuzzle(read_text(EXAMPLES[key], "puzzle file", MAX_MEGABYTES), key)


def example_titles() -> dict[str, str]:
    """The title of each example, by name, without running any of them."""
    texts = {name: read_text(path, "puzzle file", MAX_MEGABYTES) for name, path in EXAMPLES.items()}
    return {name: text.splitlines()[0].lstrip("# ") for name, text in texts.items()}
