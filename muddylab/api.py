"""One game, one class, and one rule file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import environment
from environment.files import reserve
from environment.lineup import line_up
from environment.practice import caught_up, practised_until_verified
from environment.settings import Settings
from learners import proof
from learners.course import Teacher
from learners.explanation import Explanation, explain_child
from learners.programs.learning import compile_program, learn_program
from learners.programs.network import RuleNetwork
from learners.progress import Progress, quietly
from learners.proof import Reach
from learners.teachers import choose_teacher
from learners.trained import TrainedClass
from logic.chance import MAX_SEED, settle_seed
from logic.errors import BadInput, whole
from logic.numbering import Numbers
from logic.programs.program import Program

if TYPE_CHECKING:
    from environment.game import Game

_ONLY_IN_PLAY = ("listener", "loss", "misread", "channel", "child_class")


def play(
    children: int | None = None,
    muddy: Numbers | None = None,
    *,
    world: Any = None,
    seed: int | None = None,
    game: int = 1,
    progress: Progress = quietly,
    **settings: Any,
) -> "Game":
    """Train a class if it needs it, and play one game in a `Classroom`.

    Args:
        children: how many; 5 by default.
        muddy: the numbers of the muddy children; dealt at random by default.
        world: the same for a puzzle file, such as "x=4, y=13".
        seed: fixes the training, the deal and all accidents; drawn afresh by default.
        game: which of that seed's games to play, as a batch numbers them.
        progress: called with the work done and the work in all.
        settings: any of those in `docs/settings.md`.

    >>> play(3, muddy=[1, 3], seed=0).rounds[1]
    ['yes', 'unknown', 'yes']
    """
    # Only a game needs Mesa. It inspects every loaded module as it starts, so it is loaded early.
    from environment.classroom import Classroom

    chosen, seed = Settings.of(children=children, **settings), settle_seed(seed)
    game = whole("game", game, 1, MAX_SEED)
    if muddy is not None or world is not None:
        world = chosen.deal(seed, game, muddy, world)  # A false announcement is refused first.
    lineup = caught_up(line_up(chosen, seed, progress), game, progress)
    room = Classroom(world=world, game=game, collect=False, lineup=lineup)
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
    """Train and verify a network for each child.

    With the `practice` teacher, the class plays game after game until it is verified.

    Args:
        children: how many; 5 by default.
        seed: fixes the first weights and the lessons; drawn afresh by default.
        out: a file in which to save the class.
        force: whether to replace that file if it exists.
        progress: called with the work done and the work in all.
        settings: those of the puzzle and of training, and any temperaments to save with the class.

    >>> train(4, teacher="occam", seed=0).verified
    True
    """
    chosen = Settings.of(children=children, **settings)
    if "trained" in chosen.given or chosen.own_minds:
        raise BadInput("There is nothing to train: only the network mind learns, from the start.")
    for name in _ONLY_IN_PLAY:
        if name in chosen.given:
            raise BadInput(f"{name} is not part of a trained class. Give it when the class plays.")
    if out is not None:
        reserve(out, force)
    lineup = line_up(chosen, settle_seed(seed), progress)
    if lineup.practises:
        lineup = practised_until_verified(lineup, progress)
    assert lineup.trained is not None
    if out is not None:
        environment.storage.save_class(lineup.trained, out, force)
    return lineup.trained


def explain(trained: TrainedClass | str | Path, child: int = 1) -> Explanation:
    """Read a trained child back as a few rules, and list where it departs from logic.

    Args:
        trained: a class, or the file in which one was saved.
        child: the child's number.

    >>> explain(train(5, seed=0)).rules
    ['a claim was heard: no', 'at_least > seen: yes', 'otherwise: unknown']
    """
    return explain_child(_as_class(trained), child)


def prove(trained: TrainedClass | str | Path) -> Reach:
    """Prove a class right in a class of every size, or find the largest in which it is right.

    Args:
        trained: a class, or the file in which one was saved.

    >>> prove(train(3, teacher="occam", seed=0)).proved
    True
    """
    return proof.prove(_as_class(trained))


def _as_class(trained: TrainedClass | str | Path) -> TrainedClass:
    return trained if isinstance(trained, TrainedClass) else environment.storage.load_class(trained)


def learn_rules(
    rules: str | Path | Program,
    *,
    teacher: str | Teacher | None = None,
    lessons: int | None = None,
    hidden: int | None = None,
    seed: int | None = None,
) -> RuleNetwork:
    """Train one general three-layer network on a rule file, and verify it.

    Args:
        rules: the file, or what `parse_program` returns.
        teacher: the tutor by default, or "random".
        lessons: the random teacher's count; alone, it selects that teacher.
        hidden: a fixed number of hidden units; by default 6, and more if need be.
        seed: fixes the first weights and the lessons.

    >>> from muddylab import parse_program
    >>> learn_rules(parse_program("rain & ~umbrella -> wet"), seed=0).conclude("rain")
    {'wet': 'yes'}
    """
    chosen = choose_teacher(teacher, lessons)
    return learn_program(
        environment.rule_files.load_program(rules), chosen, hidden, settle_seed(seed)
    )


def compile_rules(rules: str | Path | Program, *, seed: int | None = None) -> RuleNetwork:
    """Translate a rule file to a network with a hidden unit for each rule, and verify it.

    Args:
        rules: the file, or what `parse_program` returns.
        seed: fixes the sample on which a very large network is tested.

    >>> from muddylab import parse_program
    >>> compile_rules(parse_program("rain & ~umbrella -> wet")).hidden
    1
    """
    return compile_program(environment.rule_files.load_program(rules), settle_seed(seed))
