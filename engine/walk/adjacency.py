"""The graph as the walk sees it: binary, symmetric and blind to edge types."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from psev.core.arrays import Ints
from psev.core.graph import Graph


@dataclass(frozen=True, eq=False)
class Adjacency:
    """A sparse matrix in CSR form. Divided by `degree`, its columns are the transition matrix `P`."""

    starts: Ints  # (nodes + 1,) int64: node i owns the slots from starts[i] to starts[i + 1]
    neighbours: Ints  # (slots,) int32, ascending for each node

    @cached_property
    def degree(self) -> Ints:
        return np.diff(self.starts)

    def slots(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node + 1])


class Strand(NamedTuple):
    """One edge, as seen from one of its ends."""

    relation: int
    outgoing: bool


@dataclass(frozen=True, eq=False)
class Bundles:
    """The edges behind each slot of an adjacency. Few combinations occur, so each is kept once."""

    of_slot: Ints  # (slots,) int32: positions in `strands`
    strands: list[tuple[Strand, ...]]


def adjacency_of(graph: Graph) -> tuple[Adjacency, Bundles]:
    size, kinds = len(graph.nodes), max(1, 2 * len(graph.relations))
    source, target = graph.source.astype(np.int64), graph.target.astype(np.int64)
    outgoing = (source * size + target) * kinds + 2 * graph.relation + 1
    incoming = (target * size + source) * kinds + 2 * graph.relation
    pair, strand = np.divmod(np.sort(np.concatenate([outgoing, incoming])), kinds)
    first = np.flatnonzero(np.diff(pair, prepend=-1))
    node, neighbour = np.divmod(pair[first], size)
    starts = np.searchsorted(node, np.arange(size + 1)).astype(np.int64)
    return Adjacency(starts, neighbour.astype(np.int32)), _bundle(strand, first, kinds)


def _bundle(strand: Ints, first: Ints, kinds: int) -> Bundles:
    """Slot i has the strands from first[i] to first[i + 1]. Each round extends the bundles by one."""
    single = [Strand(kind // 2, bool(kind % 2)) for kind in range(kinds)]
    strands: list[tuple[Strand, ...]] = [(each,) for each in single]
    of_slot = strand[first]
    sizes = np.diff(first, append=len(strand))
    for depth in range(1, sizes.max(initial=0)):
        longer = np.flatnonzero(sizes > depth)
        extended, which = np.unique(of_slot[longer] * kinds + strand[first[longer] + depth], return_inverse=True)
        of_slot[longer] = len(strands) + which
        strands += [(*strands[key // kinds], single[key % kinds]) for key in extended.tolist()]
    return Bundles(of_slot.astype(np.int32), strands)
