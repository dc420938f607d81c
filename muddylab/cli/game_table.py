"""One game in the terminal, in a screenful however large the class."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from environment.game import Game
from environment.game_tables import cell, columns_of, heading, rounds_to_show
from logic.answers import Array
from muddylab.cli.shell import console
from muddylab.cli.tables import table

_COLUMN_WIDTH = 14
_STYLES = {
    "no": "cyan",
    "unknown": "dim",
    "yes": "bold yellow",
    "mistake": "bold red",
    "note": "dim",
}


def show_game(game: Game) -> Iterator[str | Table]:
    yield heading(game)
    yield from game.lineup.describe()
    columns = columns_of(game, most=max(5, (console().width - 7) // _COLUMN_WIDTH))
    rows = [
        [Text(str(round)), *(_cell(game, round, group) for group in columns.values())]
        if round
        else [Text("...")]
        for round in rounds_to_show(game)
    ]
    yield table(["round", *columns], rows)
    yield from game.verdict()


def _cell(game: Game, round: int, group: Array) -> Text:
    return Text("\n").join(Text(text, _STYLES[kind]) for text, kind in cell(game, round, group))
