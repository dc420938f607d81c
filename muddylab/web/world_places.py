"""Where each world goes in the picture. Places run from 0 to 1, across and down."""

from itertools import combinations, pairwise
from math import ceil
from typing import NamedTuple

import networkx as nx  # type: ignore[import-untyped]
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from logic.answers import Array

ALL_PAIRS_UP_TO = 4
"""More worlds than this that look alike are joined in a chain, and not each to each."""
_MOST_IN_A_TABLE = 8


class Places(NamedTuple):
    """The (worlds, 2) `points`, and the most worlds in a row and in a column."""

    points: Array
    columns: int
    rows: int


def places(table: Array, classes: Array, columns: int) -> Places:
    """Truths in layers by how many hold, two variables in a table, and others along their edges."""
    if table.dtype == bool:
        sizes = np.unique(table.sum(axis=1), return_counts=True)[1]
        if sizes.max() <= 3 * len(sizes):  # A few wide layers would waste the room.
            return _layers(table)
    distinct = [np.unique(values, return_inverse=True)[1] for values in table.T]
    if len(distinct) == 2 and max(map(np.max, distinct)) < _MOST_IN_A_TABLE:
        return _in_cells(distinct[1], distinct[0])
    return _along_edges(classes, columns)


def edges(classes: Array) -> list[tuple[int, int, int]]:
    """The seat of an agent, and two worlds that it cannot tell apart.

    `classes` is (agents, worlds), with equal numbers where worlds look alike.
    """
    found = []
    for seat, own in enumerate(classes):
        for one in np.unique(own):
            alike = np.flatnonzero(own == one).tolist()
            pairs = combinations(alike, 2) if len(alike) <= ALL_PAIRS_UP_TO else pairwise(alike)
            found += [(seat, *pair) for pair in pairs]
    return found


def _layers(table: Array) -> Places:
    """With every combination there, this is the textbook's cube, standing on a corner."""
    counts, layers = np.unique(table.sum(axis=1), return_inverse=True)
    widest, points = int(np.bincount(layers).max()), np.zeros((len(table), 2))
    lean = table @ np.arange(table.shape[1]) + table @ 2.0 ** np.arange(-table.shape[1], 0) / 2
    for layer in range(len(counts)):
        members = np.flatnonzero(layers == layer)
        across = lean[members].argsort().argsort() - (len(members) - 1) / 2
        points[members, 0] = 0.5 + across / np.sqrt(widest * len(members))
        points[members, 1] = (layer + 0.5) / len(counts)
    return Places(points, widest, len(counts))


def _along_edges(classes: Array, columns: int) -> Places:
    """Look-alike worlds near each other: a web spread out, and chains wound back and forth."""
    graph = nx.empty_graph(classes.shape[1])
    graph.add_edges_from((one, other) for _, one, other in edges(classes))
    if nx.is_connected(graph) and graph.number_of_edges() > len(graph):
        return _spread(graph, columns)
    order = []
    for part in nx.connected_components(graph):
        order += nx.dfs_preorder_nodes(graph, min(part, key=graph.degree))
    columns = min(columns, ceil(np.sqrt(1.5 * len(order))))
    row, column = np.divmod(np.argsort(order), columns)
    return _in_cells(np.where(row % 2, columns - 1 - column, column), row)


def _spread(graph: nx.Graph, columns: int) -> Places:
    """Each world in the free cell nearest to where springs along the edges would put it."""
    wanted = np.array(list(nx.kamada_kawai_layout(graph).values()))
    wanted = (wanted - wanted.min(axis=0)) / np.ptp(wanted, axis=0).clip(1e-9)
    rows = ceil(1.6 * len(graph) / columns)
    cells = np.argwhere(np.ones((columns, rows)))
    distances = cdist(wanted * (columns - 1, rows - 1), cells, "sqeuclidean")
    return _in_cells(*cells[linear_sum_assignment(distances)[1]].T)


def _in_cells(column: Array, row: Array) -> Places:
    columns, rows = int(column.max()) + 1, int(row.max()) + 1
    return Places(np.column_stack([(column + 0.5) / columns, (row + 0.5) / rows]), columns, rows)
