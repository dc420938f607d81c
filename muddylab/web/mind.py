"""Inside the selected child: its network, its memory and the number that it puts out."""

import re
from typing import Any

import numpy as np
from markupsafe import Markup

from environment.record import Moment
from environment.wording import counted
from learners.listeners.fuzzy import FuzzyMind
from learners.network_mind import NetworkMind
from learners.programs.compiler import CompiledProgram
from learners.regressors import layers_of
from logic.answers import WORDS, Array
from logic.bayes import BayesMind
from logic.exact import ExactMind
from logic.mind import Memory, Mind
from logic.programs.mind import ProgramMind
from logic.rules import RulesMind
from muddylab.web.chart import chart
from muddylab.web.inspector import is_asked
from muddylab.web.markup import join, tag
from muddylab.web.network import MOST_NODES, Layer, network, scale
from muddylab.web.showing import Showing, name_of

_WITHOUT_NETWORK: dict[type[Mind], str] = {
    ExactMind: "It is the exact reasoner: it answers from the worlds that it cannot tell apart.",
    RulesMind: "It follows the paper's rules: no after another's yes, yes if it knows of more "
    "muddy children than it sees, and otherwise unknown.",
    BayesMind: "Its output is the probability that it is muddy, given how often the others slip.",
    ProgramMind: "It follows the rule file, one rule at a time.",
}
_PLAINER = {
    r"(\d+) muddy": r"mud on \1",
    r"(\w+) said": r"answer of \1",
    r"(\w+) since": r"round \1 decided",
}
_TERMS = {
    "seen": "the number of muddy children that it sees",
    "at_least": "the number that it knows to be muddy",
    "claim": "1 once another child has said yes",
}
_TEMPERAMENTS = {
    "liar": "a liar swaps yes and no",
    "silent": "a silent child always says unknown",
    "hasty": "a hasty child says yes a round before it can know",
    "slips": "it slips",
}


def mind_panel(showing: Showing, width: int) -> Markup:
    name, moment = name_of(showing.puzzle, showing.place.child - 1), showing.inspected
    if moment is None or not is_asked(showing):
        idle = f"{name} is not asked at this moment, so its mind gives no output."
        return tag("p", idle, " Click one of its answers in the timeline.", class_="note")
    meant = float(np.ravel(moment.mind.sincere.output(moment.view, moment.memory))[0])
    return join(
        [
            _workings(moment, width),
            scale(meant, moment.mind.thresholds, width),
            _temperament(showing, moment, meant),
            _memory(showing, moment, width),
        ]
    )


def _workings(moment: Moment, width: int) -> Markup:
    mind = moment.mind.sincere
    if isinstance(mind, FuzzyMind):
        return _fuzzy(mind, moment, width)
    if isinstance(mind, ProgramMind) and isinstance(mind.engine, CompiledProgram):
        return _compiled(mind, mind.engine, moment, width)
    if not isinstance(mind, NetworkMind):
        return tag("p", _WITHOUT_NETWORK.get(type(mind), f"Its mind is {mind!r}."))

    learner = mind.learner(moment.view.seat)
    inputs = _inputs(mind.mapping, moment)
    if (layers := layers_of(learner)) is None:
        given = ", ".join(
            f"{n} {v:g}" for n, v in zip(inputs.labels or [], inputs.values, strict=True)
        )
        return tag("p", f"Its learner is {learner!r:.200}, which is given: {given}.")
    names = ["answer", "memory change"] if len(layers[3]) == 2 else None
    return _drawn(inputs, layers, names, width, "")


def _drawn(inputs: Layer, layers: Any, outputs: list[str] | None, width: int, words: str) -> Markup:
    weights, biases, out_weights, out_biases = layers
    hidden = np.tanh(inputs.values @ weights + biases)
    units = [inputs, Layer(hidden), Layer(hidden @ out_weights + out_biases, outputs)]
    return _explained(units, [weights, out_weights], width, words)


def _explained(units: list[Layer], weights: list[Array], width: int, words: str) -> Markup:
    sizes = [len(layer.values) for layer in units]
    notes = [
        f"A {'-'.join(map(str, sizes))} network.",
        "Thick lines are large weights, and dashed ones negative.",
    ]
    if max(sizes) > MOST_NODES:
        notes.append(f"Only the {MOST_NODES} most active units of a layer are drawn.")
    terms = [
        join([" ", tag("b", term), f" is {meaning}."])
        for term, meaning in _TERMS.items()
        if term in (units[0].labels or [])
    ]
    return join(
        [network(units, weights, width), tag("p", " ".join([*notes, words]), terms, class_="note")]
    )


def _inputs(mapping: Any, moment: Moment) -> Layer:
    labels = []
    for label in mapping.labels(moment.view.puzzle, moment.view.seat):
        for pattern, plainer in _PLAINER.items():
            label = re.sub(f"^{pattern}$", plainer, label)
        labels.append(label)
    values = np.asarray(mapping.inputs(moment.view, moment.memory), float)
    return Layer(values[: len(labels)], labels)


def _fuzzy(mind: FuzzyMind, moment: Moment, width: int) -> Markup:
    inputs, first, second = _inputs(mind.mapping, moment), mind.network.first, mind.network.second
    hidden = 0.5 + np.tanh(np.append(inputs.values, 1) @ first.centre / 2) / 2
    units = [inputs, Layer(hidden), Layer(np.append(hidden, 1) @ second.centre)]
    words = "Its numbers are fuzzy, and their centres are drawn. The output allows for the spread."
    return _explained(units, [first.centre[:-1], second.centre[:-1]], width, words)


def _compiled(mind: ProgramMind, engine: CompiledProgram, moment: Moment, width: int) -> Markup:
    settled = engine.settle(mind.given(moment.view, moment.memory)[None])[0]
    words = "Each hidden unit is one rule, 1 is true and -1 false, and the file calls this child 1."
    inputs = Layer(2.0 * settled - 1, engine.inputs)
    return _drawn(inputs, layers_of(engine.learner), engine.outputs, width, words)


def _temperament(showing: Showing, moment: Moment, meant: float) -> Markup | None:
    given = showing.game.lineup.temperament_names.get(showing.place.child)
    sincere, said = (WORDS[moment.mind.thresholds.read(one)] for one in (meant, moment.output))
    if sincere == said:
        return None
    why = _TEMPERAMENTS.get((given or "").partition(":")[0], f"it is {given or 'overruled'}")
    words = (
        f"Its mind gives {sincere}, but {why}. So it says {said}, with output {moment.output:z.2f}."
    )
    return tag("p", words, class_="departure")


def _memory(showing: Showing, moment: Moment, width: int) -> Markup | None:
    memory = moment.memory
    if isinstance(memory, Memory):
        if not showing.puzzle.classic or isinstance(moment.mind.sincere, ExactMind):
            return None
        claim = "another child has said yes" if memory.claim else "nobody else has said yes"
        known = counted(int(memory.at_least), "child is", "children are")
        return tag("p", f"It remembers that at least {known} muddy, and that {claim}.")
    if not isinstance(memory, float | np.floating | np.ndarray) or np.size(memory) != 1:
        return None
    rounds = range(1, showing.rounds_heard + 2)
    trace = [float(np.ravel(showing.game.moment(showing.place.child, r).memory)[0]) for r in rounds]
    return chart(
        rounds,
        {f"its own memory, now {trace[-1]:z.2f}": trace},
        across="round",
        last=max(5, len(trace)),
        span=(min(0, *trace), max(0, *trace)),
        style=".2f",
        width=width,
        height=120,
    )
