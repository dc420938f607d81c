"""A network with its live activations, as in the paper's Figure 1, and the scale of its output."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from logic.answers import WORDS, Array, Thresholds
from muddylab.web.markup import picture, tag

MOST_NODES = 10
"""Of a larger layer, only the most active are drawn."""
_HEIGHT, _NODE_WIDTH, _LETTER = 250, 44, 6.9


class Layer(NamedTuple):
    """The values of a layer's units, and their names if they have any."""

    values: Array
    labels: list[str] | None = None


def network(layers: list[Layer], weights: list[Array], width: int) -> Markup:
    """Inputs, hidden units and outputs. Thick lines are large weights, and dashed ones negative."""
    inputs, hidden, outputs = layers
    influence = hidden.values * np.abs(weights[1]).max(axis=1)
    shown = [_strongest(inputs.values), _strongest(influence), _strongest(outputs.values)]
    left = _label_room(inputs, shown[0]) + _NODE_WIDTH / 2
    right = width - max(_label_room(outputs, shown[2]), _NODE_WIDTH + 4) / 2
    width = max(width, int(width + 150 - (right - left)))  # Long labels widen the drawing.
    right = max(right, left + 150)
    columns = left, (left + right) / 2, right
    height = _HEIGHT
    levels = [(np.arange(len(units)) + 0.5) * height / len(units) for units in shown]

    parts = []
    for start, matrix in enumerate(weights):
        part = matrix[np.ix_(shown[start], shown[start + 1])]
        for (row, column), weight in np.ndenumerate(part / max(np.abs(part).max(), 1e-9)):
            if weight:
                line = (
                    f"M{columns[start] + _NODE_WIDTH / 2:.0f} {levels[start][row]:.0f}"
                    f"L{columns[start + 1] - _NODE_WIDTH / 2:.0f} {levels[start + 1][column]:.0f}"
                )
                sign = "minus" if weight < 0 else "plus"
                parts.append(tag("path", d=line, class_=sign, stroke_width=0.2 + 2.3 * abs(weight)))
    for layer, units, x, heights in zip(layers, shown, columns, levels, strict=True):
        for unit, y in zip(units, heights, strict=True):
            parts += _node(float(layer.values[unit]), x, y, whole=layer is inputs)
            if layer.labels and layer is inputs:
                place = {"x": x - _NODE_WIDTH / 2 - 6, "y": y}
                parts.append(tag("text", layer.labels[unit], class_="input", **place))
            elif layer.labels:
                parts.append(tag("text", layer.labels[unit], class_="note", x=x, y=y + 18))
    return picture("network", width, height + 14, "The network and its activations", parts)


def _strongest(values: Array) -> Array:
    return np.sort(np.argsort(-np.abs(values), kind="stable")[:MOST_NODES])


def _label_room(layer: Layer, units: Array) -> float:
    if not layer.labels:
        return 0
    return max(len(layer.labels[unit]) for unit in units) * _LETTER + 10


def _node(value: float, x: float, y: float, whole: bool) -> list[Markup]:
    box = {"x": x - _NODE_WIDTH / 2, "y": y - 10, "width": _NODE_WIDTH, "height": 20, "rx": 10}
    text = f"{value:z.0f}" if whole and value.is_integer() else f"{value:z.2f}"
    return [
        tag("rect", class_="node", style=f"--glow:{min(1, abs(value)):.2f}", **box),
        tag("text", text, x=x, y=y),
    ]


def scale(output: float, thresholds: Thresholds, width: int) -> Markup:
    """An output between the thresholds that turn it into an answer."""

    def x(value: float) -> float:
        return 8 + (width - 16) * (float(np.clip(value, -0.1, 1.1)) + 0.1) / 1.2

    edges, parts = (-0.1, *thresholds, 1.1), []
    for word, low, high in zip(WORDS, edges, edges[1:], strict=False):
        band = tag("rect", x=x(low), y=19, width=x(high) - x(low), height=18)
        label = tag("text", word, x=x((low + high) / 2), y=28)
        parts.append(tag("g", band, label, class_=f"bubble {word}"))
    parts += [tag("text", edge, x=x(edge), y=46, class_="note") for edge in (0, *thresholds, 1)]
    beside = x(output) + (-52 if output > 0.7 else 52)
    parts.append(tag("path", d=f"M{x(output):.0f} 20l-7-14h14z"))
    parts.append(tag("text", f"output {output:z.2f}", x=beside, y=10, class_="strong"))
    return picture("scale", width, 54, f"Output {output:z.2f}", parts)
