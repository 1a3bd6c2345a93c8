"""The solver's inner loops. Each row of `y` holds one node's value in `LANES` separate walks.

No operation mixes lanes and none is reordered, so a walk does not depend on the others.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled

LANES = 64
# Summing a hub's neighbours in runs keeps float32 rounding from growing with its degree.
_RUN = 256


@intrinsic  # type: ignore[untyped-decorator]
def add_rows(typing_context: Any, total: Any, y: Any, rows: Any, start: Any, stop: Any) -> Any:
    """`total += y[rows[start:stop]].sum(axis=0)`, with the running sum held in vector registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, y, rows = (
            context.make_array(type)(context, builder, value).data
            for type, value in zip(signature.args[:3], arguments, strict=False)
        )
        vector = ir.VectorType(ir.FloatType(), LANES)
        total, y = (builder.bitcast(pointer, vector.as_pointer()) for pointer in (total, y))
        running = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, arguments[4], start=arguments[3]) as loop:
            row = builder.load(builder.gep(rows, [loop.index]))
            values = builder.load(builder.gep(y, [row]), align=4)
            builder.store(builder.fadd(builder.load(running), values), running)
        builder.store(builder.fadd(builder.load(total, align=4), builder.load(running)), total, align=4)

    return types.void(total, y, rows, types.intp, types.intp), emit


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
    residual_bound = np.zeros(LANES, np.float32)
    total = np.empty(LANES, np.float32)
    damping = np.float32(1) - restart
    next_source = 0
    for node in range(len(y)):
        start, stop = starts[node], starts[node + 1]
        for lane in range(LANES):
            total[lane] = 0
        for run in range(start, stop, _RUN):
            add_rows(total, y, neighbours, run, min(run + _RUN, stop))
        while next_source < len(sources) and sources[next_source] == node:
            total[lanes[next_source]] += restart / damping
            next_source += 1
        scale = damping / np.float32(stop - start)
        for lane in range(LANES):
            total[lane] = relaxation * (total[lane] * scale - y[node, lane])
        for lane in range(LANES):
            y[node, lane] += total[lane]
        weight = reach[node]
        for lane in range(LANES):
            residual_bound[lane] += weight * abs(total[lane])
        for group in range(left.shape[1]):
            weight = left[node, group]
            if weight:
                for lane in range(LANES):
                    group_residual[group, lane] += weight * total[lane]
    return group_residual, residual_bound


@compiled
def shift_groups(y: Floats, group: Ints, inverse: Floats, group_residual: Floats) -> None:
    """Move each group's nodes by the one amount that cancels the groups' summed residuals."""
    shift = np.zeros(group_residual.shape, np.float32)
    for row in range(len(inverse)):
        for column in range(len(inverse)):
            for lane in range(LANES):
                shift[row, lane] += inverse[row, column] * group_residual[column, lane]
    for node in range(len(y)):
        row = group[node]
        for lane in range(LANES):
            y[node, lane] += shift[row, lane]


@compiled
def take_walks(y: Floats, lanes: Ints, starts: Ints, nodes: Ints, out: Floats, rows: Ints) -> None:
    """Move `y[:, lanes] * degree` to `out[rows, nodes]` and clear the lanes, in tiles that stay in the cache."""
    for tile in range(0, len(y), 64):
        for index, lane in enumerate(lanes):
            walk = out[rows[index]]
            for node in range(tile, min(tile + 64, len(y))):
                walk[nodes[node]] = max(y[node, lane], np.float32(0)) * np.float32(starts[node + 1] - starts[node])
                y[node, lane] = 0
