"""A change that cannot be made, and which control would mend it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from logic.errors import BadInput
from muddylab.web.address import Choices

_MAY_BE_IN_THE_WAY = (
    *("muddy", "world", "turns", "temperament", "slip", "listener", "mapping", "teacher"),
    *("lessons", "sight", "hearing", "announce", "loss", "misread"),
)


@dataclass(frozen=True)
class Refusal:
    """Why a change was not made. The game goes on as it was.

    Attributes:
        typed: the refused values. Their controls keep them, and they are tried again with the next
            change, so two settings that depend on each other can be changed one after the other.
        controls: those that mend it, if any one of them is changed.
    """

    message: str
    typed: Choices
    controls: tuple[str, ...] = ()


def refusal(
    error: Exception, typed: Choices, wanted: Choices, check: Callable[[Choices], object]
) -> Refusal:
    """The refusal of `wanted`. The controls to name are found by trying without each of them."""
    trials = {
        name: {other: text for other, text in wanted.items() if other != name}
        for name in _MAY_BE_IN_THE_WAY
        if name in wanted
    }
    trials["mind"] = wanted | {"mind": "exact"}
    trials.setdefault("announce", wanted | {"announce": "none"})
    others = [name for name in trials if name not in typed and _passes(check, trials[name])]
    # The command line's advice, such as "Use the exact mind.", may be for what is already chosen.
    message = re.sub(r" Use [^.]*\.$", "", str(error)) if others or typed else str(error)
    return Refusal(message[0].upper() + message[1:], typed, (*others, *typed))


def _passes(check: Callable[[Choices], object], choices: Choices) -> bool:
    try:
        check(choices)
    except BadInput:
        return False
    return True
