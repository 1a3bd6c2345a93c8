"""Whether a gene set is commoner among the top genes than chance allows."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, gammaln

from psev.core.arrays import Bools, Floats, Ints

DEGREE_BANDS = 50


class Overlap(NamedTuple):
    expected: float
    p: float
    """The chance of as many hits or more."""


def binomial(in_set: Bools, in_top: Bools) -> Overlap:
    """The paper's test: each top gene is in the set with the same chance."""
    top, chance = int(in_top.sum()), float(in_set.mean())
    return Overlap(top * chance, float(bdtrc((in_set & in_top).sum() - 1, top, chance)))


def degree_matched(in_set: Bools, in_top: Bools, degree: Ints) -> Overlap:
    """Against sets with as many genes from each band of degree. Well-studied genes fill both sets and rankings.

    The hits of each band are hypergeometric, so their sum has an exact distribution and nothing is drawn.
    """
    band = np.sort(degree).searchsorted(degree) * DEGREE_BANDS // len(degree)
    chances = np.ones(1)
    for genes, top, drawn in zip(
        *(np.bincount(band, each).astype(int) for each in (None, in_top, in_set)), strict=True
    ):
        if top and drawn:
            chances = np.convolve(chances, hypergeometric(genes, top, drawn))
    return Overlap(float(chances @ np.arange(len(chances))), min(float(chances[(in_set & in_top).sum() :].sum()), 1))


def hypergeometric(size: int, marked: int, drawn: int) -> Floats:
    """The chance of each number of marked items, from 0. `scipy.stats` takes longer to import than a query."""

    def log_ways(n: int, k: Ints | int) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    hits = np.arange(min(marked, drawn) + 1)
    return np.exp(log_ways(marked, hits) + log_ways(size - marked, drawn - hits) - log_ways(size, drawn))
