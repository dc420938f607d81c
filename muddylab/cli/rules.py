"""The commands for rule files."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from muddylab.cli.options import Force, Seed
from muddylab.cli.shell import Outcome, Verbatim, command, progress_bar
from muddylab.cli.tables import percent

if TYPE_CHECKING:
    from learners.programs.learning import RuleNetwork

commands = typer.Typer(help="Learn, compile or generate a rule file.", no_args_is_help=True)
File = Annotated[Path, typer.Argument(help="A rule file.", metavar="FILE")]


@command(commands, ("teacher", "lessons", "hidden"))
def learn(file: File, seed: Seed = None, **settings: Any) -> Outcome:
    """Train one general three-layer network on the file, and verify it."""
    with progress_bar("Learning"):
        from muddylab.api import learn_rules

        network = learn_rules(file, seed=seed, **settings)
    return Outcome(
        network.summary, lambda: _shown(network, f"Learned from {network.lessons:,} lessons")
    )


@command(commands, name="compile")
def compile_(file: File, seed: Seed = None) -> Outcome:
    """Translate the file to a network with a hidden unit for each rule (C-IL2P), and verify it."""
    with progress_bar("Compiling"):
        from muddylab.api import compile_rules

        network = compile_rules(file, seed=seed)
    return Outcome(network.summary, lambda: _shown(network, "Compiled"))


@command(commands)
def tables(
    children: Annotated[int, typer.Option(help="How many children.", metavar="N")] = 3,
    out: Annotated[Path | None, typer.Option(help="Write here instead.", metavar="FILE")] = None,
    force: Force = False,
    seed: Seed = None,
) -> Outcome:
    """Print the paper's Tables 1 and 2 for any number of children. Nothing in this is random."""
    from environment.files import reserve, write_text
    from logic.programs.tables import paper_rules

    text = paper_rules(children)
    if out is not None:
        write_text(reserve(out, force), text)
    return Outcome(
        lambda: {"text": text}, lambda: [f"Wrote {out}." if out else Verbatim(text.rstrip())]
    )


def _shown(network: "RuleNetwork", made: str) -> Iterator[str]:
    shape = f"{len(network.inputs)}-{network.hidden}-{len(network.outputs)}"
    yield f"{network.program.source}: {len(network.program.rules):,} rules. Seed {network.seed}."
    yield f"{made}: a {shape} network with {network.weights:,} weights."
    tried = f"{'a sample of' if network.sampled else 'all'} {network.situations:,} situations"
    why = " (there are too many to try them all)" * network.sampled
    if network.verified:
        yield f"Verified on {tried}{why}."
    else:
        yield f"Not verified: wrong on {percent(network.error)} of {tried}{why}."
    for clash in network.contradictions[:10]:
        yes, no = (
            ", ".join(side[:8]) + ", ..." * (len(side) > 8) for side in (clash.yes, clash.no)
        )
        yield (
            f"Left out {clash.situations:,} situations in which {clash.conclusion} is both yes "
            f"({yes}) and no ({no}), such as: {', '.join(clash.example) or 'nothing given'}."
        )
    if len(network.contradictions) > 10:
        yield f"And {len(network.contradictions) - 10:,} more contradictions, which --json lists."
