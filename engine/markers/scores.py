"""From weights to edges, and from edges to the paper's scores. Leading axes are kept throughout."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from psev.core.arrays import Bools, Floats, Ints

NOISE = 0.01
KEPT_SHARE = 0.1
_FEWEST_DEGREES = 3


class PowerLaw(NamedTuple):
    exponent: float
    correlation: float
    r_squared: float


def edges_of(weights: Floats) -> Bools:
    """(..., sources, targets): the largest tenth of the weights above the noise, rounded up."""
    strength = np.abs(weights).reshape(*weights.shape[:-2], -1)
    kept = np.ceil((strength >= NOISE).sum(axis=-1, keepdims=True) / (1 / KEPT_SHARE)).astype(int)
    weakest = np.take_along_axis(np.sort(strength), -np.maximum(kept, 1), axis=-1)
    edges: Bools = (strength >= np.maximum(weakest, NOISE)).reshape(weights.shape)
    return edges


def ranks_of(edges: Bools) -> Floats:
    """By in-degree plus out-degree. The highest is 1, and ties share their mean."""
    return rankdata(-(edges.sum(axis=-1) + edges.sum(axis=-2)), axis=-1)


def sum_of_ranks(ranks: Floats) -> Floats:
    """SR, of (..., 3, measurements)."""
    sums: Floats = ranks.sum(axis=-2)
    return sums


def pairwise_ranks(ranks: Floats) -> Floats:
    """PR, of (..., 3, measurements): `|a - b| + |a - c| + |b - c|`."""
    differences: Floats = np.abs(ranks - np.roll(ranks, 1, axis=-2)).sum(axis=-2)
    return differences


def power_law(degrees: Ints) -> PowerLaw | None:
    """`nodes = a degree^-exponent`, by least squares on logarithms, where R² is also taken.

    The correlation is between the fitted and the real numbers of nodes. None if there is no slope to fit.
    """
    degree, nodes = np.unique(degrees[degrees > 0], return_counts=True)
    if len(degree) < _FEWEST_DEGREES or np.ptp(nodes) == 0:
        return None
    slope = np.polyfit(np.log(degree), np.log(nodes), 1)[0]
    # At a slope of 0 the curve is flat, and its shape is that of its limit.
    curve = degree**slope if abs(slope) > 1e-9 else np.log(degree)
    on_logarithms = np.corrcoef(np.log(degree), np.log(nodes))[0, 1]
    return PowerLaw(float(-slope), float(np.corrcoef(curve, nodes)[0, 1]), float(on_logarithms**2))
