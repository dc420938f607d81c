"""What a formula means: its value in each possible world, however the worlds are held."""

from logic.formulas import tree
from logic.formulas.tree import Formula, Kind, Knows, Operation
from logic.worlds.base import Value, Worlds

_BOUNDS = {"at least": ">=", "at most": "<=", "exactly": "="}


def evaluate(formula: Formula, worlds: Worlds, needed: Value | None = None) -> Value:
    """A checked formula's value in each of the worlds.

    Arithmetic may fail outside the worlds where the value is `needed`, which is all of them by
    default. So `y != 0 and x // y = 2` does not divide by zero.
    """
    match formula:
        case tree.Number(value) | tree.Truth(value) | tree.Label(_, value):
            return worlds.constant(value)
        case tree.Variable(_, index):
            return worlds.variable(index)
        case tree.Muddy():
            return worlds.muddy
        case tree.Bound(bound, count):
            return worlds.calculate(_BOUNDS[bound], worlds.muddy, worlds.constant(count))
        case tree.After(announced, then):
            true = evaluate(announced, worlds)
            return ~true | worlds.widened(true, evaluate(then, worlds.keep(true)))
        case Knows():
            return _knowledge(formula, worlds)
        case Operation(operator) if operator in tree.CONNECTIVES:
            return _connective(formula, worlds, needed)
        case Operation():
            return _arithmetic(formula, worlds, needed)
    raise TypeError(f"{formula!r} has not been checked.")


def _knowledge(claim: Knows, worlds: Worlds) -> Value:
    values = [evaluate(part, worlds) for part in claim.about]
    seats = claim.who.among(worlds.agents)
    if claim.together == "commonly":
        known = worlds.commonly_know(seats, values)
    elif claim.together == "jointly":
        known = worlds.jointly_know(seats, values)
    elif claim.who.quantifier in ("someone", "nobody"):
        known = worlds.someone_knows(values)
    else:
        known = worlds.each_knows(seats, values)
    # To know that something is so is to know whether it is, in a world where it is.
    if claim.that:
        known = known & values[0]
    return ~known if claim.who.quantifier == "nobody" else known


def _connective(formula: Operation, worlds: Worlds, needed: Value | None) -> Value:
    operator, (first, *others) = formula.operator, formula.operands
    result = evaluate(first, worlds, needed)
    for operand in others:
        still_needed = needed
        if operand.divides and operator in ("and", "or", "->"):
            undecided = ~result if operator == "or" else result
            still_needed = undecided if needed is None else undecided & needed
        value = evaluate(operand, worlds, still_needed)
        match operator:
            case "and":
                result = result & value
            case "or":
                result = result | value
            case "xor":
                result = result ^ value
            case "->":
                result = ~result | value
            case "<->":
                result = ~(result ^ value)
    return ~result if operator == "not" else result


def _arithmetic(formula: Operation, worlds: Worlds, needed: Value | None) -> Value:
    operator = formula.operator
    values = (evaluate(operand, worlds, needed) for operand in formula.operands)
    if operator == "count":
        return worlds.how_many(values)
    result = next(values)
    if formula.operands[0].kind is Kind.TRUTH:
        differ = result ^ next(values)
        return differ if operator == "!=" else ~differ
    if len(formula.operands) == 1:
        negative = worlds.calculate("-", worlds.constant(0), result)
        return worlds.calculate("max", result, negative) if operator == "abs" else negative
    for value in values:
        result = worlds.calculate(operator, result, value, needed, formula.place)
    return result


def steps_in(formula: Formula, agents: int) -> int:
    """About how many passes over the worlds it takes to evaluate a formula."""
    steps = 0
    for part in formula.walk():
        if isinstance(part, Knows):
            steps += 4 * len(part.who.among(agents)) * len(part.about)
        elif isinstance(part, tree.After):
            steps += 4 * agents
        else:
            steps += 1
    return steps
