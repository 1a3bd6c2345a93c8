"""The knowledge graph in its one canonical order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from psev.core.arrays import Ints


class Node(NamedTuple):
    id: str
    name: str
    type: str


class Relation(NamedTuple):
    """What many edges have in common."""

    type: str
    sources: tuple[str, ...]
    """The databases or files that state the edge."""


# An edge by its source's id, its type and its target's id.
EdgeKey = tuple[str, str, str]
Evidence = dict[str, str | int | float]


def canonical_nodes(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.type, node.id))


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes by type and id; edges by source, target and type, each once and none a loop.

    Another order moves the last digits of a sum, and with them the ranks, so every reader and
    store makes its graph with `Graph.of`.
    """

    nodes: list[Node]
    relations: list[Relation]
    source: Ints  # (edges,) positions in `nodes`
    target: Ints  # (edges,) positions in `nodes`
    relation: Ints  # (edges,) positions in `relations`
    evidence: dict[EdgeKey, Evidence] = field(default_factory=dict)  # of the few edges that have their own

    def edge_key(self, edge: int) -> EdgeKey:
        source, target = self.nodes[self.source[edge]], self.nodes[self.target[edge]]
        return source.id, self.relations[self.relation[edge]].type, target.id

    @classmethod
    def of(
        cls, nodes: Sequence[Node], relations: Sequence[Relation], source: Ints, target: Ints, relation: Ints
    ) -> "Graph":
        """Put nodes and edges in order. Of the edges that share their ends and type, one is kept."""
        sorted_nodes = canonical_nodes(nodes)
        sorted_relations = sorted(set(relations))
        node_position = _positions(nodes, sorted_nodes)
        source, target = node_position[source], node_position[target]
        relation = _positions(relations, sorted_relations)[relation]

        pair = source.astype(np.int64) * len(nodes) + target
        order = np.argsort(pair * len(sorted_relations) + relation)
        type_names = [each.type for each in sorted_relations]
        pair, type = pair[order], _positions(type_names, type_names)[relation[order]]
        keep = source[order] != target[order]
        keep[1:] &= (pair[1:] != pair[:-1]) | (type[1:] != type[:-1])
        order = order[keep]

        used = np.bincount(relation[order], minlength=len(sorted_relations)) > 0
        used_relations = [each for each, is_used in zip(sorted_relations, used, strict=True) if is_used]
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return cls(sorted_nodes, used_relations, source[order], target[order], renumbered[relation[order]])


def _positions(items: Sequence[object], within: Sequence[object]) -> Ints:
    position = {item: index for index, item in enumerate(within)}
    return np.array([position[item] for item in items], dtype=np.int32)
