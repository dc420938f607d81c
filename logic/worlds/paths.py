"""Following paths through a decision diagram: to look worlds up, to draw them, to list them."""

import numpy as np

from logic import chance
from logic.answers import Array
from logic.worlds.bits import Bits, Diagram

_FALSE, _TRUE = 0, 1
_ALL = slice(None)


class Paths:
    """A diagram copied into arrays, so that many paths can be followed at once.

    Node i tests `bit[i]` and leads to `child[i, value]`. Nodes 0 and 1 are false and true.
    """

    def __init__(self, diagram: Diagram, bits: int) -> None:
        nodes = [diagram.manager.false(), diagram.manager.true()]
        numbers = {node: number for number, node in enumerate(nodes)}
        tested, children = [bits, bits], [_FALSE, _FALSE, _TRUE, _TRUE]

        def number_of(node: Diagram) -> int:
            number = numbers.setdefault(node, len(nodes))
            if number == len(nodes):
                nodes.append(node)
            return number

        self.root, self.bits = number_of(diagram), bits
        for node in nodes:  # The list grows as new nodes are met.
            if (branches := node.cofactors()) is not None:
                tested.append((node.node_var() or 0) // 2)
                children += number_of(branches[1]), number_of(branches[0])
        self.bit, self.child = np.array(tested), np.array(children).reshape(-1, 2)

    def holds(self, bits: Array) -> Array:
        """Whether the diagram is true of each of some (worlds, bits)."""
        node = np.full(len(bits), self.root)
        walking = np.flatnonzero(node > _TRUE)
        while len(walking):
            here = node[walking]
            node[walking] = self.child[here, bits[walking, self.bit[here]].view(np.uint8)]
            walking = walking[node[walking] > _TRUE]
        return np.asarray(node == _TRUE)

    def _log_shares(self) -> Array:
        """For each node, log2 of the share of all worlds that lead from it to true."""
        shares = np.zeros(len(self.bit))
        shares[_FALSE] = -np.inf
        for bit in np.unique(self.bit[_TRUE + 1 :])[::-1]:
            nodes = np.flatnonzero(self.bit == bit)
            shares[nodes] = np.logaddexp2(*shares[self.child[nodes].T]) - 1
        return shares

    def _branches(self, node: Array, bit: int) -> Array:
        """(paths, 2): where each value of a bit leads. A node that does not test it stays."""
        return np.where(self.bit[node, None] == bit, self.child[node], node[:, None])

    def sample(self, keys: Array) -> Array:
        """(keys, bits): for each key, a uniform draw from where the diagram is true."""
        shares, node = self._log_shares(), np.full(len(keys), self.root)
        bits = np.empty((len(keys), self.bits), bool)
        for bit in range(self.bits):
            off, on = self._branches(node, bit).T
            chance_on = np.exp2(shares[on] - np.logaddexp2(shares[off], shares[on]))
            bits[:, bit] = chance.uniform(keys, bit) < chance_on
            node = np.where(bits[:, bit], on, off)
        return bits

    def first(self, most: int) -> Array:
        """(worlds, bits): the first `most` worlds in which the diagram is true."""
        node = np.array([self.root] if self.root != _FALSE else [], np.intp)[:most]
        bits = np.zeros((len(node), self.bits), bool)
        for bit in range(self.bits):
            # Every node but false leads to some world, so the first paths are the ones to keep.
            branches = self._branches(node, bit).ravel()
            kept = np.flatnonzero(branches != _FALSE)[:most]
            node, bits = branches[kept], bits[kept // 2]
            bits[:, bit] = kept % 2
        return bits


class Points:
    """Some (worlds, variables), ready to be looked up in many diagrams."""

    def __init__(self, bits: Bits, rows: Array) -> None:
        self.bits, self.inside = bits.encode(rows)
        self.copies = bits.copies

    def holds(self, diagram: Diagram, some: Array | slice = _ALL) -> Array:
        """Whether a diagram is true of each of the worlds, or of `some`."""
        bits = self.bits[some]
        if diagram.node_var() is None:
            return np.full(len(bits), diagram.valid())
        # Copying a diagram into arrays costs about as much a node as oxidd takes for a world.
        if len(bits) < 40 or not (diagram in self.copies or len(bits) > diagram.node_count()):
            variables = range(0, 2 * bits.shape[1], 2)
            worlds = (zip(variables, world, strict=True) for world in bits.tolist())
            return np.fromiter(map(diagram.eval, worlds), bool, len(bits))
        paths = self.copies[diagram] = self.copies.get(diagram) or Paths(diagram, bits.shape[1])
        return paths.holds(bits)
