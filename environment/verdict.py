"""How a game went, in plain sentences."""

from typing import TYPE_CHECKING

from environment.causes import Departure
from environment.wording import counted, name_agents, sentence
from logic.numbering import numbers_of

if TYPE_CHECKING:
    from environment.game import Game

_AS_REQUIRED = "exactly as logic requires"
_LABELS = {
    "erred": "Also erred",
    "misled": "Misled by others",
    "cautious": "Held back in case of slips",
}


def outcome(game: "Game") -> list[str]:
    """Who came to know, whether that solves the game, and who never could."""
    if not game.over:
        return [f"Still being played, after {counted(game.transcript.rounds, 'round')}."]
    # To be right sooner than a perfect reasoner could be is luck.
    in_time = (game.exact.since > 0) & (game.exact.since <= game.transcript.since)
    knowers = [child for child in game.knew if in_time[child - 1]]
    lucky = [child for child in game.knew if not in_time[child - 1]]
    nobody_can = len(game.unknowable) == game.puzzle.asked.sum()
    who = name_agents(game.puzzle, knowers)
    if len(knowers) == game.puzzle.asked.sum() > 1:
        who = "everyone"
    last = int(game.transcript.since.max())
    said = [sentence(f"{who} came to know")]
    if lucky:
        said.append(sentence(f"{name_agents(game.puzzle, lucky)} happened to be right"))
    if nobody_can:
        if game.textbook:
            said = [sentence(f"nobody came to know, {_AS_REQUIRED}")]
        said.append("In this game nobody can know, however well they reason.")
        if game.wrong:
            said.append(sentence(f"{name_agents(game.puzzle, game.wrong)} got it wrong"))
        return said
    if game.textbook:
        said.append(f"Solved in {counted(last, 'round')}, {_AS_REQUIRED}.")
    elif game.solved:
        said.append(f"Solved in {counted(last, 'round')}, but not as the textbook does.")
    else:
        said.append(f"Not solved: {'; '.join(_faults(game))}.")
    if game.unknowable:
        said.append(f"For {name_agents(game.puzzle, game.unknowable)}, it cannot be known.")
    return said


def _faults(game: "Game") -> list[str]:
    undecided = numbers_of((game.transcript.since == 0) & (game.exact.since > 0))
    erred = {one.child for one in game.cascade if one.cause == "erred"}
    groups = {
        "got it wrong": game.wrong,
        "could have known and did not": [child for child in undecided if child in erred],
        "stayed undecided": [child for child in undecided if child not in erred],
    }
    return [f"{name_agents(game.puzzle, who)} {fault}" for fault, who in groups.items() if who]


def mistakes(game: "Game") -> list[str]:
    """The first departure from the exact game with its reason, and then the others by cause."""
    if not game.cascade:
        return []
    first, *rest = game.cascade
    said = [_first_departure(game, first)]
    for cause, label in _LABELS.items():
        if children := sorted(one.child for one in rest if one.cause == cause):
            if cause == "erred" and first.cause != "erred":
                label = "Erred"
            said.append(f"{label}: {name_agents(game.puzzle, children)}.")
    if uninformed := [one for one in rest if one.cause == "uninformed"]:
        said.append(f"Uninformed: {_accidents(game, uninformed)}.")
    return said


def _first_departure(game: "Game", first: Departure) -> str:
    what = (
        f"in round {first.round} {name_agents(game.puzzle, [first.child])} said {first.said}, "
        f"where logic required {first.required}."
    )
    if first.cause == "uninformed":
        return f"First departure: {what} It {first.accident}, and reasoned properly from the rest."
    if first.cause == "cautious":
        return f"First departure: {what} It held back, because its classmates might have slipped."
    if temperament := game.lineup.temperament_names.get(first.child):
        what = f"{what} Its temperament is {temperament}."
    return f"First mistake: {what} {game.reason(first.child, first.round)}"


def _accidents(game: "Game", uninformed: list[Departure], most: int = 3) -> str:
    victims: dict[str | None, list[int]] = {}
    for one in uninformed:
        victims.setdefault(one.accident, []).append(one.child)
    each = [f"{name_agents(game.puzzle, sorted(who))} {what}" for what, who in victims.items()]
    if others := sum(map(len, list(victims.values())[most:])):
        return f"{'; '.join(each[:most])}; {others:,} more had other accidents"
    return "; ".join(each)
