"""One game, and one class."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.lineup import line_up
from environment.settings import Settings
from learners.storage import save_class
from learners.training import TrainedClass
from logic.chance import settle_seed
from logic.errors import BadInput
from logic.files import claim
from logic.numbering import Numbers
from logic.progress import Progress, quietly

if TYPE_CHECKING:
    from environment.game import Game


def play(
    children: int | None = None,
    muddy: Numbers | None = None,
    *,
    seed: int | None = None,
    game: int = 1,
    progress: Progress = quietly,
    **settings: Any,
) -> "Game":
    """Train a class if it needs it, and play one game in a `Classroom`."""
    chosen = Settings.of(children=children, **settings)
    if muddy is not None:
        muddy = (chosen.puzzle.mud(muddy).nonzero()[0] + 1).tolist()  # Refused before any training.
    lineup = line_up(chosen, settle_seed(seed), progress)

    from environment.classroom import Classroom  # Mesa is slow to import, and only this needs it.

    room = Classroom(muddy=muddy, game=game, collect=False, lineup=lineup)
    room.run_model()
    return room.result()


def train(
    children: int | None = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = quietly,
    **settings: Any,
) -> TrainedClass:
    """Train and verify a network for each child, and save the class if `out` names a file."""
    chosen = Settings.of(children=children, **settings)
    if chosen.ready_mind is not None:
        raise BadInput("There is nothing to train: only the network mind learns, from the start.")
    if out is not None:
        claim(out, force)
    trained = line_up(chosen, settle_seed(seed), progress).trained
    assert trained is not None
    if out is not None:
        save_class(trained, out, force)
    return trained
