"""What muddy children are told before the game, as people type it."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from logic.errors import BadInput
from logic.formulas.checking import MuddyVocabulary
from logic.formulas.tree import NUMBER_WORDS, Bound, Formula

Announcements: TypeAlias = str | Formula | Iterable[str | Formula] | None

AT_LEAST_ONE = Bound("at least", 1)
MAX_ANNOUNCEMENTS = 100

_BOUND = re.compile(
    r"\s*(?:at[\s_-]*(least|most)|exactly)(?:[\s_]*|-)"
    rf"([0-9]{{1,9}}|{'|'.join(NUMBER_WORDS)})(?:(?:\s+(?:is|are))?\s+muddy)?\s*"
)


def read_announcements(given: Announcements, children: int) -> tuple[Formula, ...]:
    """Checked formulas, from "none", one announcement, a list, or text with ";" between them.

    >>> [str(formula) for formula in read_announcements("At least one; ~K1 p1", 3)]
    ['at least 1', 'not (1 knows that p1)']
    """
    if given is None:
        return ()
    if isinstance(given, str | Formula) or not isinstance(given, Iterable):
        given = [given]
    parts = [p for one in given for p in (one.split(";") if isinstance(one, str) else [one])]
    if len(parts) > MAX_ANNOUNCEMENTS:
        raise BadInput(f"announce: there may be at most {MAX_ANNOUNCEMENTS} announcements.")
    if any(isinstance(part, str) and part.strip().lower() == "none" for part in parts):
        if len(parts) > 1:
            raise BadInput("announce: none cannot go with another announcement.")
        return ()
    return tuple(_read(part, children) for part in parts)


def _read(given: str | Formula, children: int) -> Formula:
    # The usual announcements are read here, so that most games never wait for the parser.
    if isinstance(given, str) and (match := _BOUND.fullmatch(given.lower())):
        count = int(match[2]) if match[2].isdigit() else NUMBER_WORDS.index(match[2])
        return Bound(f"at {match[1]}" if match[1] else "exactly", count)
    if isinstance(given, str) and not given.strip():
        raise BadInput('announce: write "at least K", "at most K", "exactly K", a formula or none.')
    return MuddyVocabulary(children).read(given, "announce")
