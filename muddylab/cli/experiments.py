"""The commands for many games and many classes: curve, batch, sweep and scale."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table
from typer import Argument

from muddylab.cli.options import CHANNEL, PUZZLE, RESULTS, SETTINGS, UNRELIABLE, WORKERS, option
from muddylab.cli.shell import Outcome, Verbatim, command, console, progress_bar
from muddylab.cli.tables import blank, number, percent, saved, table, width_of, with_interval
from muddylab.experiments.results import records

commands = typer.Typer()


@command(
    commands,
    (
        *PUZZLE,
        "mapping",
        "hidden",
        "learner",
        "thresholds",
        "rules",
        *UNRELIABLE,
        *CHANNEL,
        *RESULTS,
    ),
    lessons=option(int, "The most lessons; 150 by default."),
    runs=option(int, "Children trained for each number of lessons; 100 by default."),
    tests=option(int, "Situations that each is tested on; 50 by default."),
)
def curve(**options: Any) -> Outcome:
    """Reproduce the paper's Figure 3: error against the number of random lessons."""
    with progress_bar("Training and testing classes") as progress:
        from muddylab.experiments.curve import curve

        rows = curve(progress=progress, **options)
    marks = rows["lessons"].isin([1, 5, 10, 20, 30, 40, 60, 80, 100, 150, rows["lessons"].max()])
    others = ["error_no", "error_unknown", "error_yes", "error_unseen", "solved"]
    return Outcome(
        lambda: rows.attrs | {"rows": records(rows)},
        lambda: [
            "{children} children, {mapping} mapping, {runs} runs. Seed {seed}.".format(
                **rows.attrs
            ),
            table(
                ["lessons", "error (95%)", "on no", "on unknown", "on yes", "on unseen", "solved"],
                [
                    [
                        str(row["lessons"]),
                        with_interval(row, "error"),
                        *(percent(row[n]) for n in others),
                    ]
                    for row in rows[marks].to_dict("records")
                ],
            ),
            saved(options),
        ],
    )


@command(
    commands,
    (*SETTINGS, "force", "resume", "seed", *WORKERS),
    games=option(str, "How many (1,000 by default), or all for every deal once.", "N|all"),
    muddy_count=option(int, "Deal exactly this many muddy.", "K"),
    detail=option(str, "rounds gives a row for each child in each round.", "games|rounds"),
    out=option(Path, "A .csv or .parquet file.", "FILE"),
)
def batch(**options: Any) -> Outcome:
    """Play many games with one class, a row for each. Run it again to go on after a break."""
    with progress_bar("Playing") as progress:
        from environment.wording import counted
        from muddylab.experiments.batch import run_batch

        done = run_batch(progress=progress, **options)

    def shown() -> Iterator[Any]:
        yield f"{done.lineup.puzzle}. {counted(done.games, 'game')}. Seed {done.lineup.seed}."
        yield from done.lineup.describe()
        no_interval = "exact" if done.exact else "-"
        forms = {"solved": percent, "textbook": percent, "knew": percent, "rounds": "{:.2f}".format}
        yield table(
            ["", "mean", "95% interval"],
            [
                [
                    name,
                    form(getattr(done, name)),
                    " to ".join(map(form, done.intervals.get(name, ()))) or no_interval,
                ]
                for name, form in forms.items()
            ],
        )
        if done.lineup.practises:
            yield "The class learned as it played, so its rows are a learning curve."
        elif done.lineup.trained or done.lineup.settings.listener:
            yield (
                "These figures are for this one class. One trained from another seed may differ "
                "by far more; a sweep measures that."
            )
        if done.replay:
            yield Verbatim(f"The first game with a mistake: {done.replay}")
        yield saved(options, "the rows")

    return Outcome(done.summary, shown)


@command(commands, (*RESULTS, *WORKERS))
def sweep(
    plan: Annotated[
        Path, Argument(help="A TOML file of settings; a list is crossed.", metavar="PLAN.toml")
    ],
    **options: Any,
) -> Outcome:
    """Cross settings, with replicates. Run it again to go on after a break."""
    with progress_bar("Running") as progress:
        from muddylab.experiments.summary import summarise
        from muddylab.experiments.sweep import sweep
        from muddylab.plots.names import with_short_names

        runs = sweep(plan, progress=progress, **options)
    summary, varied = summarise(runs), runs.attrs["varied"]

    def shown() -> Iterator[Any]:
        yield f"{len(runs):,} runs of {len(summary):,} combinations. Seed {runs.attrs['seed']}."
        yield _sweep_table(with_short_names(summary, varied).to_dict("records"), varied)
        if refused := runs.attrs["refused"]:
            yield f"Left out {len(refused):,} refused combinations. The first: {refused[0]}"
        yield saved(options)

    counts = {"runs": len(runs), "failed": int(runs["failure"].notna().sum())}
    return Outcome(
        lambda: runs.attrs | counts | {"summary": records(summary)}, shown, _failures(runs)
    )


