"""The check shared by the experiments that choose their own networks and teacher."""

from collections.abc import Mapping
from typing import Any

from logic.errors import BadInput


def refuse_other_minds(settings: Mapping[str, Any], why: str) -> None:
    """Refuse any setting that would put another mind or teacher in the class."""
    for name in "mind", "teacher", "trained", "listener":
        if settings.get(name) is not None:
            raise BadInput(f"{name} does not apply here: {why}.")
