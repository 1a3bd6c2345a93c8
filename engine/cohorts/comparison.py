"""A stratified permutation test for every node at once, with tails from moments.

The statistic is `T = Σ w[i] y[i]`: `y` is a patient's signature, and `w` is their membership, or a measured value, less
its mean in their stratum. Under the null, `w` is shuffled within strata.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc, ndtr

from psev.core.arrays import Floats
from psev.engine.cohorts.strata import Strata

_SMALLEST_P = 1e-300
# Beside a node's largest value in the basis, a spread this small is float32 rounding.
_NO_SPREAD = 1e-6


class Moments(NamedTuple):
    pooled: Floats  # (3, groups, nodes) the second to fourth moments of signatures about their stratum's mean
    unit: Floats  # (nodes,) the unit of the signatures in `pooled`

    def of(self, nodes: slice) -> "Moments":
        return Moments(self.pooled[:, :, nodes], self.unit[nodes])


class Null(NamedTuple):
    """The distribution of each node's `T`."""

    scale: Floats  # 1 / standard deviation, or 0 where it does not vary
    skew: Floats
    kurtosis: Floats  # in excess of the normal's

    @classmethod
    def of(cls, weights: Floats, strata: Strata, moments: Moments) -> "Null":
        squares, group = weights * weights, strata.group[strata.stratum]
        total = float(squares.sum()) or 1
        powers = (squares / total, squares * weights / total**1.5, squares * squares / total**2)
        second, third, fourth = (np.bincount(group, each, strata.groups).astype(np.float32) for each in powers)
        variances = moments.pooled[0]
        variance = (second @ variances).astype(float)
        inverse = np.divide(1, np.sqrt(variance), out=np.zeros_like(variance), where=variance > _NO_SPREAD**2)
        excess = fourth @ moments.pooled[2] - 3 * (fourth @ (variances * variances))
        return cls(inverse / moments.unit / total**0.5, third @ moments.pooled[1] * inverse**3, excess * inverse**4)

    def p(self, statistic: Floats) -> Floats:
        """Two-sided, as twice the nearer tail.

        One patient with a rare entry point moves `T` by a jump, and no normal tail allows for that. So the tail is a
        gamma's (Pearson III), skewed enough to account for the kurtosis too, with half a jump taken off for continuity.
        """
        z = statistic * self.scale
        is_long_side = z * self.skew > 0
        unexplained = self.kurtosis - np.where(is_long_side, 0, 1.5 * self.skew**2)
        skew = np.maximum(np.abs(self.skew) * is_long_side, np.sqrt(np.maximum(unexplained, 0)))
        distance = np.abs(z) - skew / 2
        shape = 4 / np.maximum(skew, 1e-3) ** 2
        tail = gammaincc(shape, np.maximum(shape + distance * np.sqrt(shape), 0))
        p: Floats = np.clip(2 * np.maximum(tail, ndtr(-distance)), _SMALLEST_P, 1)
        return p


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's. `scipy.stats` has them too, but takes longer to import than a query."""
    order = np.argsort(p)[::-1]
    q = np.empty_like(p)
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
