"""The paper's three claims for one general network, against compiling a unit for each rule."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from learners.course import child_keys
from learners.lessons import Lessons, Schedule, Situations, Syllabus
from learners.mappings import PaperMapping
from learners.networks import HIDDEN, Networks
from learners.programs.compiler import CompiledProgram
from learners.programs.mapping import ProgramMapping
from learners.progress import Progress, quietly
from learners.teachers.random import SCHEDULE, draw_lessons
from learners.teachers.tutor import NotVerified, Tutor
from learners.training import train_class
from learners.verification import wrong_answers
from logic.answers import NO, UNKNOWN, YES, Array
from logic.errors import whole
from logic.muddy import MuddyChildren
from logic.programs.interpreter import Interpreter
from logic.programs.mind import OWN
from logic.programs.parser import parse_program
from logic.programs.program import Program
from logic.programs.tables import paper_rules
from muddylab.experiments.intervals import student
from muddylab.experiments.output import Output
from muddylab.experiments.resuming import Request
from muddylab.experiments.runs import Row, run_all
from muddylab.experiments.workers import Workers
from muddylab.experiments.workspace import workspace

SIZES = range(3, 11)
CHILDREN = 5
"""The class whose Table 1, of 31 rules, is taught piece by piece."""
_THOROUGH = SCHEDULE._replace(epochs=600, alpha=0.003)
_GENTLE = Schedule(epochs=600, rate=0.02, alpha=0.0)  # A penalty would wear compiled weights away.


class _Table(NamedTuple):
    """Table 1 and the situations of correct play, in which each rule fires in just one."""

    program: Program
    signals: Array
    by_mapping: dict[str, Situations]
    fires: Array


def claims(
    *,
    runs: int = 30,
    seed: int | None = None,
    out: str | Path | None = None,
    format: str | None = None,
    force: bool = False,
    progress: Progress = quietly,
) -> pd.DataFrame:
    """One row for each `study`, `arm` and `x`, with the mean `value` and its 95% interval.

    hidden, weights: the size of each kind of network for Table 1, against children.
    verified: the share of children whom the tutor verifies with a far smaller learner.
    kept: the share of earlier rules still answered rightly, against rules taught so far.
    guessed: the share of rules answered rightly though left out of the lessons, against children.
    background: error against random lessons, starting with half of the rules compiled or none.

    Args:
        runs: how many networks are trained for each mean of the last three studies.

    The other arguments are as for `sweep`.

    >>> claims(runs=2, seed=1)["study"].unique().tolist()  # doctest: +SKIP
    ['hidden', 'weights', 'verified', 'kept', 'guessed', 'background']
    """
    runs = whole("runs", runs, 2, 1000)
    with workspace(Request("claims", {"runs": runs}, seed), Output.of(out, format, force)) as space:
        keys = child_keys(space.seed, np.arange(runs))
        studies = [
            _sizes(space.seed),
            _baselines(space.seed),
            _kept(keys),
            _guessed(keys),
            _background(keys),
        ]
        found = run_all(space, _rows, studies, Workers(1), progress, may_fail=False)
        table = pd.DataFrame([row for study in found for row in study["rows"]])
        table.attrs = {"seed": space.seed, "runs": runs}
        space.publish(table)
    return table


def _rows(study: "Findings") -> Row:
    rows = []
    for name, arm, x, values in study:
        low, high = student(np.asarray(values, float))
        row = {"study": name, "arm": arm, "x": x, "value": float(np.mean(values))}
        rows.append(row | {"low": float(np.clip(low, 0, None)), "high": float(high)})
    return {"rows": rows}


Findings = Iterator[tuple[str, str, int, Any]]


def _within_a_round(whole_file: Program) -> Program:
    """Table 1's rules, without those that carry knowledge on to the next round."""
    rules = tuple(rule for rule in whole_file.rules if not rule.next)
    return replace(whole_file, rules=rules, opening=())


def _table_1(children: int) -> _Table:
    whole_file = parse_program(paper_rules(children))
    mapping = ProgramMapping(whole_file)
    inputs, answers = mapping.syllabi(MuddyChildren(children))[0].everything()
    column = dict(zip(mapping.labels(MuddyChildren(children), 0), inputs.T, strict=True))
    program = _within_a_round(whole_file)
    signals = (
        np.column_stack([column.get(str(s), np.zeros(len(inputs))) for s in program.signals]) > 0
    )
    fires = [
        signals[:, [program.signals[literal.signal] for literal in rule.body]].all(axis=1).argmax()
        for rule in program.rules
    ]
    others = range(2, children + 1)
    paper = [column[f"K1 p{j}"] for j in others]
    paper.append(sum(k * column[f"K1 q{k}"] for k in range(1, children + 1)))
    paper.append(np.max([column[f"K{j} p{j}"] for j in others], axis=0))
    by_mapping = {"the file's inputs": inputs, "paper mapping": np.column_stack(paper)}
    situations = {name: Situations(x, answers) for name, x in by_mapping.items()}
    return _Table(program, signals, situations, np.array(fires))


def _teach(networks: Networks, situations: Situations, rows: list[Array]) -> None:
    lessons = Lessons.of(
        situations.take(np.concatenate(rows)), np.ones(sum(map(len, rows))), [*map(len, rows)]
    )
    networks.fit(np.arange(len(networks)), lessons, _THOROUGH)


