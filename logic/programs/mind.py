"""Playing the game by a rule file, which is written from child 1's side.

Each child reads the file with itself as child 1, and the others numbered onwards round the class.
"""

import re
from typing import NamedTuple

import numpy as np

from logic.answers import NO, YES, Array, Batch
from logic.errors import BadInput
from logic.mind import Mind
from logic.muddy import MuddyChildren
from logic.programs.interpreter import Engine
from logic.programs.program import Atom, Program
from logic.puzzle import Puzzle
from logic.view import View

OWN = Atom(1, "p1")


class RuleMemory(NamedTuple):
    """The (..., signals) that `start` or the `next` rules handed on, and the highest q in them."""

    signals: Array
    at_least: Batch


def _numbered(letter: str, atom: Atom) -> int | None:
    match = re.fullmatch(rf"{letter}(\d{{1,9}})", atom.name)
    return int(match[1]) if match and atom.agent else None


def class_size(program: Program) -> int:
    """The number of children that the file declares, or else the highest that it mentions."""
    atoms = [signal.atom for signal in program.signals]
    return program.children or max(max(a.agent, _numbered("p", a) or 1) for a in atoms)


class ProgramMind(Mind):
    """Says what the file concludes about `K1 p1`."""

    uses_chance = False

    def __init__(self, engine: Engine) -> None:
        self.engine, self.program = engine, engine.program
        self._sights, self._said, self._own = [], [], []
        self._q = np.zeros(len(self.program.signals), np.int16)
        for (atom, yes), column in self.program.signals.items():
            child = _numbered("p", atom)
            if atom == OWN:
                self._own.append((column, 0, yes))
            elif child and atom.agent == 1:
                self._sights.append((column, child - 1, yes))
            elif child and atom.agent == child:
                self._said.append((column, child - 1, yes))
            elif yes and atom.agent == 1:
                self._q[column] = min(_numbered("q", atom) or 0, 2**15 - 1)
        outside = {column for column, _, _ in self._sights + self._said}
        inputs = {self.program.signals[signal] for signal in self.program.inputs}
        self.input_columns = sorted(outside | inputs)

    def check(self, puzzle: Puzzle) -> None:
        program, children = self.program, puzzle.children
        if not isinstance(puzzle, MuddyChildren):
            raise BadInput("A rule file is about muddy children. Leave out rules or puzzle.")
        if OWN not in program.derived:
            raise BadInput(
                f"{program.source} never concludes K1 p1 or K1 ~p1, so no child can answer."
            )
        for literal in program.literals:
            atom = literal.signal.atom
            child = _numbered("p", atom)
            for number in atom.agent or 1, 1 if child is None else child:
                if not 1 <= number <= children:
                    raise program.error(
                        literal, f"unknown agent {number} in a class of {children}."
                    )
            concluded = atom in program.derived or atom in program.remembered
            if concluded and atom.agent > 1:
                raise program.error(
                    literal, f"child 1 cannot conclude {atom}; it can only hear it."
                )
            given = (child and atom.agent in (1, child)) or (
                _numbered("q", atom) and atom.agent == 1
            )
            if not (given or concluded):
                raise program.error(literal, f"nothing in the game or the file gives {atom}.")
        if class_size(program) != children:
            raise BadInput(
                f"{program.source} is written for {class_size(program)} children, not {children}."
            )

    def start(self, view: View) -> RuleMemory:
        signals = np.zeros((*np.shape(view.seen), len(self.program.signals)), bool)
        signals[..., [self.program.signals[one.signal] for one in self.program.opening]] = True
        return self._memory_of(signals)

    def given(self, view: View, memory: RuleMemory) -> Array:
        """(..., signals): what was handed on, what the child sees, and what it has heard."""
        given = memory.signals.copy()
        for column, offset, yes in self._sights:
            muddy = _of_child(view, view.foreheads, offset)
            visible = _of_child(view, view.puzzle.sight[view.seat], offset)
            given[..., column] |= muddy if yes else visible & ~muddy
        _hear(given, view, self._said)
        return given

    def output(self, view: View, memory: RuleMemory) -> Batch:
        given = self.given(view, memory)
        settled = self.engine.settle(given.reshape(-1, given.shape[-1]))
        return self.engine.value(settled, OWN).reshape(given.shape[:-1]) / 2

    def remember(self, view: View, memory: RuleMemory) -> RuleMemory:
        # The round's conclusions stand as they were drawn, before its broadcast.
        before = self.given(view.hearing(view.heard.until(view.heard.rounds - 1)), memory)
        settled = self.engine.settle(before.reshape(-1, before.shape[-1])).reshape(before.shape)
        _hear(settled, view, self._said + self._own)
        handed = self.engine.advance(settled.reshape(-1, before.shape[-1]))
        # A missed broadcast is not a quiet round: it teaches the child nothing.
        missed = np.asarray(view.heard.missed)[..., None]
        return self._memory_of(np.where(missed, memory.signals, handed.reshape(before.shape)))

    def _memory_of(self, signals: Array) -> RuleMemory:
        at_least = (signals * self._q).max(axis=-1)
        return RuleMemory(signals, at_least if at_least.ndim else int(at_least))


def _hear(signals: Array, view: View, speakers: list[tuple[int, int, bool]]) -> None:
    for column, offset, yes in speakers:
        signals[..., column] = _of_child(view, view.heard.answers, offset) == (YES if yes else NO)


def _of_child(view: View, values: Array, offset: int) -> Array:
    """From (..., n) values, that of the child `offset` seats on from each viewer."""
    shape, children = np.shape(view.seen), view.puzzle.children
    seats = np.broadcast_to((view.seat + offset) % children, shape)
    each = np.broadcast_to(values, (*shape, children))
    return np.take_along_axis(each, seats[..., None], axis=-1)[..., 0]
