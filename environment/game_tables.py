"""A game as a table: for pandas, for a notebook, and the rounds that are worth showing."""

from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from environment.wording import name_children, world_in_words
from logic.answers import UNKNOWN, WORDS, Array
from logic.muddy import MuddyChildren

if TYPE_CHECKING:
    import pandas as pd

    from environment.game import Game

MOST_ROUNDS = 12
MOST_COLUMNS = 12
_COLOURS = ("#0f6aa8", "#6b7785", "#8a4b12")


def frame(game: "Game") -> "pd.DataFrame":
    import pandas as pd  # Slow to import, and few games are turned into tables.

    rounds, children = game.outputs.shape
    round, child = (
        np.repeat(np.arange(1, rounds + 1), children),
        np.tile(np.arange(children), rounds),
    )

    def answers(final: Array, since: Array) -> "pd.Categorical":
        codes = np.where((since[child] > 0) & (since[child] <= round), final[child], UNKNOWN)
        return pd.Categorical.from_codes(codes, WORDS)

    columns = {"round": round, "child": child + 1}
    if isinstance(game.puzzle, MuddyChildren):
        columns["muddy"] = game.world[child]
    else:
        columns["name"] = np.array(game.puzzle.names)[child]
    at_least = game.at_least.ravel().astype(np.int64)
    causes = np.full((rounds, children), None, object)
    for one in game.cascade:
        causes[one.round - 1, one.child - 1] = one.cause
    return pd.DataFrame(columns).assign(
        answer=answers(game.transcript.answers, game.transcript.since),
        required=answers(game.exact.answers, game.exact.since),
        output=game.outputs.ravel(),
        at_least=pd.arrays.IntegerArray(at_least, at_least == 0),
        cause=pd.array(causes.ravel(), "string"),
    )


def heading(game: "Game") -> str:
    """The puzzle, the deal and the seed."""
    puzzle = game.puzzle
    if isinstance(puzzle, MuddyChildren):
        deal = f"Muddy: {name_children(game.muddy, 12)}"
    else:
        deal = f"World: {world_in_words(puzzle, game.world)}"
    number = f", game {game.number:,}" if game.number > 1 else ""
    return f"{puzzle}. {deal}. Seed {game.lineup.seed}{number}."


def columns_of(game: "Game", most: int) -> dict[str, Array]:
    """Each column's heading and children: one child each, or the muddy and the clean together."""
    puzzle = game.puzzle
    each = np.eye(puzzle.children, dtype=bool) if puzzle.children <= most else None
    if not isinstance(puzzle, MuddyChildren):
        if each is None:
            return {f"{puzzle.asked.sum():,} agents": puzzle.asked}
        return {name: each[seat] for seat, name in enumerate(puzzle.names) if puzzle.asked[seat]}
    if each is None:
        groups = {"muddy": game.world, "clean": ~game.world}
        return {f"{who.sum():,} {name}": who for name, who in groups.items() if who.any()}
    foreheads = np.where(game.world, "muddy", "clean")
    return {f"child {seat + 1}\n{foreheads[seat]}": each[seat] for seat in range(puzzle.children)}


def rounds_to_show(game: "Game") -> list[int | None]:
    """Every round of a short game, or the eventful ones of a long one, with None for each gap."""
    last = game.transcript.rounds
    if last <= MOST_ROUNDS:
        return list(range(1, last + 1))
    eventful = np.unique(game.transcript.since).tolist()
    if game.mistake:
        eventful.insert(0, game.mistake.round)
    wanted = [1, 2, last, *eventful[:4], *eventful[-2:], *(round - 1 for round in eventful[:3])]
    shown: list[int | None] = []
    for round in sorted({round for round in wanted if 1 <= round <= last}):
        if round > 1 and round - 1 not in shown:
            shown.append(None)
        shown.append(round)
    return shown


def cell(game: "Game", round: int, group: Array) -> list[tuple[str, str]]:
    """What a child or a group said, as lines of text. Each has a kind: an answer's word,
    "mistake" or "note"."""
    answers, outputs = game.transcript.until(round).answers, game.outputs[round - 1]
    asked, first = group & ~np.isnan(outputs), game.mistake
    lines = []
    for code in np.unique(answers[group]):
        who = group & (answers == code)
        words = [WORDS[code], _span(outputs[who & asked], "z.2f")]
        if group.sum() > 1:
            words.insert(0, f"{who.sum():,}")
        elif code == UNKNOWN and not asked.any():
            words = ["-"]
        lines.append((" ".join(words).strip(), WORDS[code]))
        if first and first.round == round and who[first.child - 1]:
            lines.append(("^ mistake" if first.cause == "erred" else f"^ {first.cause}", "mistake"))
    if asked.any() and game.at_least[round - 1, asked].all():
        lines.append((f"at_least {_span(game.at_least[round - 1, asked], 'd')}", "note"))
    return lines


def _span(values: Array, form: str) -> str:
    ends = (values.min(), values.max()) if len(values) else ()
    return " to ".join(dict.fromkeys(format(end, form) for end in ends))


def html(game: "Game") -> str:
    """The table that a notebook shows, with the verdict."""
    styles = {word: f"color:{colour}" for word, colour in zip(WORDS, _COLOURS, strict=True)}
    styles |= {"mistake": "color:#b3261e;font-weight:bold", "note": "opacity:0.6;font-size:85%"}
    columns = columns_of(game, MOST_COLUMNS)
    header = Markup('<th style="white-space:pre">{}</th>')
    rows = [Markup().join(header.format(name) for name in ["round", *columns])]
    for round in rounds_to_show(game):
        row = Markup("<th>{}</th>").format(round or "...")
        for lines in [cell(game, round, group) for group in columns.values()] if round else []:
            shown = (Markup('<div style="{}">{}</div>').format(styles[k], t) for t, k in lines)
            row += Markup("<td>{}</td>").format(Markup().join(shown))
        rows.append(row)
    table = Markup().join(Markup("<tr>{}</tr>").format(row) for row in rows)
    page = Markup("<p>{}</p><table>{}</table><p>{}</p>")
    return str(page.format(heading(game), table, " ".join(game.verdict())))
