"""The three networks, how they vary from one under-sample to the next, and what chance makes of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from psev.core.arrays import Bools, Floats
from psev.engine.markers.regression import MISSING, Group, Labs, repeated_weights, svr_weights
from psev.engine.markers.scores import edges_of, pairwise_ranks, ranks_of
from psev.engine.threads import in_threads, spans

RESAMPLES = 50
LEVEL = 0.05  # An adjusted p below it is significant.
_STRATA = 10
_AT_ONCE = 20  # shuffles, which bounds the memory


class Chance(NamedTuple):
    """Each is (measurements,)."""

    pr: Floats  # the mean with shuffled labels
    p: Floats
    adjusted: Floats  # for the number of measurements


class Analysis(NamedTuple):
    weights: Floats  # (3, sources, targets)
    edges: Bools  # the same
    ranks: Floats  # (3, measurements)
    frequency: Floats  # (3, sources, targets) the share of the resamples that have the edge
    resampled_ranks: Floats  # (resamples, 3, measurements)
    chance: Chance


def analyse(labs: Labs, shuffles: int, seed: int, threads: int) -> Analysis:
    weights, resampled = network_weights(labs, threads), resampled_edges(labs, RESAMPLES, seed, threads)
    ranks = ranks_of(edges := edges_of(weights))
    chance = against_chance(ranks, shuffled_ranks(labs, shuffles, seed, threads))
    return Analysis(weights, edges, ranks, resampled.mean(axis=0), ranks_of(resampled), chance)


def groups_of(labs: Labs, threads: int) -> list[Group]:
    """Everybody, the controls and the cases: the order of the networks."""
    return list(in_threads(labs.group, [np.ones_like(labs.is_case), ~labs.is_case, labs.is_case], threads))


def network_weights(labs: Labs, threads: int) -> Floats:
    """(3, sources, targets)"""
    _, *groups = groups_of(labs, threads)

    def fit(target: int) -> Floats:
        controls, cases = (labs.class_moments(target, group) for group in groups)
        return np.stack([svr_weights(labs.balanced(each), target) for each in (controls + cases, controls, cases)])

    return _for_each_target(fit, labs, threads)


def resampled_edges(labs: Labs, resamples: int, seed: int, threads: int) -> Bools:
    """(resamples, 3, sources, targets)"""
    groups = groups_of(labs, threads)

    def fit(target: int) -> Floats:
        random = np.random.default_rng([seed, 1, target])
        samples = (labs.under_samples(target, group, resamples, random) for group in groups)
        return np.stack([repeated_weights(moments, target) for moments in samples], axis=1)

    return edges_of(_for_each_target(fit, labs, threads))


def shuffled_ranks(labs: Labs, shuffles: int, seed: int, threads: int) -> Floats:
    """(shuffles, 2, measurements): the ranks among controls and among cases, who are now chosen at random."""
    # The smaller group's moments are summed, and the other's are the rest.
    is_flipped = labs.is_case.mean() > 0.5
    smaller = list(in_threads(labs.group, list(shuffled_labels(labs, shuffles, seed) ^ is_flipped), threads))
    whole, *_ = groups_of(labs, threads)

    def fit(target: int) -> Floats:
        everybody, weights = labs.class_moments(target, whole), []
        for span in spans(shuffles, _AT_ONCE):
            few = np.stack([labs.class_moments(target, group) for group in smaller[span]])
            weights.append([repeated_weights(labs.balanced(each), target) for each in (everybody - few, few)])
        return np.concatenate(weights, axis=1)

    weights = _for_each_target(fit, labs, threads).swapaxes(0, 1)
    return np.stack([ranks_of(edges_of(pair[::-1] if is_flipped else pair)) for pair in weights])


def shuffled_labels(labs: Labs, shuffles: int, seed: int) -> Bools:
    """(shuffles, people). Labels move among people with about as many results, since gaps alone change a network."""
    random = np.random.default_rng([seed, 2])
    results = (labs.classes != MISSING).sum(axis=0)
    stratum = np.searchsorted(np.quantile(results, np.arange(1, _STRATA) / _STRATA), results)
    labels = np.tile(labs.is_case, (shuffles, 1))
    for each in np.unique(stratum):
        labels[:, stratum == each] = random.permuted(labels[:, stratum == each], axis=1)
    return labels


def against_chance(ranks: Floats, shuffled: Floats) -> Chance:
    """The adjustment is Westfall and Young's: against each shuffle's largest standardised PR."""
    everybody = np.broadcast_to(ranks[:1], (len(shuffled), 1, ranks.shape[1]))
    # The true labels are one row among the others, which is what makes the test exact.
    pr = pairwise_ranks(np.concatenate([ranks[None], np.concatenate([everybody, shuffled], axis=1)]))
    # Without the 1, a rank that hardly ever moves would make any move look large.
    standard = (pr - pr.mean(axis=0)) / (pr.std(axis=0) + 1)
    largest = standard.max(axis=1, keepdims=True)
    return Chance(pr[1:].mean(axis=0), (pr >= pr[0]).mean(axis=0), (largest >= standard[0]).mean(axis=0))


def _for_each_target(fit: Callable[[int], Floats], labs: Labs, threads: int) -> Floats:
    return np.stack(list(in_threads(fit, range(len(labs.classes)), threads)), axis=-1)
