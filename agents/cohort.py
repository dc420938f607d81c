"""Children who would think alike, worked out in one stacked pass."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from logic.answers import Array
from logic.mind import Mind, split_memories
from logic.transcript import Transcript
from logic.view import View


class Group(NamedTuple):
    """Children who share a mind, with their views and memories stacked along one batch axis."""

    mind: Mind
    view: View
    memory: Any

    @property
    def seats(self) -> Array:
        return np.asarray(self.view.seat)


class Cohort:
    """A group between two broadcasts. Each thing is worked out when the first child asks for it.

    It never changes. A child moves on to the next cohort when it hears a broadcast, and leaves for
    the rest of the game when its own mind, view or memory is changed.
    """

    def __init__(self, group: Group) -> None:
        self.group = group
        self._views: dict[int, View] = {}
        self._heard: Transcript | None = None
        self._next = self

    @cached_property
    def outputs(self) -> list[float]:
        mind, view, memory = self.group
        if not view.heard.complete:
            # The mind gets a copy, so that the record keeps nothing that it derives from the inbox.
            view = view.hearing(view.heard.take(slice(None)))
        outputs = np.empty(len(view.seat))
        outputs[:] = mind.output(view, memory)
        return list(outputs.tolist())

    @cached_property
    def memories(self) -> list[Any]:
        return split_memories(self.group.memory, len(self.group.seats))

    def view(self, place: int) -> View:
        if place not in self._views:
            self._views[place] = self.group.view.take(place)
        return self._views[place]

    def after(self, heard: Transcript) -> "Cohort":
        """The cohort once it has heard a broadcast, given as the whole class's stacked inbox."""
        if heard is not self._heard:
            mind, view, memory = self.group
            view = view.hearing(heard.take(view.seat))
            self._heard, self._next = heard, Cohort(Group(mind, view, mind.remember(view, memory)))
        return self._next
