"""Graphs with edges held out. Nodes keep their positions."""

from collections.abc import Collection

import numpy as np

from psev.core.arrays import Bools, Ints
from psev.core.graph import Graph


def of_types(graph: Graph, edge_types: Collection[str]) -> Bools:
    """Which edges have one of these types, such as `ASSOCIATES_DaG`."""
    return np.array([relation.type in edge_types for relation in graph.relations], bool)[graph.relation]


def between(graph: Graph, one: str, other: str) -> Bools:
    """Which edges join nodes of these two types, whatever the edges are called and whichever way they point."""
    is_one, is_other = (np.array([node.type == type for node in graph.nodes]) for type in (one, other))
    joins: Bools = is_one[graph.source] & is_other[graph.target] | is_other[graph.source] & is_one[graph.target]
    return joins


def without(graph: Graph, deleted: Bools) -> Graph:
    """The graph less these edges. It carries no evidence, which would tell of them."""
    kept = ~deleted
    return Graph(graph.nodes, graph.relations, graph.source[kept], graph.target[kept], graph.relation[kept])


def linked(graph: Graph, edges: Bools, rows: Ints, columns: Ints) -> Bools:
    """(rows, columns): whether one of these edges joins the two nodes, whichever way it points."""
    row_of, column_of = np.full((2, len(graph.nodes)), -1)
    row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))
    source, target = graph.source[edges], graph.target[edges]
    row, column = row_of[np.concatenate([source, target])], column_of[np.concatenate([target, source])]
    inside = (row >= 0) & (column >= 0)
    links = np.zeros((len(rows), len(columns)), bool)
    links[row[inside], column[inside]] = True
    return links
