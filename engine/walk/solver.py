"""Personalised PageRank from many single nodes at once.

The walk from node s solves `x = (1 - β) P x + β e_s`. With `y = x / degree` that is the symmetric
positive definite system `(D - (1 - β) A) y = β e_s`. It is solved by successive over-relaxation.
What converges slowest there is the weight that each node type holds, so before each sweep a
system with one unknown per type sets that right, which halves the sweeps on Hetionet.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from psev.core.arrays import Floats, Ints
from psev.core.errors import ConvergenceError
from psev.core.progress import Advance, ignore
from psev.engine.threads import in_threads, spans
from psev.engine.walk import kernels
from psev.engine.walk.adjacency import Adjacency
from psev.engine.walk.kernels import LANES

TOLERANCE = 5e-5
MAX_SWEEPS = 1000
_RELAXATION = 1.1
_CACHE_LINE = 64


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
    size = len(node_type)
    basis = np.zeros((len(sources), size), np.float32)
    alone = adjacency.degree[sources] == 0
    basis[alone, sources[alone]] = restart
    advance(int(alone.sum()))

    matrix = csr_array((np.ones(len(adjacency.neighbours)), adjacency.neighbours, adjacency.starts), (size, size))
    # In a symmetric matrix the strong components are the components, and are found without a transpose.
    _, component_of = connected_components(matrix, connection="strong")
    blocks = []
    for label in np.unique(component_of[sources[~alone]]):
        component = _Component.of(adjacency, node_type, np.flatnonzero(component_of == label), restart)
        rows = np.flatnonzero(component_of[sources] == label)
        rows = rows[np.argsort(sources[rows])]
        blocks += [(component, rows[span]) for span in spans(len(rows), LANES)]

    def solve_block(block: tuple[_Component, Ints]) -> int:
        component, rows = block
        y = component.solve(np.searchsorted(component.nodes, sources[rows]), tolerance)
        kernels.write_walks(y, component.starts, component.nodes, basis, rows)
        return len(rows)

    for solved in in_threads(solve_block, blocks, threads):
        advance(solved)
    return basis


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

    def solve(self, sources: Ints, tolerance: float) -> Floats:
        """`y` as (size, LANES). Each lane stops by itself, once its residual proves its error small."""
        y = _aligned_zeros(len(self.nodes))
        running = np.arange(LANES) < len(sources)
        group_residual = np.zeros((len(self.coarse_inverse), LANES), np.float32)
        group_residual[self.group[sources], np.arange(len(sources))] = self.restart
        for _ in range(MAX_SWEEPS):
            kernels.shift_groups(y, self.group, self.coarse_inverse, group_residual * running)
            group_residual[:] = 0
            residual_bound = np.zeros(LANES, np.float32)
            relaxation = np.float32(_RELAXATION) * running
            kernels.sweep(
                *(self.starts, self.neighbours, y, sources, np.float32(self.restart), relaxation),
                *(self.left, self.reach, group_residual, residual_bound),
            )
            # The L1 norm of (I - (1 - β) P)⁻¹ is 1 / β.
            running &= ~(residual_bound <= tolerance * self.restart)
            if not running.any():
                return y
        raise ConvergenceError(
            f"The walk did not come within {tolerance:g} in {MAX_SWEEPS} sweeps.",
            "Ask for less: float32 reaches about 1e-5.",
        )


def _aligned_zeros(size: int) -> Floats:
    """Rows that straddle cache lines cost a fifth line on every read."""
    spare = np.zeros(size * LANES + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + size * LANES].reshape(size, LANES)
