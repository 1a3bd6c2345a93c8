"""Class-balanced linear support vector regression of one measurement on all the others.

The weights minimise `|w|²/2 + C Σ s (y - w·x - b)²`. That is `LinearSVR` with its squared loss and its default tube of
width 0. A person's `s` is their chance of being in an under-sample with equal classes, so one fit stands for all such
samples. The loss depends on the people only through their moments, and no solver has to see them one by one.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.svm import LinearSVR

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.threads import spans

LOW, NORMAL, HIGH, MISSING = range(4)
_PENALTY = 4  # per measurement: the more there are, the more weights are noise
_TAIL = 0.005
_JITTER = 1e-6
_IN_CACHE = 512  # people


class Group(NamedTuple):
    people: Ints
    moments: Floats


class Labs(NamedTuple):
    rows: Floats  # (people, 1 + measurements) a one, and then z-scores
    classes: Ints  # (measurements, people)
    is_case: Bools  # (people,)
    smallest_class: int

    @classmethod
    def of(cls, values: Floats, classes: Ints, is_case: Bools, smallest_class: int) -> "Labs":
        """From (people, measurements) arrays. A missing value, NaN, becomes the mean of the person's own group."""
        # Lab results have long tails, and one of them would otherwise decide a squared loss.
        tamed = np.clip(values, *np.nanquantile(values, [_TAIL, 1 - _TAIL], axis=0))
        spread = np.nanstd(tamed, axis=0)
        scores = (tamed - np.nanmean(tamed, axis=0)) / np.where(spread > 0, spread, 1)
        means = np.where(is_case[:, None], np.nanmean(scores[is_case], axis=0), np.nanmean(scores[~is_case], axis=0))
        rows = np.column_stack([np.ones(len(values)), np.where(np.isnan(scores), means, scores)])
        known = np.where(np.isnan(values), MISSING, classes).astype(np.int8)
        return cls(np.ascontiguousarray(rows), np.ascontiguousarray(known.T), is_case, smallest_class)

    def group(self, members: Bools) -> Group:
        people = np.flatnonzero(members)
        return Group(people, self.moments(people))

    def moments(self, people: Ints) -> Floats:
        """Their number at [0, 0], their sums beside it, and their sums of products."""
        moments = np.zeros((self.rows.shape[1],) * 2)
        for span in spans(len(people), _IN_CACHE):
            rows = self.rows.take(people[span], axis=0)
            moments += rows.T @ rows
        return moments

    def class_moments(self, target: int, group: Group) -> Floats:
        """Those of each class. The largest part of the group is what the others leave."""
        parts = self._by_class(target, group)
        largest = max(range(len(parts)), key=lambda each: len(parts[each]))
        moments = np.stack([self.moments(part[:0] if each == largest else part) for each, part in enumerate(parts)])
        moments[largest] = group.moments - moments.sum(axis=0)
        return moments[:MISSING]

    def balanced(self, class_moments: Floats) -> Floats:
        """The moments that an under-sample has on average. Leading axes are kept."""
        counts = class_moments[..., 0, 0]
        is_pooled = self._is_pooled(counts)
        sizes = np.where(is_pooled, (counts * is_pooled).sum(axis=-1, keepdims=True), counts)
        least = sizes.min(axis=-1, keepdims=True)
        chances = np.where(least >= self.smallest_class, least, 0) / np.maximum(sizes, 1)
        moments: Floats = np.einsum("...c,...cij->...ij", chances, class_moments)
        return moments

    def under_samples(self, target: int, group: Group, count: int, random: Generator) -> Floats:
        """The moments of each. People are drawn with replacement, so that the rarest class varies too."""
        classes = self._by_class(target, group)[:MISSING]
        is_pooled = self._is_pooled(np.array([len(people) for people in classes]))
        pools = [np.concatenate([classes[each] for each in np.flatnonzero(is_pooled)])]
        pools += [classes[each] for each in np.flatnonzero(~is_pooled)]
        size = min(map(len, pools))
        drawn = np.hstack([random.choice(pool, (count, size * (size >= self.smallest_class))) for pool in pools])
        return np.stack([self.moments(people) for people in drawn])

    def _by_class(self, target: int, group: Group) -> list[Ints]:
        classes = self.classes[target].take(group.people)
        return [group.people[classes == each] for each in (LOW, NORMAL, HIGH, MISSING)]

    def _is_pooled(self, counts: Floats | Ints) -> Bools:
        """Classes that are too small join the largest: a few people must not carry a fit, or be read from it."""
        is_largest = np.arange(MISSING) == counts.argmax(axis=-1)[..., None]
        is_pooled: Bools = is_largest | (counts < self.smallest_class)
        return is_pooled


def cost(measurements: int) -> float:
    """`C`"""
    return 1 / (2 * _PENALTY * measurements)


def svr_weights(moments: Floats, target: int) -> Floats:
    """Each measurement's weight in predicting the target, whose own is 0."""
    scatter = _scatter(moments)
    # As many rows as there are measurements, with the same loss as all the people's.
    rows = np.linalg.cholesky(scatter + _JITTER * np.eye(len(scatter))).T
    # The dual solver draws from one random stream for all threads. The primal one draws nothing.
    svr = LinearSVR(
        C=cost(len(rows)), loss="squared_epsilon_insensitive", dual=False, fit_intercept=False, tol=1e-8, random_state=0
    )
    return np.insert(svr.fit(np.delete(rows, target, axis=1), rows[:, target]).coef_, target, 0)


def repeated_weights(moments: Floats, target: int) -> Floats:
    """The same for a stack of moments, from the normal equations: resamples and shuffles need some 10,000 fits."""
    scatter = _scatter(moments)
    identity = np.eye(scatter.shape[-1])
    solved = np.linalg.solve(scatter + identity / (2 * cost(len(identity))), identity[target])
    weights: Floats = identity[target] - solved / solved[..., target, None]
    return weights


def _scatter(moments: Floats) -> Floats:
    """About the means, which takes care of the intercept."""
    sums = moments[..., :1, 1:]
    scatter: Floats = moments[..., 1:, 1:] - sums.swapaxes(-1, -2) * sums / np.maximum(moments[..., :1, :1], 1)
    return scatter
