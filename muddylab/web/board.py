"""Everything beside the controls, for one moment of a game."""

from environment.classroom import Classroom
from muddylab.web.inspector import inspector
from muddylab.web.learning_curve import learning_curve
from muddylab.web.markup import Markup, join, tag
from muddylab.web.stage import stage
from muddylab.web.timeline import timeline
from muddylab.web.worlds import worlds


def board(room: Classroom, selected: int, problem: str, sentences: dict[int, str]) -> Markup:
    game = room.result()
    if not room.running:
        status = " ".join(game.verdict())
    elif room.round:
        status = " ".join(game.mistakes()[:1]) or "Click a child to see why it answers as it does."
    else:
        status = "Click a face to change its mud, or a name to look inside. Then step or play."
    left = [
        tag("p", problem, class_="problem", role="alert") if problem else None,
        tag("p", " ".join(game.lineup.describe()), class_="note"),
        stage(game, selected),
        tag("p", status, id="status", role="status", class_="over" if not room.running else None),
        timeline(game, sentences),
        tag(
            "code",
            game.command or "No command replays this game: it uses Python objects.",
            id="command",
        ),
    ]
    panels = {
        "inspector": inspector(game, selected),
        "worlds": worlds(game, selected),
        "curve": learning_curve(game.lineup),
    }
    right = [tag("section", panel, id=name) for name, panel in panels.items() if panel]
    return join(
        [tag("div", left, class_="left", data_round=room.round), tag("div", right, class_="right")]
    )
