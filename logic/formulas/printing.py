"""Writing a formula back in words, with brackets that show how it was read."""

from logic.formulas import tree
from logic.formulas.tree import After, Formula, Kind, Knows, Operation, Who

# How tightly each sort of formula binds.
_CONNECTIVE, _CLAIM, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _ATOM = range(7)


def written(formula: Formula) -> str:
    """Text that parses to this same formula."""
    match formula:
        case tree.Number(value) | tree.Truth(value):
            return str(value).lower()
        case tree.Name(name) | tree.Variable(name) | tree.Label(name):
            return name
        case tree.Bound(bound, count):
            return f"{bound} {count}"
        case After(announced, then):
            return f"after ({announced}) {_within(then, _CLAIM)}"
        case Knows():
            return _knowledge(formula)
        case Operation():
            return _operation(formula)
    return "muddy"


def _who(who: Who) -> str:
    names = [name.text for name in who.names]
    if len(names) > 1:
        return "{" + ", ".join(names) + "}"
    return names[0] if names else who.quantifier


def _knowledge(claim: Knows) -> str:
    verb = "know" if len(claim.who.names) > 1 else "knows"
    knower = " ".join(filter(None, [_who(claim.who), claim.together, verb]))
    first = claim.about[0]
    if len(claim.about) > 1:
        return f"{knower} ({', '.join(map(written, claim.about))})"
    if claim.that or first.kind is Kind.TRUTH:
        return f"{knower} {'that' if claim.that else 'whether'} {_within(first, _CLAIM)}"
    return f"{knower} {_within(first, _ATOM)}"


def _operation(operation: Operation) -> str:
    operator, operands = operation.operator, operation.operands
    if operator in tree.FUNCTIONS:
        return f"{operator}({', '.join(map(written, operands))})"
    if operator == "not":
        return f"not {_plain(operands[0])}"
    if len(operands) == 1:
        return f"-{_within(operands[0], _ATOM)}"
    if operator in tree.CONNECTIVES:
        return f" {operator} ".join(map(_plain, operands))
    return f" {operator} ".join(_within(one, _binding(operation) + 1) for one in operands)


def _plain(formula: Formula) -> str:
    """An operand of a connective. A claim of knowledge gets brackets, to show where it ends."""
    if isinstance(formula, Knows | After):
        return f"({formula})"
    return _within(formula, _CLAIM)


def _within(formula: Formula, binding: int) -> str:
    return written(formula) if _binding(formula) >= binding else f"({formula})"


def _binding(formula: Formula) -> int:
    if isinstance(formula, Knows | After | tree.Bound):
        return _CLAIM
    if not isinstance(formula, Operation) or formula.operator in tree.FUNCTIONS:
        return _ATOM
    if len(formula.operands) == 1:
        return _CLAIM if formula.operator == "not" else _SIGNED
    if formula.operator in tree.CONNECTIVES:
        return _CONNECTIVE
    if formula.operator in tree.COMPARISONS:
        return _COMPARISON
    return _SUM if formula.operator in ("+", "-") else _PRODUCT
