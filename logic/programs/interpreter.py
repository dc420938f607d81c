"""Running a program on many situations at once.

A situation is a row of booleans, one for each of the program's signals.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from logic.answers import UNKNOWN, WORDS, Array
from logic.errors import unknown
from logic.programs.collector import without_collection
from logic.programs.parser import parse_signal
from logic.programs.program import Atom, Program, Rule, Signal


class Engine(ABC):
    """Something that draws a program's conclusions."""

    def __init__(self, program: Program) -> None:
        self.program = program

    @abstractmethod
    def settle(self, given: Array) -> Array:
        """(rows, signals): what was given, and all that follows from it within the round."""

    @abstractmethod
    def advance(self, settled: Array) -> Array:
        """(rows, signals): what the `next` rules hand to the following round."""

    def value(self, on: Array, atom: Atom) -> Array:
        """An atom's answer code. Unknown when neither of its signals is on, or both are."""
        codes, signals = np.full(len(on), UNKNOWN, np.int8), self.program.signals
        for yes, sign in (True, 1), (False, -1):
            if (column := signals.get(Signal(atom, yes))) is not None:
                codes += on[:, column] * np.int8(sign)
        return codes

    def answers(self, inputs: Array) -> Array:
        """(rows, conclusions) answer codes for (rows, inputs) booleans."""
        settled = self.settle(spread(self.program, inputs))
        stages = settled, self.advance(settled)
        values = [self.value(stages[later], atom) for atom, later in self.program.conclusions]
        return np.stack(values, axis=1)

    def conclude(self, *given: str) -> dict[str, str]:
        """Each conclusion in the one situation where just the named inputs hold."""
        return name_answers(self.program, self.answers(situation(self.program, given))[0])


class Interpreter(Engine):
    """Fires each rule once, in order. A signal's column is held as the bits of one integer."""

    @without_collection()
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        column = program.signals
        self._rules = [
            (
                rule,
                [(column[one.signal], one.absent) for one in rule.body],
                column[rule.head.signal],
            )
            for rule in program.rules
        ]

    def settle(self, given: Array) -> Array:
        on = to_bits(given)
        for _, head, fires in self._fire(on, len(given), later=False):
            on[head] |= fires
        return to_columns(on, len(given))

    def advance(self, settled: Array) -> Array:
        handed = [0] * settled.shape[1]
        for _, head, fires in self._fire(to_bits(settled), len(settled), later=True):
            handed[head] |= fires
        return to_columns(handed, len(settled))

    def _fire(self, on: list[int], rows: int, later: bool) -> Iterator[tuple[Rule, int, int]]:
        everywhere = (1 << rows) - 1
        for rule, body, head in self._rules:
            if rule.next == later:
                fires = everywhere
                for column, absent in body:
                    fires &= ~on[column] if absent else on[column]
                yield rule, head, fires

    def contradictions(self, inputs: Array) -> tuple[Array, list["Contradiction"]]:
        """Which situations make some atom both yes and no, and the rules that do it."""
        program, rows = self.program, len(inputs)
        settled = self.settle(spread(program, inputs))
        on, found, anywhere = to_bits(settled), [], 0
        for later, stage in (False, on), (True, to_bits(self.advance(settled))):
            clashes = {
                signal.atom: both
                for signal, column in program.signals.items()
                if signal.yes
                and signal.opposite in program.signals
                and (both := stage[column] & stage[program.signals[signal.opposite]])
            }
            labels: dict[Signal, list[str]] = {}
            for rule, _, fires in self._fire(on, rows, later):
                if fires & clashes.get(rule.head.signal.atom, 0):
                    labels.setdefault(rule.head.signal, []).append(rule.label)
            for atom, both in clashes.items():
                sides = (labels.get(Signal(atom, yes), ["an input"]) for yes in (True, False))
                example = name_inputs(program, inputs[(both & -both).bit_length() - 1])
                name = f"next {atom}" if later else str(atom)
                found.append(Contradiction(name, both.bit_count(), example, *sides))
                anywhere |= both
        return to_columns([anywhere], rows)[:, 0], found


@dataclass(frozen=True)
class Contradiction:
    """In some `situations`, of which `example` is one, the rules `yes` and `no` both fire."""

    conclusion: str
    situations: int
    example: list[str]
    yes: list[str]
    no: list[str]

    def __str__(self) -> str:
        yes, no = _some(self.yes), _some(self.no)
        example = ", ".join(self.example) or "nothing given"
        return f"{self.conclusion} is both yes ({yes}) and no ({no}), such as: {example}"


def _some(labels: list[str]) -> str:
    return ", ".join(labels if len(labels) <= 8 else [*labels[:8], "..."])


def spread(program: Program, inputs: Array) -> Array:
    """(rows, inputs) booleans as (rows, signals), with every other signal off."""
    given = np.zeros((len(program.signals), len(inputs)), bool)
    given[[program.signals[signal] for signal in program.inputs]] = inputs.T
    return given.T


def situation(program: Program, given: Iterable[str]) -> Array:
    """(1, inputs): the situation in which the named inputs hold."""
    columns = {signal: column for column, signal in enumerate(program.inputs)}
    row = np.zeros((1, len(columns)), bool)
    for name in given:
        if (signal := parse_signal(name)) not in columns:
            raise unknown("input", name, map(str, program.inputs))
        row[0, columns[signal]] = True
    return row


def name_inputs(program: Program, row: Array) -> list[str]:
    """The inputs that hold in one situation."""
    return [str(program.inputs[column]) for column in np.flatnonzero(row)]


def name_answers(program: Program, codes: Array) -> dict[str, str]:
    return {name: WORDS[code] for name, code in zip(program.conclusion_names, codes, strict=True)}


def to_bits(columns: Array) -> list[int]:
    packed = np.packbits(columns.T, axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in packed]


def to_columns(bits: list[int], rows: int) -> Array:
    size = (rows + 7) // 8
    packed = np.frombuffer(b"".join(one.to_bytes(size, "little") for one in bits), np.uint8)
    return np.unpackbits(packed.reshape(len(bits), size), 1, rows, "little").view(bool).T
