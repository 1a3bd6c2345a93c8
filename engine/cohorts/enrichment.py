"""Whether a gene set is commoner among the top genes than chance allows."""

from typing import NamedTuple

import numpy as np
from scipy.stats import binom, hypergeom

from psev.core.arrays import Bools, Ints

DEGREE_BANDS = 50


class Overlap(NamedTuple):
    expected: float
    p: float
    """The chance of as many hits or more."""


def binomial(in_set: Bools, in_top: Bools) -> Overlap:
    """The paper's test: each top gene is in the set with the same chance."""
    top, chance = int(in_top.sum()), float(in_set.mean())
    return Overlap(top * chance, float(binom.sf((in_set & in_top).sum() - 1, top, chance)))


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
            chances = np.convolve(chances, hypergeom.pmf(np.arange(min(top, drawn) + 1), genes, top, drawn))
    return Overlap(float(chances @ np.arange(len(chances))), min(float(chances[(in_set & in_top).sum() :].sum()), 1))
