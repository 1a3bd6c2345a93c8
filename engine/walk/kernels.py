"""The solver's inner loops. Each row of `y` holds one node's value in `LANES` separate walks.

No operation mixes lanes and none is reordered, so a walk does not depend on the others.
"""

import numpy as np

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled
from psev.engine.lanes import LANES, absolute, load, store, sum_of_rows, zeros

# Summing a hub's neighbours in runs keeps float32 rounding from growing with its degree.
_RUN = 256


@compiled
def residual_weights(
    starts: Ints, neighbours: Ints, group: Ints, groups: int, damping: float, relaxation: float
) -> tuple[Floats, Floats]:
    """Two small tables for the system `M = D - damping A`.

    After a sweep that changed node j by one, `left[j, g]` is the residual that this leaves in group
    g. `coarse` is `M` summed over pairs of groups.
    """
    left = np.zeros((len(group), groups), np.float32)
    coarse = np.zeros((groups, groups))
    earlier = np.zeros(groups)
    for node in range(len(group)):
        earlier[:] = 0
        for slot in range(starts[node], starts[node + 1]):
            other = neighbours[slot]
            coarse[group[node], group[other]] -= damping
            earlier[group[other]] += other < node
        degree = starts[node + 1] - starts[node]
        coarse[group[node], group[node]] += degree
        for each in range(groups):
            left[node, each] = damping * earlier[each]
        left[node, group[node]] += (1 / relaxation - 1) * degree
    return left, coarse


@compiled
def sweep(
    starts: Ints,
    neighbours: Ints,
    y: Floats,
    sources: Ints,
    lanes: Ints,
    restart: np.float32,
    relaxation: np.float32,
    left: Floats,
    reach: Floats,
) -> tuple[Floats, Floats]:
    """One pass of over-relaxation, in place. These `lanes` restart at these `sources`, which ascend.

    Returns each lane's residual summed over each group, and a bound on its L1 norm.
    """
    group_residual = np.zeros((left.shape[1], LANES), np.float32)
    scratch = np.empty((1, LANES), np.float32)
    residual_bound, damping, next_source = zeros(), np.float32(1) - restart, 0
    for node in range(len(y)):
        start, stop, total = starts[node], starts[node + 1], zeros()
        for run in range(start, stop, _RUN):
            total += sum_of_rows(y, neighbours, run, min(run + _RUN, stop))
        while next_source < len(sources) and sources[next_source] == node:
            store(scratch, 0, total)
            scratch[0, lanes[next_source]] += restart / damping
            total = load(scratch, 0)
            next_source += 1
        change = (total * (damping / np.float32(stop - start)) - load(y, node)) * relaxation
        store(y, node, load(y, node) + change)
        residual_bound += absolute(change) * reach[node]
        for group in range(left.shape[1]):
            if left[node, group]:
                store(group_residual, group, load(group_residual, group) + change * left[node, group])
    store(scratch, 0, residual_bound)
    return group_residual, scratch[0]


@compiled
def shift_groups(y: Floats, group: Ints, inverse: Floats, group_residual: Floats) -> None:
    """Move each group's nodes by the one amount that cancels the groups' summed residuals."""
    shift = np.empty((len(inverse), LANES), np.float32)
    for row in range(len(inverse)):
        total = zeros()
        for column in range(len(inverse)):
            total += load(group_residual, column) * inverse[row, column]
        store(shift, row, total)
    for node in range(len(y)):
        store(y, node, load(y, node) + load(shift, group[node]))


@compiled
def take_walks(y: Floats, lanes: Ints, starts: Ints, nodes: Ints, out: Floats, rows: Ints) -> None:
    """Move `y[:, lanes] * degree` to `out[rows, nodes]` and clear the lanes, in tiles that stay in the cache."""
    for tile in range(0, len(y), 64):
        for index, lane in enumerate(lanes):
            walk = out[rows[index]]
            for node in range(tile, min(tile + 64, len(y))):
                walk[nodes[node]] = max(y[node, lane], np.float32(0)) * np.float32(starts[node + 1] - starts[node])
                y[node, lane] = 0
