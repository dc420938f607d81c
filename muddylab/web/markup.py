"""HTML and SVG in which all text is escaped."""

from collections.abc import Iterable
from html import escape
from typing import Any

SYMBOLS = ("N", "?", "Y")
"""For each answer code, a mark that needs no colour."""


class Markup(str):
    """Text that is already safe to put in a page."""


def tag(element: str, /, *content: Any, **attributes: Any) -> Markup:
    """An element. `aria_label` becomes `aria-label` and `class_` `class`; None is left out."""
    shown = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if element == "input" else f"{join(content)}</{element}>"
    return Markup(f"<{element}{shown}>{closing}")


def join(parts: Iterable[Any]) -> Markup:
    """Markup, text and lists of them, one after another."""
    return Markup("".join(map(_piece, parts)))


def button(action: str, value: object, label: str) -> dict[str, Any]:
    """The attributes that make any element a button for the mouse and the keyboard."""
    return {
        "data_action": action,
        "data_value": value,
        "role": "button",
        "tabindex": 0,
        "aria_label": label,
    }


def _piece(part: Any) -> str:
    if isinstance(part, Markup):
        return part
    return join(part) if isinstance(part, list) else "" if part is None else escape(str(part))


def _attribute(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else escape(str(value))
