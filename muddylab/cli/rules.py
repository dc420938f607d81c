"""The commands for rule files."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from environment.wording import counted
from muddylab.cli.options import Force, Seed
from muddylab.cli.shell import Outcome, Verbatim, command, progress_bar
from muddylab.cli.tables import percent

if TYPE_CHECKING:
    from learners.programs.network import RuleNetwork

commands = typer.Typer(help="Learn, compile or generate a rule file.", no_args_is_help=True)
File = Annotated[Path, typer.Argument(help="A rule file.", metavar="FILE")]
MOST_CLASHES = 10


@command(commands, ("teacher", "lessons", "hidden"))
def learn(file: File, seed: Seed = None, **settings: Any) -> Outcome:
    """Train one general three-layer network on the file, and verify it."""
    with progress_bar("Learning") as progress:
        from environment.rule_files import load_program
        from learners.programs.learning import learn_program
        from learners.teachers import choose_teacher
        from logic.chance import settle_seed

        teacher = choose_teacher(settings.get("teacher"), settings.get("lessons"))
        network = learn_program(
            load_program(file), teacher, settings.get("hidden"), settle_seed(seed), progress
        )
        return _outcome(
            network, f"Learned from {counted(network.lessons, 'lesson')}", teacher.verifies
        )


@command(commands, name="compile")
def compile_(file: File, seed: Seed = None) -> Outcome:
    """Translate the file to a network with a hidden unit for each rule (C-IL2P), and verify it."""
    with progress_bar("Compiling"):
        from muddylab.api import compile_rules

        network = compile_rules(file, seed=seed)
        return _outcome(network, "Compiled", promised=True)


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


def _outcome(network: "RuleNetwork", made: str, promised: bool) -> Outcome:
    """It is a failure if the network was `promised` to be verified, and is not."""
    failure = "the network is not verified." if not network.verified and promised else ""
    return Outcome(network.summary, lambda: _shown(network, made), failure)


def _shown(network: "RuleNetwork", made: str) -> Iterator[str]:
    rules = counted(len(network.program.rules), "rule")
    yield f"{network.program.source}: {rules}. Seed {network.seed}."
    yield f"{made}: a {network.shape} network with {network.weights:,} weights."
    yield _verdict(network)
    if network.counterexample is not None:
        yield f"It is wrong given: {', '.join(network.counterexample) or 'nothing'}."
    for clash in network.contradictions[:MOST_CLASHES]:
        how_many = f"{clash.situations:,}" if network.listed else "the"
        yield f"Left out {how_many} situations in which {clash}."
    if (more := len(network.contradictions) - MOST_CLASHES) > 0:
        yield f"And {more:,} more contradictions, which --json lists."


def _verdict(network: "RuleNetwork") -> str:
    count = network.situations
    situations = f"{count:,} situations"
    if count >= 10**15:
        situations = f"situations (over 10^{len(str(count)) - 1})"
    if network.verified:
        return f"Verified on all {situations}{'' if network.listed else ', by a proof'}."
    if network.error:
        tried = "all" if network.listed else "a sample of"
        return f"Not verified: wrong on {percent(network.error)} of {tried} {situations}."
    if network.counterexample is not None:
        return f"Not verified: right on a sample of {situations}, but a search found a mistake."
    return f"Not verified: tested on {situations} with no mistake, but the proof did not finish."
