"""A small line chart."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup

from muddylab.web.markup import picture, tag

_LEFT, _TOP, _BOTTOM, _HEIGHT = 44, 26, 184, 220


def chart(
    steps: Sequence[float],
    lines: Mapping[str, Sequence[float]],
    *,
    across: str,
    last: float,
    width: int,
    mark: float | None = None,
    span: tuple[float, float] = (0, 1),
    style: str = ".0%",
    height: int = _HEIGHT,
) -> Markup:
    """One or two named lines over `steps`, on an axis called `across` that runs up to `last`.

    `span` is the range of the values, `style` their format, and `mark` a step to point out.
    """
    right, bottom, (low, high) = width - 14, height - (_HEIGHT - _BOTTOM), span

    def x(step: float) -> float:
        return _LEFT + (right - _LEFT) * min(step, last) / last

    def y(value: float) -> float:
        return bottom - (bottom - _TOP) * (value - low) / (high - low or 1)

    parts = [tag("path", d=f"M{_LEFT} {_TOP}V{bottom}H{right}", class_="axis")]
    for value in span:
        parts.append(tag("text", f"{value:z{style}}", x=_LEFT - 6, y=y(value), class_="note input"))
    for step in np.unique(np.linspace(0, last, 6).round().astype(int)).tolist():
        parts.append(tag("text", step, x=x(step), y=bottom + 11, class_="note"))
    parts.append(tag("text", across, x=(_LEFT + right) / 2, y=bottom + 27, class_="note"))
    for index, (name, values) in enumerate(lines.items()):
        points = [
            f"{x(step):.1f},{y(value):.1f}" for step, value in zip(steps, values, strict=True)
        ]
        key = _LEFT + 130 * index
        parts.append(tag("polyline", points=" ".join(points), class_=f"line-{index}"))
        parts.append(tag("polyline", points=f"{key},9 {key + 22},9", class_=f"line-{index}"))
        parts.append(tag("text", name, x=key + 28, y=9, class_="from-left"))
    if mark is not None:
        parts.append(tag("path", d=f"M{x(mark):.1f} {_TOP - 4}V{bottom}", class_="mark"))
    return picture("chart", width, height, f"{' and '.join(lines)} by {across}", parts)
