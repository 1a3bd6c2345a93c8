"""The baselines that need no training: comorbidity networks (relative risk and phi) and plain frequency."""

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.embeddings.measures import Scorer


def by_relative_risk(shared: csr_array, stays: Ints, size: int) -> Scorer:
    """`shared` counts the stays with both of two codes, `stays` those with each, and `size` all."""
    inverse = 1 / np.maximum(stays, 1)
    return lambda sets: np.asarray((csr_array(sets * inverse) @ shared).toarray() * (size * inverse))


def by_phi(shared: csr_array, stays: Ints, size: int) -> Scorer:
    """The correlation, over stays, of having one code and having the other."""
    inverse = 1 / np.sqrt(np.maximum(stays * (size - stays.astype(float)), 1))

    def scorer(sets: csr_array) -> Floats:
        scaled = csr_array(sets * inverse)
        return np.asarray((size * (scaled @ shared).toarray() - np.outer(scaled @ stays, stays)) * inverse)

    return scorer


def by_frequency(stays: Ints) -> Scorer:
    return lambda sets: np.tile(stays.astype(float), (sets.shape[0], 1))
