"""The ready-made studies: claims, emergence and trust."""

from collections.abc import Iterator
from typing import Any

import typer

from muddylab.cli.options import RESULTS, UNRELIABLE, WORKERS, option
from muddylab.cli.shell import Outcome, command, progress_bar
from muddylab.cli.tables import number, percent, saved, table, with_interval
from muddylab.experiments.results import records

commands = typer.Typer()

_CLAIMS = {
    "hidden": ("Hidden units for Table 1", "children", (3, 5, 7, 10)),
    "weights": ("Weights that are not zero", "children", (3, 5, 7, 10)),
    "verified": ("Small learners verified", "children", (3, 5, 7, 10)),
    "kept": ("Earlier rules kept", "rules taught", (2, 8, 16, 31)),
    "guessed": ("Left-out rules guessed", "children", (3, 4, 5, 6)),
    "background": ("Error", "lessons", (0, 10, 40, 160)),
}


_WRITING = ("out", "format", "force", "seed")


@command(commands, _WRITING, runs=option(int, "Networks trained for each figure; 30 by default."))
def claims(**options: Any) -> Outcome:
    """Test the paper's claims for one general network against a unit for each rule."""
    with progress_bar("Testing the claims") as progress:
        from muddylab.experiments.claims import claims

        rows = claims(progress=progress, **options)

    def shown() -> Iterator[Any]:
        yield f"Seed {rows.attrs['seed']}."
        for study, (title, x, marks) in _CLAIMS.items():
            form = number if study in ("hidden", "weights") else percent
            arms = rows[(rows["study"] == study) & rows["x"].isin(marks)].groupby("arm", sort=False)
            cells = [[arm, *map(form, own["value"])] for arm, own in arms]
            yield table([f"{title}, by {x}", *map(str, marks)], cells)
        yield saved(options)

    return Outcome(lambda: rows.attrs | {"rows": records(rows)}, shown)


@command(
    commands,
    ("mapping", "hidden", *UNRELIABLE, *_WRITING),
    children=option(int, "How many children; 7 by default."),
    teacher=option(str, "play, or with the memory mapping also tutor.", "NAME"),
)
def emergence(**options: Any) -> Outcome:
    """Watch the rules emerge from play alone, generation by generation."""
    with progress_bar("Playing generations") as progress:
        from muddylab.experiments.emergence import emergence
        from muddylab.experiments.inside import findings

        rows = emergence(progress=progress, **options)
    children = rows.attrs["children"]

    def shown() -> Iterator[Any]:
        yield f"{children} children, {rows.attrs['mapping']} mapping. Seed {rows.attrs['seed']}."
        if "r_squared" in rows.attrs:
            yield from findings(rows.attrs)
        else:
            yield "Games played by the textbook (%), by the number muddy:"
            yield table(
                ["gen.", *map(str, range(1, children + 1))],
                [
                    [str(g), *(f"{100 * share:.0f}" for share in own["textbook"])]
                    for g, own in rows.groupby("generation")
                ],
            )
        yield f"The class is {'' if rows.attrs['verified'] else 'not '}verified. {saved(options)}"

    return Outcome(lambda: rows.attrs | {"rows": records(rows)}, shown)


@command(
    commands,
    ("temperament", *RESULTS, *WORKERS),
    children=option(int, "How many children; 5 by default."),
    slip=option(float, "The classmates' chance of a slip a round; 0.05 by default."),
    games=option(int, "Games for each listener, none trained on; 100,000 by default."),
    listeners=option(str, "Only these listeners.", "NAMES"),
    slips=option(str, "Other slip rates to try.", "P,P"),
    sizes=option(str, "Other class sizes to try.", "N,N"),
    unreliable=option(str, "Also try this many very unreliable classmates, such as 1,2.", "N,N"),
    rates=option(str, "How often the reliable and those few slip; 0.01,0.4 by default.", "P,P"),
)
def trust(**options: Any) -> Outcome:
    """Compare listeners among classmates who slip. With --out, in several kinds of class."""
    with progress_bar("Training and testing listeners") as progress:
        from muddylab.experiments.trust import trust

        found = trust(progress=progress, **options)
    rows, about = records(found), found.attrs
    alike = [row for row in rows if not row.get("unreliable")]
    asked = [row for row in alike if all(row[key] == about[key] for key in ("children", "slip"))]

    def slips(row: dict[str, Any]) -> str:
        few = (
            f", {row['unreliable']} at {row['unreliable_slip']:g}" if row.get("unreliable") else ""
        )
        return f"{row['slip']:g}{few}"

    return Outcome(
        lambda: about | {"listeners": {row["listener"]: row for row in asked}, "rows": rows},
        lambda: [
            "Child 1's final answer in {games:,} games (95% intervals). Seed {seed}.".format(
                **about
            ),
            table(
                ["n", "slip", "listener", "right", "wrong", "unknown"],
                [
                    [str(row["children"]), slips(row), row["listener"], percent(row["right"])]
                    + [with_interval(row, final) for final in ("wrong", "unknown")]
                    for row in rows
                ],
                most=len(rows),
            ),
            saved(options),
        ],
    )
