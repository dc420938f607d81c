"""The ready-made studies: claims, emergence and trust."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

import typer
from typer import Option

from logic.errors import BadInput
from muddylab.cli.options import UNRELIABLE, Folder, Force, Scheduler, Seed, WorkerCount
from muddylab.cli.shell import Outcome, command, progress_bar
from muddylab.cli.tables import number, percent, saved, table, with_interval
from muddylab.experiments.results import records

T = TypeVar("T")
commands = typer.Typer()

_CLAIMS = {
    "hidden": ("Hidden units for Table 1", "children", (3, 5, 7, 10)),
    "weights": ("Weights that are not zero", "children", (3, 5, 7, 10)),
    "kept": ("Earlier rules kept", "rules taught", (2, 8, 16, 31)),
    "guessed": ("Left-out rules guessed", "children", (3, 4, 5, 6)),
    "background": ("Error", "lessons", (0, 10, 40, 160)),
}


@command(commands)
def claims(
    runs: Annotated[int, Option(help="Networks trained for each figure.")] = 30,
    out: Folder = None,
    force: Force = False,
    seed: Seed = None,
) -> Outcome:
    """Test the paper's claims for one general network against a unit for each rule."""
    with progress_bar("Testing the claims") as progress:
        from muddylab.experiments.claims import claims

        rows = claims(runs=runs, out=out, force=force, seed=seed, progress=progress)

    def shown() -> Iterator[Any]:
        yield f"Seed {rows.attrs['seed']}."
        for study, (title, x, marks) in _CLAIMS.items():
            form = number if study in ("hidden", "weights") else percent
            arms = rows[(rows["study"] == study) & rows["x"].isin(marks)].groupby("arm", sort=False)
            cells = [[arm, *map(form, own["value"])] for arm, own in arms]
            yield table([f"{title}, by {x}", *map(str, marks)], cells)
        yield saved(out)

    return Outcome(lambda: rows.attrs | {"rows": records(rows)}, shown)


@command(commands, ("mapping", "hidden", *UNRELIABLE))
def emergence(
    children: Annotated[int, Option(help="How many children.", metavar="N")] = 7,
    out: Folder = None,
    force: Force = False,
    seed: Seed = None,
    **settings: Any,
) -> Outcome:
    """Watch the rules emerge from play alone, generation by generation."""
    with progress_bar("Playing generations") as progress:
        from muddylab.experiments.emergence import emergence

        rows = emergence(children, out=out, force=force, seed=seed, progress=progress, **settings)

    def shown() -> Iterator[Any]:
        yield f"{children} children, {rows.attrs['mapping']} mapping. Seed {rows.attrs['seed']}."
        yield "Games played by the textbook (%), by the number muddy:"
        yield table(
            ["gen.", *map(str, range(1, children + 1))],
            [
                [str(g), *(f"{100 * share:.0f}" for share in own["textbook"])]
                for g, own in rows.groupby("generation")
            ],
        )
        yield f"The class is {'' if rows.attrs['verified'] else 'not '}verified. {saved(out)}"

    return Outcome(lambda: rows.attrs | {"rows": records(rows)}, shown)


@command(commands, ("temperament",))
def trust(
    children: Annotated[int, Option(help="How many children.", metavar="N")] = 5,
    slip: Annotated[
        float, Option(help="The classmates' chance of a slip a round.", metavar="P")
    ] = 0.05,
    games: Annotated[int, Option(help="Games for each listener, none trained on.")] = 100_000,
    listeners: Annotated[str | None, Option(help="Only these listeners.", metavar="NAMES")] = None,
    slips: Annotated[str | None, Option(help="Other slip rates to try.", metavar="P,P")] = None,
    sizes: Annotated[str | None, Option(help="Other class sizes to try.", metavar="N,N")] = None,
    out: Folder = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    seed: Seed = None,
    **settings: Any,
) -> Outcome:
    """Compare listeners among classmates who slip. With --out, over slip rates and sizes too."""
    with progress_bar("Training and testing listeners") as progress:
        from muddylab.experiments.trust import FINALS, trust

        more: dict[str, Any] = {
            "listeners": _listed("listeners", listeners, str),
            "slips": _listed("slips", slips, float),
            "sizes": _listed("sizes", sizes, int),
            "workers": workers,
            "scheduler": scheduler,
        }
        found = trust(
            children, slip, games=games, out=out, seed=seed, progress=progress, **more, **settings
        )
    rows, seed = records(found), found.attrs["seed"]
    asked = [row for row in rows if (row["children"], row["slip"]) == (children, slip)] or rows
    return Outcome(
        lambda: found.attrs | {"listeners": {row["listener"]: row for row in asked}, "rows": rows},
        lambda: [
            f"Child 1's final answer in {games:,} games (95% intervals). Seed {seed}.",
            table(
                ["n", "slip", "listener", *FINALS],
                [
                    [str(row["children"]), f"{row['slip']:g}", row["listener"]]
                    + [with_interval(row, final) for final in FINALS]
                    for row in rows
                ],
            ),
            saved(out),
        ],
    )


def _listed(name: str, text: str | None, kind: Callable[[str], T]) -> list[T] | None:
    try:
        return None if text is None else [kind(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise BadInput(f"{name}: cannot read {text!r} as a list of numbers.") from None
