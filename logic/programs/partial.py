"""Running a program on partial situations, in which some inputs are still open."""

from typing import NamedTuple

import numpy as np

from logic.answers import NO, UNKNOWN, YES, Array
from logic.programs.interpreter import spread, to_bits, to_columns
from logic.programs.program import Program, Rule, Signal


class Partial(NamedTuple):
    """(rows, inputs) booleans: the inputs that are surely on, and those that may be."""

    surely: Array
    maybe: Array

    @property
    def open(self) -> Array:
        undecided: Array = self.maybe & ~self.surely
        return undecided

    def take(self, rows: Array | slice) -> "Partial":
        return Partial(self.surely[rows], self.maybe[rows])


class Outlook(NamedTuple):
    """What can be said of one conclusion in each partial situation.

    `answer` holds for every way of filling the row in, unless some input is `awaited`, which is
    (rows, inputs) booleans. A row is `void` if every way of filling it in is contradictory.
    """

    answer: Array
    awaited: Array
    void: Array


class _Step(NamedTuple):
    body: list[tuple[int, bool]]
    head: int


class PartialInterpreter:
    """Follows the rules for one conclusion in three-valued logic: on, off or open.

    Columns are the program's signals, and then the same again for the next round. Only the rules
    that bear on the conclusion or on a contradiction are run.
    """

    def __init__(self, program: Program, conclusion: int) -> None:
        self.program = program
        atom, later = program.conclusions[conclusion]
        self._yes, self._no = (self._column(Signal(atom, yes), later) for yes in (True, False))
        self._opposed = [
            (self._column(signal, stage), self._column(signal.opposite, stage))
            for signal in program.signals
            for stage in (False, True)
            if signal.yes and signal.opposite in program.signals
        ]
        wanted = {self._yes, self._no}.union(*self._opposed)
        self._steps: list[_Step] = []
        for step in map(self._step, reversed(program.rules)):
            if step.head in wanted:
                wanted.update(column for column, _ in step.body)
                self._steps.append(step)
        self._steps.reverse()
        self.conditions = sum(len(step.body) + 1 for step in self._steps)

    def _column(self, signal: Signal, later: bool) -> int:
        signals = self.program.signals
        if signal not in signals:
            return 2 * len(signals)  # One more column, which is always off.
        return signals[signal] + later * len(signals)

    def _step(self, rule: Rule) -> _Step:
        body = [(self.program.signals[one.signal], one.absent) for one in rule.body]
        return _Step(body, self._column(rule.head.signal, rule.next))

    def outlook(self, partial: Partial) -> Outlook:
        program, rows = self.program, len(partial.surely)
        everywhere, blank = (1 << rows) - 1, [0] * (len(program.signals) + 1)
        surely, maybe = (to_bits(spread(program, side)) + blank for side in partial)
        may_fire = []
        for body, head in self._steps:
            fires = might = everywhere
            for column, absent in body:
                fires &= ~maybe[column] if absent else surely[column]
                might &= ~surely[column] if absent else maybe[column]
            surely[head] |= fires
            maybe[head] |= might
            may_fire.append(might)
        void = 0
        for one, other in self._opposed:
            void |= surely[one] & surely[other]

        # A sure yes settles it: wherever no follows as well, the situation is left out.
        undecided = everywhere & ~(surely[self._yes] | surely[self._no])
        awaited = [0] * len(surely)
        for column in self._yes, self._no:
            awaited[column] = undecided & maybe[column]
        for (body, head), might in zip(reversed(self._steps), reversed(may_fire), strict=True):
            if matters := awaited[head] & might:
                for column, _ in body:
                    awaited[column] |= matters & maybe[column] & ~surely[column]
        yes, no, voids = to_columns([surely[self._yes], surely[self._no], void], rows).T
        inputs = to_columns([awaited[program.signals[one]] for one in program.inputs], rows)
        answer = np.where(yes, YES, np.where(no, NO, UNKNOWN))
        return Outlook(answer, inputs & partial.open, voids)
