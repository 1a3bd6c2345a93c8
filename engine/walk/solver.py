"""Personalised PageRank from many single nodes at once.

The walk from node s solves `x = (1 - β) P x + β e_s`. With `y = x / degree` that is the symmetric
positive definite system `(D - (1 - β) A) y = β e_s`. It is solved by successive over-relaxation.
What converges slowest there is the weight that each node type holds, so before each sweep a
system with one unknown per type sets that right, which halves the sweeps on Hetionet.
"""

import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from psev.core.arrays import Floats, Ints
from psev.core.errors import ConvergenceError
from psev.core.progress import Advance, ignore
from psev.engine.lanes import LANES, aligned_zeros
from psev.engine.threads import in_threads
from psev.engine.walk import kernels
from psev.engine.walk.adjacency import Adjacency

TOLERANCE = 5e-5
MAX_SWEEPS = 1000
_RELAXATION = 1.12


def solve_basis(
    adjacency: Adjacency,
    node_type: Ints,
    sources: Ints,
    restart: float,
    *,
    tolerance: float = TOLERANCE,
    threads: int = 1,
    advance: Advance = ignore,
) -> Floats:
    """One walk per source, as float32 (sources, nodes), each within `tolerance` of exact in L1.

    The rows are not normalised, so that they mix linearly: that of a node with no edges is β at
    itself. `node_type` only speeds the solver up.
    """
    solver = Solver(adjacency, node_type, restart)
    basis = np.zeros((len(sources), len(node_type)), np.float32)
    count = min(threads, math.ceil(len(sources) / LANES))
    shares = [np.arange(first, len(sources), count) for first in range(count)]
    list(in_threads(lambda rows: solver.fill(basis, sources, rows, tolerance, advance), shares, threads))
    return basis


class Solver:
    """One graph, prepared for walks. Threads may share it."""

    def __init__(self, adjacency: Adjacency, node_type: Ints, restart: float) -> None:
        self._adjacency, self._node_type, self._restart = adjacency, node_type, restart
        matrix = csr_array(
            (np.ones(len(adjacency.neighbours)), adjacency.neighbours, adjacency.starts),
            shape=(len(node_type),) * 2,
            dtype=np.float64,
        )
        # In a symmetric matrix the strong components are the components, and are found without a transpose.
        _, self._label = connected_components(matrix, connection="strong")
        self._components: dict[int, _Component] = {}
        self._preparing = threading.Lock()

    def block(self, sources: Ints) -> Floats:
        """The rows of `solve_basis` for some sources. None depends on which others are in the block."""
        block = np.zeros((len(sources), len(self._node_type)), np.float32)
        self.fill(block, sources, np.arange(len(sources)), TOLERANCE, ignore)
        return block

    def fill(self, basis: Floats, sources: Ints, rows: Ints, tolerance: float, advance: Advance) -> None:
        """Solve for `sources[rows]`, into those rows of a basis of zeros."""
        is_alone = self._adjacency.degree[sources[rows]] == 0
        alone, rows = rows[is_alone], rows[~is_alone]
        basis[alone, sources[alone]] = self._restart
        advance(len(alone))
        labels = self._label[sources[rows]]
        for label in np.unique(labels).tolist():
            for solved in self._component(label).solve(sources, rows[labels == label], basis, tolerance):
                advance(solved)

    def _component(self, label: int) -> "_Component":
        with self._preparing:
            if label not in self._components:
                nodes = np.flatnonzero(self._label == label)
                self._components[label] = _Component.of(self._adjacency, self._node_type, nodes, self._restart)
            return self._components[label]


@dataclass(frozen=True, eq=False)
class _Component:
    """The system for one connected part of the graph. Walks from inside it are exactly 0 outside."""

    nodes: Ints  # (size,) positions in the graph, ascending
    starts: Ints  # (size + 1,)
    neighbours: Ints  # (slots,) positions in `nodes`
    restart: float
    group: Ints  # (size,) node types, renumbered from 0
    left: Floats  # (size, groups) see `kernels.residual_weights`
    reach: Floats  # (size,) at least the L1 residual that a change of one leaves
    coarse_inverse: Floats  # (groups, groups)

    @classmethod
    def of(cls, adjacency: Adjacency, node_type: Ints, nodes: Ints, restart: float) -> "_Component":
        degree = adjacency.degree[nodes]
        starts = np.concatenate([[0], np.cumsum(degree)])
        slots = np.repeat(adjacency.starts[nodes] - starts[:-1], degree) + np.arange(starts[-1])
        position = np.empty(len(node_type), np.int32)
        position[nodes] = np.arange(len(nodes))
        neighbours = position[adjacency.neighbours[slots]]
        types, group = np.unique(node_type[nodes], return_inverse=True)
        left, coarse = kernels.residual_weights(starts, neighbours, group, len(types), 1 - restart, _RELAXATION)
        # A node's own residual is negative and its neighbours' positive: count both in full.
        reach = left.sum(axis=1) + 2 * (1 - 1 / _RELAXATION) * degree
        inverse = np.linalg.inv(coarse).astype(np.float32)
        return cls(nodes, starts, neighbours, restart, group, left, reach.astype(np.float32), inverse)

    def solve(self, sources: Ints, rows: Ints, basis: Floats, tolerance: float) -> Iterator[int]:
        """Fill these rows of the basis, and yield how many each sweep finished.

        A walk ends once its residual proves its error small, and the next takes over its lane.
        """
        y = aligned_zeros(len(self.nodes))
        group_residual = np.zeros((len(self.coarse_inverse), LANES), np.float32)
        row, source, sweeps = np.zeros((3, LANES), np.int64)
        busy = np.zeros(LANES, bool)
        while len(rows) or busy.any():
            starting = np.flatnonzero(~busy)[: len(rows)]
            row[starting], rows = rows[: len(starting)], rows[len(starting) :]
            source[starting] = np.searchsorted(self.nodes, sources[row[starting]])
            group_residual[self.group[source[starting]], starting] = self.restart
            busy[starting], sweeps[starting] = True, 0

            kernels.shift_groups(y, self.group, self.coarse_inverse, group_residual)
            lanes = np.flatnonzero(busy)
            lanes = lanes[np.argsort(source[lanes])]
            group_residual, residual_bound = kernels.sweep(
                *(self.starts, self.neighbours, y, source[lanes], lanes),
                *(np.float32(self.restart), np.float32(_RELAXATION), self.left, self.reach),
            )
            sweeps[lanes] += 1

            # The L1 norm of (I - (1 - β) P)⁻¹ is 1 / β.
            done = lanes[residual_bound[lanes] <= tolerance * self.restart]
            kernels.take_walks(y, done, self.starts, self.nodes, basis, row[done])
            busy[done], group_residual[:, done] = False, 0
            if (sweeps[busy] >= MAX_SWEEPS).any():
                raise ConvergenceError(
                    f"A walk did not come within {tolerance:g} in {MAX_SWEEPS} sweeps.",
                    "Ask for less: float32 reaches about 1e-5.",
                )
            yield len(done)
