"""PSEVs as mixtures of the basis: a sparse matrix times one strip of its nodes after another."""

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats
from psev.core.progress import Advance, ignore
from psev.engine.compiled import compiled
from psev.engine.lanes import LANES, aligned_zeros, as_type, load, store, zeros
from psev.engine.products import multiply
from psev.engine.psev.scores import Standard
from psev.engine.psev.vectors import Vectors, mixing_weights
from psev.engine.threads import in_threads, spans

_TILE = 16 * LANES


def mix(
    restarts: Floats,
    basis: Floats,
    basis_sums: Floats,
    *,
    threads: int,
    advance: Advance = ignore,
    out: Floats | None = None,
) -> Vectors:
    """`basis` and `out`, which takes the values, may be mapped files: only strips of them are held."""
    # Most pairs of entry points share too few patients to have a weight.
    weights = csr_array(mixing_weights(restarts, basis_sums).astype(np.float32))
    sums, nodes = basis_sums.astype(np.float32)[:, None], basis.shape[1]
    values = np.empty((len(restarts), nodes), np.float32) if out is None else out
    with_patients, without = np.empty((2, 2, nodes))

    def mix_tile(tile: slice) -> int:
        strip, mixed = aligned_zeros(len(basis)), aligned_zeros(len(values))
        for first in range(tile.start, tile.stop, LANES):
            width = min(LANES, tile.stop - first)
            own = slice(first, first + width)
            strip[:, :width] = basis[:, own]
            multiply(weights, strip, mixed)
            values[:, own] = mixed[:, :width]
            strip /= sums
            with_patients[:, own], without[:, own] = (_mean_and_variance(each)[:, :width] for each in (mixed, strip))
        return int(tile.stop - tile.start)

    for done in in_threads(mix_tile, spans(nodes, _TILE), threads):
        advance(done)
    standards = (Standard.of_moments(mean, variance, np.float32) for mean, variance in (with_patients, without))
    return Vectors(values, *standards)


@compiled
def _mean_and_variance(strip: Floats) -> Floats:
    total = squares = as_type(zeros(), np.float64)
    for row in range(len(strip)):
        total += as_type(load(strip, row), np.float64)
    mean = total / len(strip)
    for row in range(len(strip)):
        centred = as_type(load(strip, row), np.float64) - mean
        squares += centred * centred
    moments = np.empty((2, LANES))
    store(moments, 0, mean)
    store(moments, 1, squares / len(strip))
    return moments
