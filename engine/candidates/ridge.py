"""Ridge regression on genes, in which no gene is scored by a model that saw its own labels."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.threads import in_threads, spans

FOLDS = 4
_PENALTY = 7
# Stopping early is part of the regularisation, so this is a setting of the model and no tolerance.
_STEPS = 14
_SMALL_SET = 10


def gene_folds(genes: int) -> Ints:
    return np.random.default_rng(0).permutation(genes) % FOLDS


def held_out_fit(profiles: csr_array, labels: Floats, threads: int) -> Floats:
    """(sets, genes), like `labels`: how well each gene fits each set, judged by the genes of the other folds.

    Large sets are scaled down, so that they do not drown small ones in a sum.
    """
    # Queries import the rankers, and must start without numba.
    from psev.engine.lanes import LANES, aligned_zeros, strip_of
    from psev.engine.products import multiply

    folds, fitted = gene_folds(labels.shape[1]), np.empty(labels.shape, np.float32)

    def fit_fold(fold: int) -> None:
        training, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        known, features = np.ascontiguousarray(labels.T[training], np.float32), profiles[training]
        targets, transposed = known / np.sqrt(known.sum(axis=0) + _SMALL_SET), features.T.tocsr()
        of_genes, of_features = map(aligned_zeros, features.shape)

        def gram_times(strip: Floats) -> Floats:
            return multiply(transposed, multiply(features, strip, of_genes), of_features)

        for sets in spans(len(labels), LANES):
            right_side = multiply(transposed, strip_of(targets, sets), aligned_zeros(len(of_features)))
            weights = _ridge(gram_times, right_side)[:, : sets.stop - sets.start]
            fitted[sets, held_out] = (profiles[held_out] @ weights).T

    list(in_threads(fit_fold, range(FOLDS), threads))
    return fitted


def _ridge(gram_times: Callable[[Floats], Floats], right_side: Floats) -> Floats:
    """Conjugate gradients on `(X'X + penalty) w = X'y`. Each column goes its own way. `right_side` is used up."""
    weights, direction, residual = np.zeros_like(right_side), right_side, right_side.copy()
    size = _dots(residual, residual)
    for _ in range(_STEPS):
        pushed = gram_times(direction)
        pushed += _PENALTY * direction
        step = size / _dots(direction, pushed)
        weights += step * direction
        pushed *= step
        residual -= pushed
        last, size = size, _dots(residual, residual)
        direction *= size / last
        direction += residual
    return weights


def _dots(one: Floats, other: Floats) -> Floats:
    """Of each pair of columns; never 0, since a column that is already solved is divided by it."""
    return np.asarray(np.einsum("ij,ij->j", one, other) + np.float32(1e-20))
