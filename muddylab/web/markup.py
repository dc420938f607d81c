"""HTML and SVG in which all text is escaped."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup, escape

_WITHOUT_CONTENT = ("input", "br")


def tag(element: str, /, *content: Any, **attributes: Any) -> Markup:
    """An element. `aria_label` becomes `aria-label` and `class_` `class`; None is left out.

    >>> print(tag("p", "1 < 2", class_=classes("note", wrong=False, long=True)))
    <p class="note long">1 &lt; 2</p>
    """
    shown = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    if element in _WITHOUT_CONTENT:
        return Markup(f"<{element}{shown}>")
    return Markup(f"<{element}{shown}>{join(content)}</{element}>")


def join(parts: Iterable[Any]) -> Markup:
    """Markup, text and lists of them, one after another. None is left out."""
    pieces = (
        join(part) if isinstance(part, list) else escape(part) for part in parts if part is not None
    )
    return Markup("".join(pieces))


def classes(*always: str, **when: Any) -> str:
    """A class attribute: the names given, and those of the keywords that are true."""
    return " ".join([*always, *(name for name, applies in when.items() if applies)])


def button(content: Any, action: str, value: object = "", **attributes: Any) -> Markup:
    """A button that reports an action and its value to the session."""
    return tag("button", content, type="button", data_action=action, data_value=value, **attributes)


def pressable(action: str, value: object, label: str, tabindex: int = 0) -> dict[str, Any]:
    """The attributes that make part of a drawing a button for the mouse and the keyboard."""
    return {
        "data_action": action,
        "data_value": value,
        "role": "button",
        "tabindex": tabindex,
        "aria_label": label,
    }


def picture(kind: str, width: float, height: float, label: str, *parts: Any) -> Markup:
    """A drawing that scales to the room it is given. `label` is for screen readers."""
    box = f"0 0 {width:g} {height:g}"
    return tag("svg", *parts, viewBox=box, class_=kind, role="group", aria_label=label)


def at(x: float, y: float) -> str:
    """The transform that moves part of a drawing to a place."""
    return f"translate({x:.1f} {y:.1f})"


def _attribute(value: Any) -> str:
    if value is True:
        return "true"
    return f"{value:.4g}" if isinstance(value, float) else escape(value)