def _sizes(seed: int) -> Findings:
    for children in SIZES:
        whole_file = parse_program(paper_rules(children))
        mapping = ProgramMapping(whole_file)
        general = train_class(MuddyChildren(children), mapping, Tutor(), seed).learners
        assert isinstance(general, Networks)
        arms = {
            "general": [general.layers(child) for child in range(children)],
            "compiled": [CompiledProgram(_within_a_round(whole_file)).layers],
        }
        for arm, each in arms.items():
            yield "hidden", arm, children, [len(layers[1]) for layers in each]
            yield "weights", arm, children, [sum(map(np.count_nonzero, layers)) for layers in each]


def _baselines(seed: int) -> Findings:
    """The control for the first claim: with the paper's inputs, will any learner do?"""
    from sklearn.linear_model import LinearRegression  # Slow to import, and only this needs it.

    arms: dict[str, dict[str, Any]] = {
        "linear model": {"learner": LinearRegression()},
        "one hidden unit": {"hidden": 1},
    }
    for children in SIZES:
        for arm, learner in arms.items():
            try:
                trained = train_class(
                    MuddyChildren(children), PaperMapping(), Tutor(), seed, **learner
                )
            except NotVerified:
                yield "verified", arm, children, [False]
                continue
            yield "verified", arm, children, trained.verified_children
            if "learner" in learner:
                yield "weights", arm, children, [trained.learner(1).coef_.size + 1]


def _kept(keys: Array) -> Findings:
    table = _table_1(CHILDREN)
    situations, who = table.by_mapping["paper mapping"], np.arange(len(keys))
    unknowns = np.flatnonzero(situations.answers[:, 0] == UNKNOWN)
    orders = np.array([np.random.default_rng(key).permutation(table.fires) for key in keys])
    for arm in "no rehearsal", "rehearsing unknowns", "rehearsing everything":
        networks = Networks.new(keys, situations.inputs.shape[1])
        for taught in range(1, len(table.fires) + 1):
            rules = orders[:, 0 if arm == "rehearsing everything" else taught - 1 : taught]
            rows = [own if arm == "no rehearsal" else np.append(own, unknowns) for own in rules]
            _teach(networks, situations, rows)
            if taught > 1:
                right = ~wrong_answers(networks, who, situations)
                yield "kept", arm, taught, right[who[:, None], orders[:, : taught - 1]].mean(axis=1)


def _guessed(keys: Array) -> Findings:
    for children in 3, 4, 5, 6:
        table = _table_1(children)
        for arm, situations in table.by_mapping.items():
            right, everything = [], np.arange(len(situations.inputs))
            for row in table.fires:
                networks = Networks.new(keys, situations.inputs.shape[1])
                _teach(networks, situations, [np.delete(everything, row)] * len(keys))
                right.append(~wrong_answers(networks, np.arange(len(keys)), situations)[:, row])
            yield "guessed", f"general, {arm}", children, np.mean(right, axis=0)
        guesses = []
        for index, row in enumerate(table.fires):
            rest = _Without(table.program, [index])
            guesses.append(
                Interpreter(table.program).value(rest.settle(table.signals[[row]]), OWN) != UNKNOWN
            )
        yield "guessed", "compiled", children, [np.mean(guesses)]


class _Without(CompiledProgram):
    """The compiled network of a program that lacks some rules, with all its inputs and outputs."""

    def __init__(self, program: Program, missing: Any) -> None:
        kept = replace(
            program, rules=tuple(r for i, r in enumerate(program.rules) if i not in missing)
        )
        vars(kept)["signals"] = program.signals
        super().__init__(kept)


def _background(keys: Array) -> Findings:
    """Every arm has a +1 or -1 input for each signal, and an output each for yes and for no."""
    table, who = _table_1(CHILDREN), np.arange(len(keys))
    inputs, answers = 2.0 * table.signals - 1, table.by_mapping["paper mapping"].answers
    targets = np.column_stack([answers == YES, answers == NO])
    syllabus = Syllabus(Situations(inputs, 4 * targets - 2))  # Codes are twice their targets.
    count = len(table.fires)

    def half_compiled(key: int) -> Any:
        rng = np.random.default_rng(key)
        yes_rules = (count + 1) // 2
        missing = [
            *rng.permutation(yes_rules)[::2],
            *(yes_rules + rng.permutation(count - yes_rules)[::2]),
        ]
        first, biases, second, out_biases = _Without(table.program, missing).layers
        free = rng.uniform(
            -0.1, 0.1, (len(first) + 3, HIDDEN)
        )  # Units for what it has yet to learn.
        return (
            np.hstack([first, free[3:]]),
            np.append(biases, free[0]),
            np.vstack([second, free[1:3].T / 10]),
            out_biases,
        )

    starts = [half_compiled(key) for key in keys]
    for lessons in 0, 5, 10, 20, 40, 80, 160:
        arms = {
            "half the rules compiled": (Networks.of(starts), _GENTLE),
            "from nothing, same size": (
                Networks.new(keys, inputs.shape[1], 2, len(starts[0][1])),
                SCHEDULE,
            ),
        }
        arms["from nothing, same size"][0].bias[:] = -1  # Until taught, it concludes nothing.
        for arm, (networks, schedule) in arms.items():
            if lessons:
                networks.fit(
                    who, draw_lessons(syllabus, keys, np.full(len(keys), lessons)), schedule
                )
            said = networks.predict(who.repeat(len(inputs)), np.tile(inputs, (len(keys), 1))) > 0
            wrong = (said.reshape(len(keys), -1, 2) != targets).any(axis=2)
            yield "background", arm, lessons, wrong.mean(axis=1)
