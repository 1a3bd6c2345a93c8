"""From trained vectors, by whichever method, to points whose products are their similarities."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.embeddings.objective import Vectors

# A code with this many stays takes half of its direction from its category.
_BORROWED_STAYS = 5


class Family(NamedTuple):
    """What rare codes borrow by."""

    category: Ints  # (codes,) one number for the codes under one ICD category; any other code has its own
    stays: Ints  # (codes,)


def points_of(codes: Vectors, family: Family | None = None) -> Floats:
    """Input plus output vectors, centred on the mean code, of length one."""
    points = points_beside(codes, codes)
    return _borrowed(points, family) if family else points


def points_beside(codes: Vectors, others: Vectors) -> Floats:
    return unit(others.inputs + others.outputs - (codes.inputs + codes.outputs).mean(axis=0))


def pooled(points: Floats, members: csr_array, stays: Ints) -> Floats:
    """A point for each set of codes, to which each code adds by its stays."""
    return unit(csr_array(members * stays) @ points)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), np.float32)


def _borrowed(points: Floats, family: Family) -> Floats:
    """One direction says how common a code is. That part is not borrowed, or rare codes would pass for common."""
    category, stays = family
    commonness = np.log1p(stays)
    axis = unit(np.einsum("ij,i->j", points, commonness - commonness.mean()))
    along = np.einsum("ij,j->i", points, axis)[:, None] * axis
    own, weights = unit(points - along), np.sqrt(np.maximum(stays, 1))
    shares = csr_array((weights / np.bincount(category, weights)[category], (category, np.arange(len(points)))))
    mixed = unit(stays[:, None] * own + _BORROWED_STAYS * (shares @ own)[category])
    return unit(along + mixed * np.linalg.norm(points - along, axis=1, keepdims=True))
