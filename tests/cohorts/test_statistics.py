from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, hypergeom

from benchmarks.calibration import alarms, draws
from psev.app.cohorts.selection import Selector
from psev.core.cohorts import Has
from psev.engine.cohorts.comparison import Null, q_values
from psev.engine.cohorts.enrichment import binomial, degree_matched, hypergeometric
from psev.engine.cohorts.signatures import moments
from psev.engine.cohorts.strata import LEAST_IN_STRATUM, Strata, comparable


def population(people, chances, seed):
    rng = np.random.default_rng(seed)
    has = rng.random((people, len(chances))) < chances
    has[~has.any(axis=1), 0] = True
    basis = (np.eye(len(chances), 70) + 0.02 * rng.random((len(chances), 70))).astype(np.float32)
    return csr_array(has.astype(float)), basis, has / has.sum(axis=1, keepdims=True) @ basis


def test_variance_and_skew_are_those_of_every_permutation():
    has, basis, signatures = population(15, [0.5, 0.3, 0.2], 0)
    strata = Strata(np.arange(15), np.repeat([0, 1], [7, 8]), np.array([0, 1]))
    statistics = []
    for first in combinations(range(7), 2):
        for second in combinations(range(7, 15), 3):
            weights = strata.centred(np.isin(np.arange(15), first + second).astype(float))
            statistics.append(weights @ signatures)
    null, spread = Null.of(weights, strata, moments(has, strata, basis, 2)), np.std(statistics, axis=0)
    assert 1 / null.scale == pytest.approx(spread, rel=1e-3)
    assert null.skew == pytest.approx(np.mean(np.power(statistics, 3), axis=0) / spread**3, abs=2e-3)


@pytest.mark.parametrize("size", [20, 500])
def test_p_values_keep_their_promise_under_permutation(size):
    """Also where one patient with a rare entry point gives a huge z."""
    has, basis, signatures = population(5000, [0.5, 0.3, 0.1, 0.01, 0.002, 0.0006], 1)
    strata, rng = Strata.of(np.arange(5000), []), np.random.default_rng(2)
    null = Null.of(strata.centred((np.arange(5000) < size).astype(float)), strata, moments(has, strata, basis, 1))
    centred = signatures - signatures.mean(axis=0)
    statistics = np.array([centred[rng.choice(5000, size, replace=False)].sum(axis=0) for _ in range(10_000)])[:, :6]
    p = Null(*(part[:6] for part in null)).p(statistics)
    for level in (0.05, 0.01, 0.002):
        assert (p <= level).mean(axis=0).max() <= 1.3 * level + 0.0005
    assert (p[:, 0] <= 0.05).mean() > 0.02
    assert size > 20 or (np.abs(statistics * null.scale[:6]) > 3.1).mean(axis=0).max() > 0.01  # a normal's is 0.002


@given(st.lists(st.floats(1e-300, 1), min_size=1, max_size=30))
def test_q_values(p):
    assert q_values(np.array(p)) == pytest.approx(false_discovery_control(p))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 50)), min_size=LEAST_IN_STRATUM, max_size=300))
def test_strata_are_large_enough_and_keep_equal_patients_together(rows):
    strata = Strata.of(np.arange(len(rows)), list(np.array(rows).T))
    assert strata.sizes.min() >= LEAST_IN_STRATUM
    assert len(set(zip(rows, strata.stratum, strict=True))) == len(set(rows))


def test_only_those_with_a_counterpart_are_comparable():
    age = np.repeat([1, 2, 3, 4, 5], 40)
    is_member = np.isin(age, [2, 4]) & (np.arange(200) % 2 == 0)
    assert set(age[comparable(is_member, [age])]) == {2, 4}


def test_enrichment_on_paper():
    """Two hubs and six others. The set has a hub and another; the top has both hubs and that other."""
    degree = np.array([9, 9, 1, 1, 1, 1, 1, 1])
    in_set, in_top = np.isin(np.arange(8), [0, 2]), np.arange(8) < 3
    assert binomial(in_set, in_top) == pytest.approx((3 / 4, 3 * (1 / 4) ** 2 * (3 / 4) + (1 / 4) ** 3))
    assert degree_matched(in_set, in_top, degree) == pytest.approx((1 + 1 / 6, 1 / 6))


def test_cohorts_drawn_by_chance_age_or_record_size_raise_few_alarms_on_nhds(nhds_demo):
    """`benchmarks.calibration` draws 200 of each kind."""
    rates = [alarms(nhds_demo, draw, 12, seed=3) for draw in draws(nhds_demo).values()]
    assert np.mean(rates) <= 0.1
    assert alarms(nhds_demo, draws(nhds_demo)["record size, 2000"], 3, seed=3, adjust=[]) > 0.5


def test_a_planted_signal_is_found_on_nhds(nhds_demo):
    rng, ids = np.random.default_rng(5), np.array(nhds_demo.run.records.ids)
    having = Selector(nhds_demo.run).select(Has(has=["multiple sclerosis"])).members
    people = [*rng.choice(ids[having], 15, replace=False), *rng.choice(ids, 185, replace=False)]
    gene_set = {"trait": "multiple sclerosis"}
    result = nhds_demo.cohort({"people": list(map(str, people))}, type="Disease", gene_set=gene_set)
    assert (result.items[0].name, result.items[0].q < 0.001) == ("multiple sclerosis", True)
    assert result.enrichment.p_by_degree < 1e-6


@pytest.mark.parametrize(("size", "marked", "drawn"), [(10, 7, 8), (5, 5, 5), (420, 3, 40), (20_945, 500, 300)])
def test_hypergeometric_chances_are_scipys(size, marked, drawn):
    expected = hypergeom.pmf(np.arange(min(marked, drawn) + 1), size, marked, drawn)
    assert hypergeometric(size, marked, drawn) == pytest.approx(expected, rel=1e-8, abs=1e-290)
