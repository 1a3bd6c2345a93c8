"""Z-scores and ranks. Among equal scores the earlier position ranks first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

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
        return cls.of_moments(mean, np.einsum("ij,ij->j", centred, centred) / len(vectors), vectors.dtype)

    @classmethod
    def of_moments(cls, mean: Floats, variance: Floats, dtype: DTypeLike) -> "Standard":
        spread = np.sqrt(variance)
        varies = spread > np.maximum(_NO_SPREAD * np.abs(mean), np.finfo(np.float32).tiny)
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
        return cls(mean.astype(dtype), scale.astype(dtype))

    def z(self, values: Floats, columns: slice | Ints = slice(None)) -> Floats:
        """The z-scores of values that belong to these columns."""
        z = values - self.mean[columns]
        z *= self.scale[columns]
        return z


def best(scores: Floats, count: int, tie_order: Ints | None = None) -> Ints:
    """The positions of the `count` highest scores, best first. Ties go by `tie_order`, else by position."""
    if count == 0 or count >= len(scores):
        positions = np.arange(len(scores) if count else 0)
    else:
        # The best of a sample are no better than the best of all, so they make a quick first cut.
        sample = scores[:: max(1, len(scores) // (32 * count))]
        positions = (scores >= np.partition(sample, -count)[-count]).nonzero()[0]
        if len(sample) < len(scores):
            left = scores[positions]
            positions = positions[left >= np.partition(left, -count)[-count]]
    ties = positions if tie_order is None else tie_order[positions]
    return positions[np.lexsort((ties, -scores[positions]))[:count]]


def places_in_groups(group: Ints) -> Ints:
    """Each item's place, from 1, among the items of its own group."""
    order = group.argsort(kind="stable")
    places = np.empty(len(group), np.int64)
    places[order] = np.arange(1, len(group) + 1) - group[order].searchsorted(group[order])
    return places


def ranks_of(scores: Floats, positions: Ints) -> Ints:
    """The ranks, from 1, that these positions have among all the scores."""
    if not 0 < len(positions) <= 500:
        ranks = np.empty(len(scores), np.int64)
        ranks[best(scores, len(scores))] = np.arange(1, len(scores) + 1)
        return ranks[positions]
    # For a page, it is quicker to sort only the scores that can outrank it.
    own = scores[positions]
    contenders = (scores >= own[own.argmin()]).nonzero()[0]
    rivals = scores[contenders]
    ascending = np.sort(rivals)
    not_above = ascending.searchsorted(own, "right")
    ranks = len(rivals) + 1 - not_above
    for tied in (not_above - ascending.searchsorted(own) > 1).nonzero()[0].tolist():
        ranks[tied] += np.count_nonzero(rivals[: contenders.searchsorted(positions[tied])] == own[tied])
    return ranks
