"""One game in the terminal, in a screenful however large the class."""

from collections.abc import Iterator

import numpy as np
from rich.table import Table
from rich.text import Text

from environment.game import Game
from environment.wording import name_children
from logic.answers import UNKNOWN, WORDS, Array
from muddylab.cli.shell import console
from muddylab.cli.tables import table

_MOST_ROUNDS = 12
_STYLES = ("cyan", "dim", "bold yellow")


def show_game(game: Game) -> Iterator[str | Table]:
    yield f"{game.puzzle}. Muddy: {name_children(game.muddy, 12)}. Seed {game.lineup.seed}."
    yield from game.lineup.describe()
    each_fits = 7 + 14 * game.puzzle.children <= console().width
    yield _by_child(game) if each_fits or game.puzzle.children <= 5 else _by_forehead(game)
    yield from game.verdict()


def _by_child(game: Game) -> Table:
    headings = [
        f"child {s + 1}\n{'muddy' if muddy else 'clean'}" for s, muddy in enumerate(game.mud)
    ]
    groups = np.eye(game.puzzle.children, dtype=bool)
    return _rounds(game, headings, list(groups))


def _by_forehead(game: Game) -> Table:
    groups = {"muddy": game.mud, "clean": ~game.mud}
    present = {f"{group.sum():,} {name}": group for name, group in groups.items() if group.any()}
    return _rounds(game, list(present), list(present.values()))


def _rounds(game: Game, headings: list[str], groups: list[Array]) -> Table:
    rows, previous = [], 0
    for round in _rounds_to_show(game):
        if round > previous + 1:
            rows.append([Text("...")])
        rows.append([Text(str(round)), *(_cell(game, round, group) for group in groups)])
        previous = round
    return table(["round", *headings], rows)


def _rounds_to_show(game: Game) -> list[int]:
    last = game.transcript.rounds
    if last <= _MOST_ROUNDS:
        return list(range(1, last + 1))
    eventful = np.unique(game.transcript.since).tolist()
    if game.mistake:
        eventful.insert(0, game.mistake.round)
    wanted = [1, last, *eventful[:4], *eventful[-2:], *(round - 1 for round in eventful[:3]), 2]
    return sorted({round for round in wanted if 1 <= round <= last})


def _cell(game: Game, round: int, group: Array) -> Text:
    """What a child, or a group of them, said: the answer, the raw output and `at_least`."""
    answers, outputs = game.transcript.until(round).answers, game.outputs[round - 1]
    lines = []
    for code in np.unique(answers[group]):
        who = group & (answers == code)
        raw = outputs[who][~np.isnan(outputs[who])]
        count = f"{who.sum():,} " if group.sum() > 1 else ""
        word = "-" if code == UNKNOWN and not count and not len(raw) else WORDS[code]
        lines.append(Text(f"{count}{word} {_span(raw, 'z.2f')}".strip(), _STYLES[code]))
        if game.mistake and game.mistake.round == round and who[game.mistake.child - 1]:
            lines.append(Text("^ mistake", "bold red"))
    asked = group & ~np.isnan(outputs)
    if asked.any() and game.at_least[round - 1, asked].all():
        lines.append(Text(f"at_least {_span(game.at_least[round - 1, asked], 'd')}", "dim"))
    return Text("\n").join(lines)


def _span(values: Array, form: str) -> str:
    ends = (values.min(), values.max()) if len(values) else ()
    return " to ".join(dict.fromkeys(format(end, form) for end in ends))
