"""What else follows when a control is changed."""

from logic.errors import BadInput
from logic.numbering import parse_numbers
from muddylab.web.address import Choices

_USUAL = {
    "sight": "full",
    "hearing": "full",
    "announce": "at least 1",
    "mind": "network",
    "teacher": "tutor",
    "listener": "none",
}


def with_change(choices: Choices, typed: Choices) -> Choices:
    """The choices after some controls are changed. An emptied control goes back to its default.

    >>> with_change({"children": "3", "turns": "1,2,3", "muddy": "1,3"}, {"children": "2"})
    {'children': '2', 'turns': '1-2', 'muddy': '1'}
    >>> with_change({"muddy": "4,5"}, {"children": "3"})
    {'children': '3'}
    """
    changed = dict(choices)
    if "children" in typed:
        changed |= _in_a_class_of(typed["children"], choices)
    if "lessons" in typed or "teacher" in typed:
        changed |= {"lessons": "", "teacher": ""}
    changed |= typed
    if changed.get("teacher") == "practice" and "game" not in typed:
        changed["game"] = ""  # A new class starts its practice from the beginning.
    # A saved class has its own sight and announcement, so there the usual ones have to be said.
    usual = {} if "trained" in choices else _USUAL
    if "trained" in choices and typed.get("temperament") == "":
        changed["temperament"] = "none"
    return {name: text for name, text in changed.items() if text and text != usual.get(name)}


def _in_a_class_of(typed: str, choices: Choices) -> Choices:
    """Turns that are simply in order stay so, and children who leave take their mud with them."""
    size, changed = _numbers(typed), {}
    if len(size) != 1:
        return {}
    turns = _numbers(choices.get("turns", ""))
    if turns and turns == list(range(1, len(turns) + 1)):
        changed["turns"] = f"1-{size[0]}"
    if (muddy := _numbers(choices.get("muddy", ""))) and max(muddy) > size[0]:
        # If all the muddy have left, the smaller class is dealt afresh.
        changed["muddy"] = ",".join(str(child) for child in muddy if child <= size[0])
    return changed


def _numbers(text: str) -> list[int]:
    """The numbers in a list. Words such as "all", and mistakes, are left to the settings."""
    try:
        return parse_numbers(text, "")
    except BadInput:
        return []
