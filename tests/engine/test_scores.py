import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata, zscore

from psev.engine.psev.scores import Standard, best, places_in_groups, ranks_of


@given(st.integers(0, 99), st.integers(1, 3000), st.sampled_from([2, 50, 10**6]), st.sampled_from([0, 1, 7, 600, 4000]))
def test_tops_and_ranks_match_a_full_sort_with_ties(seed, size, levels, count):
    rng = np.random.default_rng(seed)
    scores, ties = rng.integers(0, levels, size).astype(np.float32), rng.permutation(size)
    assert best(scores, count, ties).tolist() == sorted(range(size), key=lambda i: (-scores[i], ties[i]))[:count]
    positions = rng.permutation(size)[:count]
    assert ranks_of(scores, positions).tolist() == rankdata(-scores, "ordinal")[positions].tolist()


def test_places_count_within_each_group():
    assert places_in_groups(np.array([4, 1, 4, 4, 1, 0])).tolist() == [1, 1, 2, 3, 2, 1]


def test_z_is_zero_where_only_rounding_varies():
    vectors = np.random.default_rng(0).random((20, 4), np.float32)
    vectors[:, 0], vectors[:, 1] = 0, 0.1
    vectors[3, 1] = np.nextafter(vectors[3, 1], 1)
    z = Standard.of(vectors).z(vectors)
    assert not z[:, :2].any()
    assert z[:, 2:] == pytest.approx(zscore(vectors[:, 2:]), abs=1e-5)
