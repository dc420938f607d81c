"""Knowledge and games read straight from their definitions, with strategies to feed them.

Nothing here is quick, and nothing here uses the reasoners.
"""

from itertools import product

from hypothesis import strategies as st

from logic.answers import NO, UNKNOWN, YES
from logic.formulas import tree


class Model:
    """Worlds as tuples, and for each agent all that it has seen and heard in each."""

    def __init__(self, worlds, records):
        self.worlds, self.records = list(worlds), records

    @classmethod
    def of_muddy(cls, puzzle):
        worlds = list(product((False, True), repeat=puzzle.children))
        seen = [[o for o in range(puzzle.children) if row[o]] for row in puzzle.sight]
        model = cls(worlds, [{w: tuple(w[o] for o in some) for w in worlds} for some in seen])
        for formula in puzzle.announcements:
            model = model.announce(formula)
        return model

    def announce(self, formula):
        return Model([w for w in self.worlds if self.value(formula, w)], self.records)

    def alike(self, seats, world):
        mine = [self.records[seat] for seat in seats]
        return [w for w in self.worlds if all(record[w] == record[world] for record in mine)]

    def reachable(self, seats, world):
        found = [world]
        for one in found:
            found += {w for seat in seats for w in self.alike([seat], one)} - set(found)
        return found

    def value(self, formula, world):
        match formula:
            case tree.Number(value) | tree.Truth(value):
                return value
            case tree.Variable(_, index):
                return world[index]
            case tree.Muddy():
                return sum(world)
            case tree.Bound(bound, count):
                muddy = sum(world)
                return {"at least": muddy >= count, "at most": muddy <= count}.get(
                    bound, muddy == count
                )
            case tree.After(announced, then):
                return not self.value(announced, world) or self.announce(announced).value(
                    then, world
                )
            case tree.Knows():
                return self.knows(formula, world)
        return OPERATORS[formula.operator](*(self.value(part, world) for part in formula.parts))

    def knows(self, claim, world):
        def throughout(worlds):
            values = {tuple(self.value(part, w) for part in claim.about) for w in worlds}
            return values == {(True,)} if claim.that else len(values) == 1

        seats = claim.who.among(len(self.records))
        if claim.together:
            return throughout(
                (self.alike if claim.together == "jointly" else self.reachable)(seats, world)
            )
        each = [throughout(self.alike([seat], world)) for seat in seats]
        return {"someone": any(each), "nobody": not any(each)}.get(claim.who.quantifier, all(each))


OPERATORS = {
    "not": lambda a: not a,
    "and": lambda *all_of: all(all_of),
    "or": lambda *any_of: any(any_of),
    "xor": lambda *some: sum(some) % 2 == 1,
    "->": lambda a, b: not a or b,
    "<->": lambda a, b: a == b,
    "=": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "<": lambda a, b: a < b,
    ">=": lambda a, b: a >= b,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "%": lambda a, b: a % b,
    "//": lambda a, b: a // b,
    "count": lambda *some: sum(some),
    "max": max,
    "abs": abs,
}


def rounds_by_definition(puzzle, model, questions):
    """For ever, each round's answers in every world, and the model once they have been heard.

    An agent knows when the answer is the same in every world in which it would have seen and heard
    the same so far. No world is ever deleted.
    """
    agents = range(puzzle.children)
    wanted = {
        s: {w: tuple(model.value(f, w) for f in q) for w in model.worlds}
        for s, q in questions.items()
    }
    said = {world: (UNKNOWN,) * len(agents) for world in model.worlds}

    def answer(seat, world):
        values = {wanted[seat][w] for w in model.alike([seat], world)}
        if len(values) > 1:
            return UNKNOWN
        return YES if puzzle.asks_value[seat] or values == {(True,)} else NO

    for round in range(1, 1000):
        speaks = puzzle.speakers(round)
        said = {w: tuple(answer(s, w) if speaks[s] else said[w][s] for s in agents) for w in said}
        records = [
            {w: (record[w], tuple(said[w][o] for o in agents if hears[o])) for w in said}
            for record, hears in zip(model.records, puzzle.hearing, strict=True)
        ]
        numbered = [{r: n for n, r in enumerate(record.values())} for record in records]
        model = Model(
            said, [{w: n[r[w]] for w in said} for r, n in zip(records, numbered, strict=True)]
        )
        yield said, model


def others(children):
    """Who sees or hears whom."""
    often = st.sampled_from([True, True, False])
    numbers = range(1, children + 1)
    rows = st.lists(
        st.lists(often, min_size=children, max_size=children), min_size=children, max_size=children
    )
    return st.none() | rows.map(
        lambda rows: tuple(
            tuple(o for o in numbers if o != c and rows[c - 1][o - 1]) for c in numbers
        )
    )


def formulas(truths, numbers, agents, leaves=5):
    """The text of any formula over some truths and numbers, each given as text."""

    def filled(template, *parts):
        return st.tuples(*parts).map(lambda chosen: template.format(*chosen))

    truth, agent, small = st.sampled_from(truths), st.sampled_from(agents), st.integers(0, 3)
    number = st.sampled_from(numbers) | filled("count({}, {})", truth, truth)
    number |= filled("{} {} {}", number, st.sampled_from("+-*"), number | small)
    number |= filled("abs({}) {} 2", number, st.sampled_from(["%", "//"]))
    group = st.just("everyone") | filled("{{{}, {}}}", agent, agent)
    who = agent | group | st.sampled_from(["someone", "nobody"])
    who |= filled("{} {}", group, st.sampled_from(["commonly", "jointly"]))
    atom = truth | filled("{} {} {}", number, st.sampled_from(["=", "<", ">="]), number | small)
    atom |= filled("{} knows ({})", who, number) | filled("{} knows ({}, {})", who, number, truth)
    connective = st.sampled_from(["and", "or", "xor", "->", "<->"])
    return st.recursive(
        atom,
        lambda inner: (
            filled("{} knows {} ({})", who, st.sampled_from(["that", "that", "whether"]), inner)
            | filled("({}) {} ({})", inner, connective, inner)
            | filled("not ({})", inner)
            | filled("after ({}) ({})", inner, inner)
        ),
        max_leaves=leaves,
    )


def muddy_formulas(children, leaves=5):
    numbers = range(1, children + 1)
    truths = [*(f"p{n}" for n in numbers), "at least 1", "at most 2", "exactly 2"]
    return formulas(truths, ["muddy"], list(map(str, numbers)), leaves)
