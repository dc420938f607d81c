"""Working out a round in one pass, for the children who would give the same result alone."""

from collections.abc import Sequence

import numpy as np

from agents.child import Child
from environment.record import Group
from logic.mind import stack_memories
from logic.transcript import Transcript
from logic.view import View


class Stacker:
    """Holds the views that a room has handed out, stacked, and groups children by them."""

    def __init__(self, views: View) -> None:
        self.views = views
        self.opening_views = [views.take(seat) for seat in range(views.puzzle.children)]
        self._inboxes = [view.heard for view in self.opening_views]
        self._parts: dict[tuple[int, ...], View] = {}

    def hand_out(self, heard: Transcript) -> list[Transcript]:
        """Each child's own part of a stacked inbox."""
        self.views = self.views.hearing(heard)
        if heard.complete:
            self._inboxes = [heard] * len(self._inboxes)
        else:
            self._inboxes = [heard.take(seat) for seat in range(len(self._inboxes))]
        return self._inboxes

    def groups(self, children: Sequence[Child]) -> list[Group]:
        """The children, grouped by mind and inbox. One whose view was edited is alone."""
        groups = []
        alike: dict[tuple[int, int, type], list[Child]] = {}
        for child, opening, inbox in zip(children, self.opening_views, self._inboxes, strict=True):
            view, heard = child.view, child.view.heard
            if view.observed is opening.observed and (heard.complete or heard is inbox):
                shared = heard if heard.complete else self.views.heard
                alike.setdefault((id(child.mind), id(shared), type(child.memory)), []).append(child)
            else:
                groups.append(alone(child))
        for members in alike.values():
            first = members[0]
            view = self.views if len(members) == len(children) else self._part(members)
            heard = first.view.heard
            if not heard.complete:
                heard = self.views.heard.take(view.seat)
            memory = stack_memories([child.memory for child in members])
            groups.append(Group(view.seat, first.mind, view.hearing(heard), memory))
        return groups

    def _part(self, children: list[Child]) -> View:
        seats = tuple(child.number - 1 for child in children)
        if seats not in self._parts:  # The foreheads are copied once a game, not once a round.
            self._parts[seats] = self.views.take(np.array(seats))
        return self._parts[seats]


def alone(child: Child) -> Group:
    seats = np.array([child.number - 1])
    return Group(seats, child.mind, child.view.as_batch(), stack_memories([child.memory]))


def offer_outputs(group: Group, children: Sequence[Child]) -> None:
    """Run a group's mind once, and offer each child its number."""
    # A child alone gains nothing, and a memory that holds arrays could be edited unnoticed.
    if len(group.seats) == 1 or _holds_arrays(group.memory):
        return
    # The mind gets a copy of the inbox, so that the record keeps nothing that it derives from it.
    view = group.view
    if not view.heard.complete:
        view = view.hearing(view.heard.take(slice(None)))
    outputs = np.broadcast_to(group.mind.output(view, group.memory), group.seats.shape)
    for seat, output in zip(group.seats.tolist(), outputs.tolist(), strict=True):
        children[seat].offer(output)


def _holds_arrays(stacked: object) -> bool:
    if isinstance(stacked, tuple):
        return any(map(_holds_arrays, stacked))
    return np.ndim(stacked) > 1 or np.asarray(stacked).dtype == object  # type: ignore[arg-type]
