from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from psev.engine.evaluation.folds import Hits, Recovery, ratio_interval


def hits_over_all_tie_breaks(scores, truth, excluded, top):
    competing = np.flatnonzero(~excluded)
    taken = top or truth[competing].sum()
    orders = (sorted(order, key=lambda item: -scores[item]) for order in permutations(competing))
    return np.mean([truth[order[:taken]].sum() for order in orders])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([None, 1, 3, 9]))
def test_hits_are_the_mean_over_every_way_to_break_ties(seed, top):
    random = np.random.default_rng(seed)
    scores, truth, excluded = random.integers(3, size=(3, 5)), *(random.random((2, 3, 5)) < 0.3)
    truth[:, 2], excluded[:, 2] = True, False
    recovery = Recovery(truth, excluded=excluded, top=top)
    by = np.array([[hits_over_all_tie_breaks(row, truth[q], excluded[q], top) for row in scores] for q in range(3)])
    assert recovery.hits(scores).found == pytest.approx(by.diagonal())
    assert recovery.hits(scores[1]).found == pytest.approx(by[:, 1])
    assert recovery.wrong_hits(scores).found == pytest.approx((by.sum(axis=1) - by.diagonal()) / 2)


def test_fold_change_as_worked_out_on_paper():
    truth = np.array([[1, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 1]], bool)
    # Three hits, where 2 * 2/8 + 1 * 1/8 are expected.
    assert Recovery(truth).hits(truth.astype(float)).fold == pytest.approx(4.8)
    # In the second ranking the first query has one place left, for which its two genes tie with five others.
    assert Recovery(truth).wrong_hits(truth.astype(float)).found == pytest.approx([2 / 7, 0])
    assert Recovery(truth).hits(np.zeros(8)).fold == pytest.approx(1)


def test_p_joins_binomial_tests_by_fishers_method():
    found, taken, chance = [3, 0, 5], [10, 4, 5], [0.1, 0.2, 0.4]
    each = [stats.binomtest(*case, alternative="greater").pvalue for case in zip(found, taken, chance, strict=True)]
    hits = Hits(np.array(found, float), np.array(taken), np.array(chance))
    assert hits.p() == pytest.approx(stats.combine_pvalues(each, method="fisher").pvalue)


def test_the_interval_agrees_with_scipys_paired_bootstrap():
    found, expected = np.random.default_rng(1).gamma(2, size=(2, 80))
    oracle = stats.bootstrap(
        (found, expected), lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, method="percentile", rng=1
    )
    assert ratio_interval(found, expected) == pytest.approx(oracle.confidence_interval, rel=0.02)
