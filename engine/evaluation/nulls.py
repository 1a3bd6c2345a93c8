"""What chance gives: permuted vectors, and a graph with its edges shuffled."""

import numpy as np

from psev.core.arrays import Bools, Floats, Ints
from psev.core.graph import Graph
from psev.engine.compiled import compiled
from psev.engine.threads import in_threads

PERMUTATIONS = 1000
SWAPS_PER_EDGE = 10
_SLOTS_PER_EDGE = 32
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def permuted_folds(truth: Bools) -> Floats:
    """The fold change under each of `PERMUTATIONS` permutations of every query's vector.

    The top K of a permuted vector are K items drawn at random, so its hits are hypergeometric.
    """
    true, items = truth.sum(axis=1), truth.shape[1]
    found = np.random.default_rng(0).hypergeometric(true, items - true, true, (PERMUTATIONS, len(true)))
    folds: Floats = found.sum(axis=1) / (true**2 / items).sum()
    return folds


def shuffled(graph: Graph, node_type: Ints, threads: int = 1) -> Graph:
    """Edges of one type, between the same node types, swap their targets. Each node keeps its degree in each type."""
    _, edge_type = np.unique([relation.type for relation in graph.relations], return_inverse=True)
    types = int(node_type.max()) + 1
    kind = (edge_type[graph.relation] * types + node_type[graph.source]) * types + node_type[graph.target]
    target = graph.target.copy()

    def shuffle(one_kind: int) -> None:
        edges = np.flatnonzero(kind == one_kind)
        partners = np.random.default_rng(one_kind).integers(len(edges), size=SWAPS_PER_EDGE * len(edges))
        ends = graph.source[edges].astype(np.int64), graph.target[edges].astype(np.int64)
        target[edges] = _swapped(*ends, len(node_type), partners)

    list(in_threads(shuffle, np.unique(kind).tolist(), threads))
    return Graph.of(graph.nodes, graph.relations, graph.source, target, graph.relation)


@compiled
def _swapped(source: Ints, target: Ints, nodes: int, partners: Ints) -> Ints:
    """Each edge in turn tries a swap with its partner. One that would make a loop or repeat an edge is not made.

    Edges are counted by a hash of their ends, so a collision can forbid a good swap but never allow a bad one.
    """
    counts = np.zeros(_SLOTS_PER_EDGE * len(source), np.uint8)

    def slot(one_end: int, other_end: int) -> int:
        mixed = np.uint64(min(one_end, other_end) * nodes + max(one_end, other_end)) * _GOLDEN_RATIO
        return int((mixed >> np.uint64(32)) % np.uint64(len(counts)))

    for edge in range(len(source)):
        counts[slot(source[edge], target[edge])] += 1
    for attempt in range(len(partners)):
        one, other = attempt % len(source), partners[attempt]
        a, b, c, d = source[one], target[one], source[other], target[other]
        if a == d or c == b or counts[slot(a, d)] or counts[slot(c, b)] or slot(a, d) == slot(c, b):
            continue
        counts[slot(a, b)] -= 1
        counts[slot(c, d)] -= 1
        counts[slot(a, d)] = counts[slot(c, b)] = 1
        target[one], target[other] = d, b
    return target
