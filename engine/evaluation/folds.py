"""Hits at the top of each query's ranking, as a multiple of chance. A query is usually a disease, and an item a gene.

Tied items share the places that they span, which is the mean over every way to break the tie. So
a ranking that is all ties scores exactly 1, whatever the order of the items.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, chdtrc

from psev.core.arrays import Bools, Floats, Ints

RESAMPLES = 2000
MAX_WRONG_RANKINGS = 128
SMALLEST_P = 1e-300


@dataclass(frozen=True, eq=False)
class Hits:
    found: Floats  # (queries,) true items among the top ones
    taken: Ints  # (queries,) how many count as the top
    chance: Floats  # (queries,) the share of true items among all that compete

    @property
    def expected(self) -> Floats:
        return self.taken * self.chance

    @property
    def fold(self) -> float:
        """The hits summed over queries, divided by the sum expected at random."""
        return float(self.found.sum() / self.expected.sum())

    def interval(self) -> tuple[float, float]:
        return ratio_interval(self.found, self.expected)

    def lead_interval(self, control: "Hits") -> tuple[float, float]:
        """That of this fold minus the control's, with the same queries drawn for both."""
        return ratio_interval(self.found - control.found, self.expected)

    def p(self) -> float:
        """One-sided binomial tests, one per query, joined by Fisher's method. A part of a hit counts for nothing."""
        whole = np.floor(self.found + 1e-9)
        tails = np.where(whole > 0, betainc(np.maximum(whole, 1), self.taken - whole + 1, self.chance), 1)
        return max(SMALLEST_P, float(chdtrc(2 * len(tails), -2 * np.log(np.maximum(tails, SMALLEST_P)).sum())))


def ratio_interval(numerators: Floats, denominators: Floats) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of one sum over another, drawing the queries with replacement."""
    draws = np.random.default_rng(0).integers(len(numerators), size=(RESAMPLES, len(numerators)), dtype=np.int32)
    low, high = np.quantile(numerators[draws].sum(axis=1) / denominators[draws].sum(axis=1), [0.025, 0.975])
    return float(low), float(high)


class Recovery:
    """What rankings have to find.

    `truth` is (queries, items), with a true item in every row. `excluded`, of the same shape, marks
    items that do not compete for a query, such as genes already linked to it. The top of a ranking
    is `top` items (one number, or one per query), or else as many as the query has true ones.
    """

    def __init__(self, truth: Bools, *, excluded: Bools | None = None, top: int | Ints | None = None) -> None:
        excluded = np.zeros_like(truth) if excluded is None else excluded
        truth = truth & ~excluded
        true, competing = truth.sum(axis=1), (~excluded).sum(axis=1)
        if not len(true) or not true.all():
            raise ValueError("Every query needs a true item that is not excluded.")
        self._true, self._excluded = np.nonzero(truth), np.nonzero(excluded)
        self._queries, self._items = truth.shape
        self._taken = true if top is None else np.minimum(top, competing)
        self._chance = true / competing

    def hits(self, scores: Floats | Ints) -> Hits:
        """`scores` is (queries, items), or (items,) for one ranking that serves every query. Higher is better."""
        rankings = np.arange(self._queries) if scores.ndim == 2 else np.zeros(self._queries, np.int64)
        return Hits(self._found(_places(scores.reshape(-1, self._items)), rankings), self._taken, self._chance)

    def wrong_hits(self, scores: Floats | Ints) -> Hits:
        """The wrong-disease control: each query's true items, sought in the rankings of the other queries.

        It is the mean over all the others, or over `MAX_WRONG_RANKINGS` random ones, and needs two queries.
        """
        if self._queries < 2:
            raise ValueError("The wrong-disease control needs two queries.")
        places, order = _places(scores), np.random.default_rng(0).permutation(self._queries)
        shifts = range(1, min(self._queries, MAX_WRONG_RANKINGS + 1))
        found = [self._found(places, np.roll(order, shift)[order.argsort()]) for shift in shifts]
        return Hits(np.mean(found, axis=0), self._taken, self._chance)

    def _found(self, places: Ints, ranking_of: Ints) -> Floats:
        query, item = self._true
        spans = places[:, ranking_of[query], item]
        # Close the gaps that excluded items leave. Each query has its own range of keys.
        gap_query, gap_item = self._excluded
        gaps = np.sort(gap_query * self._items + places[0, ranking_of[gap_query], gap_item])
        start = query * self._items
        first, past = spans - (gaps.searchsorted(start + spans) - gaps.searchsorted(start))
        share = np.clip((self._taken[query] - first) / (past - first), 0, 1)
        return np.bincount(query, share, self._queries).astype(float)


def _places(scores: Floats | Ints) -> Ints:
    """(2, rankings, items): how many items score higher than each, and how many at least as high."""
    if np.isnan(scores).any():
        raise ValueError("A score is NaN.")
    places = np.empty((2, *scores.shape), np.int32)
    for row, ranking in enumerate(scores):
        _, level, tied = np.unique(ranking, return_inverse=True, return_counts=True)
        above = len(ranking) - tied.cumsum()
        places[:, row] = above[level], (above + tied)[level]
    return places


def mean_ranks(scores: Floats) -> Floats:
    """(rankings, items), from 1 for the highest. Ties share their mean. `scipy.stats` is too slow to import."""
    return np.asarray((_places(scores).sum(axis=0) + 1) / 2)