def _sweep_table(rows: list[dict[str, Any]], varied: list[str]) -> Table:
    """A row for each combination. Lesser measures make way, so that no name is broken."""
    columns = {name: [number(row[name]) for row in rows] for name in varied}
    columns["solved (95%)"] = [with_interval(row, "solved") for row in rows]
    for name in "textbook", "knew", "wrong", "error":
        if name in rows[0]:
            columns[name] = [percent(row[name]) for row in rows]
    for lesser in "textbook", "error", "knew":
        if width_of(columns) > console().width:
            columns.pop(lesser, None)
    return table(columns, zip(*columns.values(), strict=True))


@command(
    commands,
    (*UNRELIABLE, *RESULTS, *WORKERS),
    children=option(str, "The class sizes; 3,5,10,16,30,100,300,1000 by default.", "N,N"),
    teachers=option(str, "The teachers to compare, such as tutor,random,occam.", "NAMES"),
    mappings=option(str, "The mappings to compare, such as paper,count.", "NAMES"),
    learners=option(list[str], "A regressor to compare, or default. Repeat it for more.", "NAME"),
    budget=option(int, "Random lessons in the fixed-budget study; 40 by default."),
    cap=option(int, "The most lessons that a search tries; 5,000 by default."),
    sample=option(int, "Children searched in each run; 5 by default."),
    games=option(int, "Games in each run; 100 by default."),
    replicates=option(int, "Runs of each combination; 10 by default."),
)
def scale(**options: Any) -> Outcome:
    """The agent-count experiment: lessons, games solved, rounds and transfer against class size."""
    with progress_bar("Running") as progress:
        from muddylab.experiments.scale import scale
        from muddylab.experiments.summary import summarise

        runs = scale(progress=progress, **options)

    def shown() -> Iterator[Any]:
        summary, about = summarise(runs), runs.attrs

        yield f"Seed {about['seed']}."
        yield "Lessons to verify a child ({sample} sampled a run, at most {cap:,}):".format(**about)
        yield _scale_table(summary, "lessons", "lessons_given")
        yield f"After {about['budget']} random lessons:"
        yield _scale_table(summary, "budget", "error", "solved")
        yield "Rounds a game:"
        yield _scale_table(summary, "rounds", "rounds")
        yield "Games solved by children who were taught among 5:"
        yield _scale_table(summary, "transfer", "solved")
        yield from _left_out(runs)
        yield saved(options)

    return Outcome(lambda: runs.attrs | {"rows": records(runs)}, shown, _failures(runs))


def _scale_table(summary: Any, study: str, *measures: str) -> Table:
    """A row for each class size, and a column for each line of the study and each measure."""
    from muddylab.plots.names import arms_of

    columns = {"children": [str(size) for size in sorted(set(summary["children"]))]}
    for arm, rows in arms_of(summary, study).items():
        for measure in measures:
            heading = f"{arm}, {measure}" if len(measures) > 1 else arm
            cells = [_scale_cell(row, measure) for row in rows.to_dict("records")]
            columns[heading.replace(", ", "\n")] = cells
    return table(columns, zip(*columns.values(), strict=True))


def _left_out(runs: Any) -> Iterator[str]:
    """Why a line of a study is missing from its table, for each that no class size allowed."""
    if "note" not in runs:
        return
    names = [name for name in ("study", "mapping", "teacher", "learner") if name in runs]
    for (study, *line), notes in runs.groupby(names, sort=False)["note"]:
        if notes.astype("string").fillna("").str.startswith(("not possible", "not tried")).all():
            yield f"Left out of the {study} study: {', '.join(line)} is {notes.iloc[-1]}"


def _scale_cell(row: dict[str, Any], measure: str) -> str:
    if blank(row.get(measure)) and row.get("verified", 1) < 1:
        return "not reached"
    return percent(row.get(measure)) if measure in ("error", "solved") else number(row.get(measure))


def _failures(runs: Any) -> str:
    causes = runs["failure"].dropna()
    return f"{len(causes)} of {len(runs)} runs. The first: {causes.iloc[0]}" if len(causes) else ""
