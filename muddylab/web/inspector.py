"""Why one child answers as it does."""

from typing import Any

import numpy as np

from agents.temperaments import network_of
from environment.game import Game
from environment.wording import name_children
from learners.networks import Networks
from logic.answers import NO, WORDS, YES, read
from logic.exact import ExactMind
from logic.numbering import numbers_of
from logic.view import View
from muddylab.web.markup import Markup, join, tag
from muddylab.web.network import network, scale


def last_asked(game: Game, child: int) -> int:
    """The round of the child's latest answer, or else the round about to be played."""
    asked = np.flatnonzero(~np.isnan(game.outputs[:, child - 1]))
    return int(asked[-1]) + 1 if len(asked) else game.transcript.rounds + 1


def inspector(game: Game, child: int) -> Markup:
    round, mind = last_asked(game, child), game.lineup.minds[child - 1]
    view = game.view(child, round)
    memory = mind.start(view.hearing(game.transcript.until(0)))
    for rounds in range(1, round):
        memory = mind.remember(view.hearing(game.transcript.until(rounds)), memory)
    output = float(mind.output(view, memory))
    exact = WORDS[read(float(ExactMind().output(view, memory)))]
    says = "says" if round <= game.transcript.rounds else "would say"
    kind = game.lineup.temperament_names.get(child) or (
        child == 1 and game.lineup.settings.listener
    )
    who = f"Child {child} ({kind})" if kind else f"Child {child}"
    return join(
        [
            tag(
                "h2",
                f"{who} {says} {WORDS[read(output)]} in round {round}",
            ),
            tag("p", tag("b", "Sees "), _sight(view), tag("b", " Has heard "), _heard(view)),
            _thinking(game, view, memory),
            scale(output),
            tag("p", tag("b", f"Exact answer: {exact}. "), game.reason(child, round)),
        ]
    )


def _sight(view: View) -> str:
    hidden = ~view.puzzle.sight[view.seat]
    hidden[view.seat] = False
    return f"mud on {name_children(numbers_of(view.foreheads))}" + (
        f", and cannot see {name_children(numbers_of(hidden))}." if hidden.any() else "."
    )


def _heard(view: View) -> str:
    heard = view.heard
    said = [
        f"{WORDS[code]} from {name_children(numbers_of(heard.answers == code))}"
        for code in (YES, NO)
        if (heard.answers == code).any()
    ]
    return ("; ".join(said) or ("only unknown" if heard.rounds else "only the announcement")) + "."


def _thinking(game: Game, view: View, memory: Any) -> Markup:
    mind = network_of(game.lineup.minds[view.seat])
    if mind is None or not isinstance(mind.learners, Networks):
        kept = [
            f"{name} {value:.3g}"
            for name, value in getattr(memory, "_asdict", dict)().items()
            if not np.ndim(value)
        ]
        remembers = f" It remembers: {', '.join(kept)}." if kept and view.puzzle.classic else ""
        return tag("p", f"This mind has no network to draw.{remembers}", class_="note")
    inputs = np.asarray(mind.mapping.inputs(view, memory), float)
    labels = mind.mapping.labels(view.puzzle, view.seat)
    return network(mind.learners.layers(view.seat), inputs, labels)
