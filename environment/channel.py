"""What reaches each child of the foreheads and the answers."""

from functools import lru_cache

import numpy as np

from logic import chance
from logic.answers import NO, NOT_HEARD, Array
from logic.delivery import Delivery, audible
from logic.errors import BadInput, fraction
from logic.inbox import Inbox, LossyInbox, lost
from logic.puzzle import Puzzle
from logic.transcript import Transcript
from logic.view import View


class Channel(Delivery):
    """Carries sights and answers to the children, with the accidents that it is given.

    A subclass overrides `see` or `deliver`. The puzzle's hearing, `loss` and `misread` then act on
    what it returns. Like a mind, it works on arrays and keeps no state between calls.

    Args:
        loss: the chance that a child misses a round's broadcast.
        misread: the chance that a child sees a forehead wrongly, for the whole game.

    >>> class Delay(Channel):
    ...     def deliver(self, view, said):
    ...         if said.rounds == 1:
    ...             return NOT_HEARD
    ...         return said.until(said.rounds - 1).answers
    """

    loss = 0.0
    misread = 0.0

    def __init__(self, loss: float = 0.0, misread: float = 0.0) -> None:
        self.loss, self.misread = fraction("loss", loss), fraction("misread", misread)

    def see(self, view: View) -> Array:
        """The (..., n) foreheads that each child takes in, given its true opening view."""
        return view.observed

    def deliver(self, view: View, said: Transcript) -> Array:
        """The (..., n) answers that reach each child in this round, or `NOT_HEARD`.

        Args:
            view: the listeners' views, as they stood before this round.
            said: everything really said, this round included.
        """
        return said.answers

    @property
    def uses_chance(self) -> bool:
        """Whether one deal can turn out in several ways. A user's own channel is taken to."""
        return type(self) is not Channel or self.loss > 0 or self.misread > 0

    def opening(self, view: View) -> View:
        if (observed := self.see(view)) is not view.observed:
            view = view.seeing(observed)
        if self.misread:
            view = view.seeing(_misread(view, self.misread))
        return view

    def inbox(self, view: View, said: Transcript) -> Transcript:
        before, arrived = view.heard, self.deliver(view, said)
        if arrived is not said.answers:
            arrived = self._checked(arrived, view)
        elif view.puzzle.hears is None:
            # The two common cases need no array with an entry for every pair of children.
            if before.complete and not self.loss:
                return said
            if before.rounds == 0 or (isinstance(before, LossyInbox) and before.loss == self.loss):
                return LossyInbox.next(before, said, view.chance_key, self.loss)
        arrived = audible(view, arrived)
        if self.loss:
            missed = lost(view.chance_key, self.loss, said.rounds)
            arrived = np.where(missed[..., None], np.int8(NOT_HEARD), arrived)
        return Inbox.following(before, arrived)

    def _checked(self, arrived: Array, view: View) -> Array:
        shape = (*view.observed.shape[:-1], view.puzzle.children)
        try:
            codes = np.asarray(arrived)
            if np.isin(codes, range(NO, NOT_HEARD + 1)).all():
                return np.broadcast_to(codes.astype(np.int8), shape)
        except (TypeError, ValueError):
            pass
        raise BadInput(
            f"{type(self).__name__}.deliver must return answer codes from 0 to 3 in an array that "
            f"fits the shape {shape}. The last axis is the speakers, and the one before it the "
            "listeners, so add [..., None] to anything that has a value for each listener."
        )

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}={value!r}" for name, value in vars(self).items() if value)
        return f"{type(self).__name__}({parameters})"


def _misread(view: View, misread: float) -> Array:
    """Each observation as it is or, with that chance, as one of the others that it could be."""
    observed, columns = view.observed, np.arange(view.observed.shape[-1])
    draws = chance.uniform(chance.key(view.chance_key, "misread")[..., None], columns)
    wrongly = (draws < misread) & view.puzzle.shown[view.seat]
    if observed.dtype == bool:
        flipped: Array = observed ^ wrongly
        return flipped
    seen = observed.copy()
    seats = np.broadcast_to(view.seat, observed.shape[:-1])
    for (seat, column), values in _values_shown(view.puzzle).items():
        here = wrongly[..., column] & (seats == seat)
        places_on = 1 + (draws[..., column][here] / misread * (len(values) - 1)).astype(int)
        true_places = np.searchsorted(values, observed[..., column][here])
        seen[..., column][here] = values[(true_places + places_on) % len(values)]
    return seen


@lru_cache(maxsize=2)
def _values_shown(puzzle: Puzzle) -> dict[tuple[int, int], Array]:
    """For each seat and each thing that it is shown, all the values that this takes."""
    shown = puzzle.observe(puzzle.every_deal(), np.arange(puzzle.children))
    return {
        (seat, column): np.unique(shown[:, seat, column])
        for seat, column in np.argwhere(puzzle.shown).tolist()
    }
