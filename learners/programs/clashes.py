"""The contradictions that children run into when they play by a rule file.

A file may contradict itself harmlessly, in situations that no game leads to. The paper's own
tables do. So these are found by playing.
"""

from functools import lru_cache

import numpy as np

from learners.experience import gather
from logic.answers import Array
from logic.programs.interpreter import Contradiction, Interpreter, name_inputs
from logic.programs.mind import ProgramMind
from logic.programs.program import Program, Signal
from logic.puzzle import Puzzle
from logic.transcript import distinct_rows

EVERY_DEAL_UP_TO = 8
"""A larger class plays 2^8 random deals, unless every deal is asked for."""
MOST_NAMED = 3


def describe_clashes(program: Program, puzzle: Puzzle, every_deal: bool = False) -> list[str]:
    """A sentence for each of the first few contradictions; none if the file can be followed."""
    clashes = clashes_in_play(program, puzzle, every_deal)
    lines = [
        f"The rules contradict each other in situations where {clash}."
        for clash in clashes[:MOST_NAMED]
    ]
    if len(clashes) > MOST_NAMED:
        lines.append(f"They do so for {len(clashes):,} conclusions in all.")
    return lines


@lru_cache(maxsize=2)
def clashes_in_play(program: Program, puzzle: Puzzle, every_deal: bool, /) -> list[Contradiction]:
    """The contradictions in the situations that the file's own followers meet."""
    heads = {one.signal for one in (*program.opening, *(rule.head for rule in program.rules))}
    if not any(signal.opposite in program.signals for signal in heads):
        return []
    if every_deal or puzzle.children <= EVERY_DEAL_UP_TO:
        deals = puzzle.every_deal()
    else:
        deals = puzzle.deal(0, np.arange(2**EVERY_DEAL_UP_TO))
    interpreter = Interpreter(program)
    mind = ProgramMind(interpreter)
    met = gather(puzzle, [mind] * puzzle.children, mind, mind.given, deals)
    given = np.concatenate([one.inputs for one in met.values()]).astype(bool)
    given = given[np.sort(distinct_rows(given)[0])]
    inputs = given[:, [program.signals[signal] for signal in program.inputs]]
    # `next` rules run on a broadcast that these situations precede. Their clashes show a round on.
    _, found = interpreter.contradictions(inputs)
    now = [one for one in found if not one.conclusion.startswith("next ")]
    remembered = _remembered_clashes(program, given, inputs)
    atoms = {one.conclusion for one in remembered}
    return remembered + [one for one in now if one.conclusion not in atoms]


def _remembered_clashes(program: Program, given: Array, inputs: Array) -> list[Contradiction]:
    """The atoms that `start` or the `next` rules made both yes and no."""

    def sources(signal: Signal) -> list[str]:
        labels = [rule.label for rule in program.rules if rule.next and rule.head.signal == signal]
        return labels + [f"line {one.line}" for one in program.opening if one.signal == signal]

    found = []
    for signal, column in program.signals.items():
        if signal.yes and signal.opposite in program.signals:
            rows = np.flatnonzero(given[:, column] & given[:, program.signals[signal.opposite]])
            if len(rows):
                example = name_inputs(program, inputs[rows[0]])
                yes, no = (sources(side) or ["an input"] for side in (signal, signal.opposite))
                found.append(Contradiction(str(signal.atom), len(rows), example, yes, no))
    return found
