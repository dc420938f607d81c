"""One game, one class, and one rule file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from environment.files import reserve
from environment.lineup import line_up
from environment.rule_files import load_program
from environment.settings import Settings
from environment.storage import load_class, save_class
from learners.course import Teacher
from learners.explanation import Explanation, explain_child
from learners.networks import MAX_HIDDEN
from learners.programs.learning import RuleNetwork, compile_program, learn_program
from learners.progress import Progress, quietly
from learners.teachers import choose_teacher
from learners.training import TrainedClass
from logic.chance import settle_seed
from logic.errors import BadInput, whole
from logic.numbering import Numbers, numbers_of
from logic.programs.program import Program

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
        muddy = numbers_of(chosen.puzzle.mud(muddy))  # Refused before any training.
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
    if chosen.listener is not None:
        raise BadInput("A listener is not part of a trained class; give it when the class plays.")
    if out is not None:
        reserve(out, force)
    trained = line_up(chosen, settle_seed(seed), progress).trained
    assert trained is not None
    if out is not None:
        save_class(trained, out, force)
    return trained


def explain(trained: TrainedClass | str | Path, child: int = 1) -> Explanation:
    """Read a trained child back as a few rules, and list where it departs from logic."""
    return explain_child(
        trained if isinstance(trained, TrainedClass) else load_class(trained), child
    )


def learn_rules(
    rules: str | Path | Program,
    *,
    teacher: str | Teacher | None = None,
    lessons: int | None = None,
    hidden: int | None = None,
    seed: int | None = None,
) -> RuleNetwork:
    """Train one general three-layer network on a rule file, and verify it."""
    if hidden is not None:
        whole("hidden", hidden, 1, MAX_HIDDEN)
    return learn_program(
        load_program(rules), choose_teacher(teacher, lessons), hidden, settle_seed(seed)
    )


def compile_rules(rules: str | Path | Program, *, seed: int | None = None) -> RuleNetwork:
    """Translate a rule file to a network with a hidden unit for each rule, and verify it."""
    return compile_program(load_program(rules), settle_seed(seed))
