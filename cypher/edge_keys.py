"""Compares the edges of graphs whose nodes and types differ."""

import numpy as np

from psev.core.arrays import Ints
from psev.core.graph import Graph


class EdgeKeys:
    """One number for each source, target and type that occurs in these graphs."""

    def __init__(self, *graphs: Graph) -> None:
        ids = dict.fromkeys(node.id for graph in graphs for node in graph.nodes)
        types = sorted({relation.type for graph in graphs for relation in graph.relations})
        self._node = {id: number for number, id in enumerate(ids)}
        self._type = {type: number for number, type in enumerate(types)}

    def of(self, graph: Graph) -> Ints:
        node = np.array([self._node[node.id] for node in graph.nodes], np.int64)
        type = np.array([self._type[relation.type] for relation in graph.relations], np.int64)
        keys: Ints = (node[graph.source] * len(self._node) + node[graph.target]) * len(self._type)
        return keys + type[graph.relation]


def places(keys: Ints, among: Ints) -> Ints:
    """Where each key is among the others, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    order = np.argsort(among, kind="stable")  # Nearly in order already, which a stable sort is quick at.
    nearest = order[np.searchsorted(among[order][:-1], keys)]
    return np.where(among[nearest] == keys, nearest, -1)
