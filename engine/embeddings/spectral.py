"""The SVD of positive pointwise mutual information: where training starts, and a baseline."""

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from psev.core.arrays import Floats
from psev.engine.embeddings.objective import Vectors, noise_of, totals_of
from psev.engine.threads import in_threads, spans

_SPARE_DIMENSIONS = 10
_TILE_ROWS = 256


def ppmi_svd(counts: csr_array, dimensions: int, *, rounds: int, seed: int, threads: int) -> Vectors:
    """U √S and V √S of max(0, log(C[i, j] / (total[i] noise[j]))), by `rounds` of subspace iteration.

    The counts are symmetric. Dimensions beyond their number of rows are zero.
    """
    size, totals = counts.shape[0], totals_of(counts)
    ones = np.ones(size, np.float32)
    by_total, by_noise = 1 / np.maximum(totals, ones), 1 / noise_of(np.maximum(totals, ones))

    def times(basis: Floats, by_row: Floats, by_column: Floats) -> Floats:
        def of_tile(rows: slice) -> Floats:
            tile = counts[rows].toarray()
            tile *= by_row[rows, None]
            tile *= by_column
            return np.asarray(np.log(np.maximum(tile, 1, out=tile), out=tile) @ basis)

        return np.concatenate(list(in_threads(of_tile, spans(size, _TILE_ROWS), threads)))

    right: Floats = np.random.default_rng(seed).standard_normal((size, min(size, dimensions + _SPARE_DIMENSIONS)), "f")
    with threadpool_limits(1, "blas"):
        for _ in range(rounds):
            left = qr(times(right, by_total, by_noise), mode="economic", check_finite=False)[0]
            right = times(left, by_noise, by_total)
        squares, turn = eigh(right.T.astype(np.float64) @ right)
        roots = np.maximum(squares[::-1][:dimensions], 1e-8) ** 0.25
        turn = turn[:, ::-1][:, :dimensions]
        factors = (left @ (turn * roots), right @ (turn / roots))
    return Vectors(*(np.pad(each.astype(np.float32), [(0, 0), (0, dimensions - len(roots))]) for each in factors))
