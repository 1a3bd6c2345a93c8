"""Patients' signatures, and their moments. A signature is the mean of the basis rows of a patient's entry points."""

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.core.progress import Advance, ignore
from psev.engine.cohorts.comparison import Moments
from psev.engine.cohorts.strata import Strata
from psev.engine.compiled import compiled
from psev.engine.lanes import LANES, aligned_zeros, as_type, load, store, strip_of, sum_of_rows, zeros
from psev.engine.threads import in_threads, spans

# Float32 sums run over this many patients at most.
_RUN = 256


def signatures(has: csr_array, basis: Floats, basis_sums: Floats, threads: int) -> Floats:
    """(nodes, patients), for these columns of the basis. A patient with no entry point has zeros."""
    totals = has @ basis_sums
    weights = np.divide(1, totals, out=np.zeros_like(totals), where=totals > 0).astype(np.float32)
    out = np.empty((basis.shape[1], has.shape[0]), np.float32)

    def work(nodes: slice) -> None:
        _signatures(has.indptr, has.indices, weights, strip_of(basis, nodes), out[nodes])

    list(in_threads(work, spans(basis.shape[1], LANES), threads))
    return out


def moments(has: csr_array, strata: Strata, basis: Floats, threads: int, advance: Advance = ignore) -> Moments:
    """One pass over patients times nodes that stores no signature."""
    ordered = has[strata.people[np.argsort(strata.stratum, kind="stable")]]
    ends = strata.sizes.cumsum()
    sizes = strata.sizes.astype(float)
    # What a stratum's sum of each power is expected to be, as a multiple of the population's moment.
    worth = [sizes - 1, (sizes - 1) * (sizes - 2) / sizes, (sizes - 1) * (sizes * sizes - 3 * sizes + 3) / sizes**2]
    divisors = np.array([np.bincount(strata.group, each) for each in worth])[:, :, None]
    pooled, unit = np.empty((3, strata.groups, basis.shape[1]), np.float32), np.empty(basis.shape[1], np.float32)

    def work(nodes: slice) -> int:
        tile, width = strip_of(basis, nodes), nodes.stop - nodes.start
        # Fourth powers of raw values would underflow.
        largest = np.maximum(tile.max(axis=0), np.float32(1e-30))
        tile /= largest
        sums = np.zeros((3, strata.groups, LANES))
        _power_sums(ordered.indptr, ordered.indices, ends, strata.group, tile, aligned_zeros(strata.sizes.max()), sums)
        pooled[:, :, nodes], unit[nodes] = sums[:, :, :width] / np.maximum(divisors, 1e-9), largest[:width]
        return int(width)

    for done in in_threads(work, spans(basis.shape[1], LANES), threads):
        advance(done)
    return Moments(pooled, unit)


@compiled
def _signatures(starts: Ints, entries: Ints, weights: Floats, tile: Floats, out: Floats) -> None:
    block = np.empty((LANES, LANES), np.float32)
    for first in range(0, len(weights), LANES):
        count = min(LANES, len(weights) - first)
        for row in range(count):
            store(block, row, sum_of_rows(tile, entries, starts[first + row], starts[first + row + 1]))
        for lane in range(len(out)):
            for row in range(count):
                out[lane, first + row] = block[row, lane] * weights[first + row]


@compiled
def _power_sums(starts: Ints, entries: Ints, ends: Ints, group: Ints, tile: Floats, held: Floats, sums: Floats) -> None:
    """Adds the second to fourth powers of the signatures, about their stratum's mean, to its group.

    `held` has room for the signatures of any stratum.
    """
    first = 0
    for stratum in range(len(ends)):
        size, own, total = ends[stratum] - first, group[stratum], as_type(zeros(), np.float64)
        for row in range(size):
            start, stop = starts[first + row], starts[first + row + 1]
            signature = sum_of_rows(tile, entries, start, stop) * (1 / (stop - start))
            store(held, row, signature)
            total += as_type(signature, np.float64)
        mean = as_type(total / size, np.float32)
        for begin in range(0, size, _RUN):
            second = third = fourth = zeros()
            for row in range(begin, min(begin + _RUN, size)):
                residual = load(held, row) - mean
                square = residual * residual
                second += square
                third += square * residual
                fourth += square * square
            store(sums[0], own, load(sums[0], own) + as_type(second, np.float64))
            store(sums[1], own, load(sums[1], own) + as_type(third, np.float64))
            store(sums[2], own, load(sums[2], own) + as_type(fourth, np.float64))
        first = ends[stratum]
