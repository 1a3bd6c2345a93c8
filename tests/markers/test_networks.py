"""The regression against scikit-learn on the people themselves, and the whole method on planted labs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import LinearSVR

from benchmarks.markers import labs_of, plain_loop, recovery
from psev.engine.markers.networks import (
    LEVEL,
    against_chance,
    analyse,
    network_weights,
    shuffled_labels,
    shuffled_ranks,
)
from psev.engine.markers.redundancy import redundant
from psev.engine.markers.regression import MISSING, Labs, cost
from psev.engine.markers.scores import edges_of, ranks_of
from tests.markers.planted import plant_labs

SIZE = (1000, 2500, 30)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from([1, 11, 40]))
def test_weights_are_those_of_linear_svr_with_balanced_classes(seed, smallest):
    labs = labs_of(plant_labs(150, 600, 5, seed))._replace(smallest_class=smallest)
    weights = network_weights(labs, 1)
    for network, group in enumerate((True, ~labs.is_case, labs.is_case)):
        for target, classes in enumerate(labs.classes):
            people = group & (classes != MISSING)
            own, scores = classes[people], labs.rows[people, 1:]
            own = np.where(np.bincount(own)[own] < smallest, np.bincount(own).argmax(), own)
            sizes = np.bincount(own)[own]
            # A large scale frees the intercept of the penalty.
            svr = LinearSVR(C=cost(5), loss="squared_epsilon_insensitive", dual=False, intercept_scaling=300, tol=1e-12)
            svr.fit(np.delete(scores, target, axis=1), scores[:, target], sample_weight=sizes.min() / sizes)
            assert weights[network, :, target] == pytest.approx(np.insert(svr.coef_, target, 0), abs=1e-3)


@pytest.mark.parametrize("cases", [200, 700])
def test_a_shuffle_is_analysed_as_the_true_labels_are(cases):
    labs = labs_of(plant_labs(cases, 900 - cases, 12, 0))
    for labels, ranks in zip(shuffled_labels(labs, 23, 5)[-4:], shuffled_ranks(labs, 23, 5, 1)[-4:], strict=True):
        assert labels.sum() == cases
        assert ranks.tolist() == ranks_of(edges_of(network_weights(labs._replace(is_case=labels), 1)))[1:].tolist()


def test_an_under_sample_has_equal_classes():
    values = np.repeat([-1.0, 0, 1], [20, 300, 50])[:, None]
    labs = Labs.of(values, values.astype(int) + 1, np.arange(370) % 2 == 0, 11)
    samples = labs.under_samples(0, labs.group(np.ones(370, bool)), 3, np.random.default_rng(0))
    assert samples[:, 0].tolist() == [pytest.approx([60, 20 * labs.rows[[0, 100, 369], 1].sum()])] * 3


@pytest.mark.filterwarnings("ignore:Liblinear failed to converge")  # in the plain loop
def test_planted_edges_and_the_marker_are_found():
    planted = plant_labs(*SIZE, 0)
    assert np.isnan(planted.values).mean() == pytest.approx(0.3, abs=0.01)
    assert (planted.values > planted.high).mean() < 0.05
    analysis = analyse(labs_of(planted), 99, 0, 2)
    *found, precision, is_marker_first = recovery(planted, analysis.weights)
    assert min(found) > 0.85
    assert is_marker_first
    assert analysis.chance.adjusted[planted.marker] < LEVEL
    is_planted = (planted.shared | planted.shared.T)[analysis.edges[1]]
    frequency = analysis.frequency[1][analysis.edges[1]]
    assert frequency[is_planted].mean() > 0.85 > 0.65 > frequency[~is_planted].mean()
    *plain_found, plain_precision, _ = recovery(planted, plain_loop(planted))
    assert np.all(np.greater_equal([*found, precision], [*plain_found, plain_precision]))


def test_shuffled_labels_give_nothing_in_nine_runs_of_ten():
    alarms = 0
    for seed in range(10):
        planted = plant_labs(300, 1200, 20, seed)
        labs = labs_of(planted._replace(is_case=np.random.default_rng(seed).permutation(planted.is_case)))
        chance = against_chance(ranks_of(edges_of(network_weights(labs, 1))), shuffled_ranks(labs, 99, seed, 1))
        alarms += chance.adjusted.min() < LEVEL
    assert alarms <= 1


def test_the_seed_decides_everything_and_threads_nothing():
    labs = labs_of(plant_labs(200, 400, 10, 0))
    one, two, other = (analyse(labs, 39, seed, threads) for seed, threads in ((0, 1), (0, 2), (1, 2)))
    assert all(map(np.array_equal, one, two))
    assert not np.array_equal(one.frequency, other.frequency)


def test_duplicated_and_computed_measurements_are_found():
    random = np.random.default_rng(0)
    a, b, c, d, e, f = np.exp(random.normal(3, 0.3, (6, 2000)))
    related = f * np.exp(random.normal(0, 0.15, 2000))
    values = np.column_stack([a, b, c, d, e, f, related, a / 18, b + c, d / e]).round(2)
    values[random.random(values.shape) < 0.3] = np.nan
    values[:500, 7] = np.nan
    found = redundant(values)
    assert found.pop(7) == [0]
    assert found.pop(8) == [1, 2]
    assert [sorted([column, *inputs]) for column, inputs in found.items()] == [[3, 4, 9]]


def test_a_few_extreme_people_make_no_duplicates():
    values = np.exp(np.random.default_rng(0).normal(3, 0.3, (80, 3)))
    values[:4, :2] = [[5000], [4000], [3000], [2000]]
    assert redundant(values) == {}
