"""A child's network with its live activations, as in the paper's Figure 1, and its output."""

import numpy as np

from learners.networks import Layers
from logic.answers import NO_UP_TO, WORDS, YES_FROM, Array
from muddylab.web.markup import Markup, tag

MOST_NODES = 10
_HEIGHT, _COLUMNS = 150, (140, 280, 385)


def network(layers: Layers, inputs: Array, labels: list[str]) -> Markup:
    """Thick lines are large weights, and dashed ones negative. A large network is shown in part."""
    weights, biases, out_weights, out_biases = layers
    hidden = np.tanh(inputs @ weights + biases)
    output = hidden @ out_weights + out_biases
    shown_in, shown_hidden = _strongest(inputs), _strongest(hidden * out_weights[:, 0])
    heights = [
        (np.arange(size) + 0.5) * _HEIGHT / size for size in (len(shown_in), len(shown_hidden), 1)
    ]
    parts = []
    for layer, matrix in enumerate(
        [weights[np.ix_(shown_in, shown_hidden)], out_weights[shown_hidden]]
    ):
        for (start, end), weight in np.ndenumerate(matrix / max(np.abs(matrix).max(), 1e-9)):
            y1, y2 = heights[layer][start], heights[layer + 1][end]
            ends = f"M{_COLUMNS[layer]} {y1:.0f}L{_COLUMNS[layer + 1]} {y2:.0f}"
            parts.append(
                tag(
                    "path",
                    d=ends,
                    class_="minus" if weight < 0 else "plus",
                    stroke_width=0.25 + 2.2 * abs(weight),
                )
            )
    values = inputs[shown_in], hidden[shown_hidden], output
    for layer, x in enumerate(_COLUMNS):
        half = min(9.5, _HEIGHT / len(values[layer]) / 2 - 0.5)
        for y, value in zip(heights[layer], values[layer], strict=True):
            glow = min(1.0, abs(float(value)))
            parts.append(
                tag(
                    "rect",
                    x=x - 20,
                    y=y - half,
                    width=40,
                    height=2 * half,
                    rx=half,
                    class_="node",
                    style=f"--glow:{glow:.2f}",
                )
            )
            parts.append(tag("text", f"{value:z.2f}" if layer else f"{value:g}", x=x, y=y + 4))
    parts += [
        tag("text", labels[i], x=_COLUMNS[0] - 25, y=y + 4, class_="input")
        for i, y in zip(shown_in, heights[0], strict=True)
    ]
    shape = f"{len(inputs)}-{len(hidden)}-1"
    partly = max(len(inputs), len(hidden)) > MOST_NODES
    parts.append(
        tag("text", shape + ", in part" * partly, x=_COLUMNS[2] - 8, y=_HEIGHT - 4, class_="small")
    )
    return tag(
        "svg",
        parts,
        viewBox=f"0 0 420 {_HEIGHT}",
        class_="network",
        role="img",
        aria_label=f"Its {shape} network",
    )


def _strongest(values: Array) -> Array:
    return np.sort(np.argsort(-np.abs(values), kind="stable")[:MOST_NODES])


def scale(output: float) -> Markup:
    """The output between the thresholds that turn it into an answer."""

    def x(value: float) -> float:
        return 10 + 400 * (float(np.clip(value, -0.1, 1.1)) + 0.1) / 1.2

    edges, parts = (-0.1, NO_UP_TO, YES_FROM, 1.1), []
    for word, low, high in zip(WORDS, edges, edges[1:], strict=False):
        band = tag("rect", x=x(low), y=17, width=x(high) - x(low), height=16)
        parts.append(
            tag(
                "g", band, tag("text", word, x=x((low + high) / 2), y=29.5), class_=f"bubble {word}"
            )
        )
    parts += [
        tag("text", edge, x=x(edge), y=45, class_="small") for edge in (0, NO_UP_TO, YES_FROM, 1)
    ]
    left = output > 0.8
    words = tag(
        "text", f"output {output:z.2f}", x=x(output) + (-52 if left else 52), y=12, class_="name"
    )
    parts += [tag("path", d=f"M{x(output):.0f} 18l-7-13h14z"), words]
    return tag(
        "svg",
        parts,
        viewBox="0 0 420 48",
        class_="scale",
        role="img",
        aria_label=f"Output {output:z.2f}",
    )
