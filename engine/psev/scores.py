"""Z-scores and ranks. Among equal scores the earlier position ranks first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from psev.core.arrays import Floats, Ints

# A spread this small beside the mean is float32 rounding, which a z-score would blow up.
_NO_SPREAD = 1e-6


@dataclass(frozen=True, eq=False)
class Standard:
    """Each column's mean and scale across a set of vectors."""

    mean: Floats  # (columns,)
    scale: Floats  # (columns,) 1 / standard deviation, or 0 where the column does not vary

    @classmethod
    def of(cls, vectors: Floats) -> "Standard":
        mean = vectors.mean(axis=0, dtype=np.float64)
        centred = vectors - mean
        spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(vectors))
        varies = spread > np.maximum(_NO_SPREAD * np.abs(mean), np.finfo(np.float32).tiny)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
        return cls(mean.astype(vectors.dtype), scale.astype(vectors.dtype))

    @classmethod
    def joined(cls, parts: Sequence["Standard"]) -> "Standard":
        return cls(np.concatenate([part.mean for part in parts]), np.concatenate([part.scale for part in parts]))

    def z(self, values: Floats, columns: slice | Ints = slice(None)) -> Floats:
        """The z-scores of values that belong to these columns."""
        z = values - self.mean[columns]
        z *= self.scale[columns]
        return z


def best(scores: Floats, count: int, tie_order: Ints | None = None) -> Ints:
    """The positions of the `count` highest scores, best first. Ties go by `tie_order`, else by position."""
    if 0 < count < len(scores):
        positions = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    else:
        positions = np.arange(len(scores))
    ties = positions if tie_order is None else tie_order[positions]
    return positions[np.lexsort((ties, -scores[positions]))[:count]]


def ranks_of(scores: Floats, positions: Ints) -> Ints:
    """The ranks, from 1, that these positions have among all the scores."""
    if len(positions) > 500:
        ranks = np.empty(len(scores), np.int64)
        ranks[best(scores, len(scores))] = np.arange(1, len(scores) + 1)
        return ranks[positions]
    # For a page, it is quicker to sort only the scores that can outrank it.
    own = scores[positions]
    rivals = np.sort(scores.compress(scores >= own.min(initial=np.inf)))
    not_above = rivals.searchsorted(own, "right")
    ranks = len(rivals) - not_above + 1
    for tied in np.flatnonzero(not_above - rivals.searchsorted(own) > 1).tolist():
        ranks[tied] += np.count_nonzero(scores[: positions[tied]] == own[tied])
    return ranks
