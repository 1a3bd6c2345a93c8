"""The paper's scores, against cases worked out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.engine.markers.genes import by_steps, hub_genes, shared_genes
from psev.engine.markers.layout import layout
from psev.engine.markers.networks import against_chance
from psev.engine.markers.scores import edges_of, pairwise_ranks, power_law, ranks_of, sum_of_ranks


def network(*pairs, size=4):
    edges = np.zeros((size, size), bool)
    for source, target in pairs:
        edges["ABCDE".index(source), "ABCDE".index(target)] = True
    return edges


def test_sr_and_pr():
    # The degrees of A to D are 4, 2, 1, 1 in everybody; 1, 2, 1, 0 in controls; and 1, 2, 2, 3 in cases.
    ranks = ranks_of(np.stack([network("AB", "BA", "AC", "AD"), network("AB", "BC"), network("DA", "DB", "DC", "BC")]))
    assert ranks.tolist() == [[1, 2, 3.5, 3.5], [2.5, 1, 2.5, 4], [4, 2.5, 2.5, 1]]
    assert sum_of_ranks(ranks).tolist() == [7.5, 5.5, 8.5, 8.5]
    assert pairwise_ranks(ranks).tolist() == [1.5 + 3 + 1.5, 1 + 0.5 + 1.5, 1 + 1 + 0, 0.5 + 2.5 + 3]


def test_edges_are_the_largest_tenth_of_the_weights_above_the_noise():
    weights = np.full((10, 10), 0.009)
    weights.flat[:30] = np.arange(1, 31) / 100 * (-1) ** np.arange(30)
    assert np.flatnonzero(edges_of(weights)).tolist() == [27, 28, 29]
    assert not edges_of(np.full((4, 4), 0.009)).any()


def test_shared_genes_by_steps():
    genes = [{"g1", "g2", "g3"}, {"g2", "g3"}, {"g3", "g4"}, {"g4", "g5"}, set()]
    chain = network("AB", "CB", "CD", "DE", size=5)
    one, two, three = by_steps(chain, shared_genes(genes), 0)
    assert one.scores == pytest.approx([2 / 3, 1 / 3, 1 / 3])
    assert two.scores == pytest.approx([1 / 4, 0])
    assert three.scores.tolist() == [0]
    # U is 6 against a mean of 3. With one tie its variance is (6 / 12) (6 - 6 / 20), so z = 2.5 / 1.688.
    assert two.p == pytest.approx(0.0693, abs=1e-4)
    # Of the 24 ways to deal the sets out, this one and its mirror image are the best.
    assert two.p_shuffled == pytest.approx(2 / 24, abs=0.025)
    assert hub_genes(genes, chain, 1) == [("g3", [0, 2]), ("g2", [0])]


def test_without_genes_or_edges_nothing_is_tested():
    for edges, genes in ((network("AB", "BC"), [set()] * 4), (network(), [{"g"}] * 4)):
        assert [(len(each.scores), each.p) for each in by_steps(edges, shared_genes(genes), 0)] == [(0, None)] * 3


def test_power_law():
    assert power_law(np.repeat([0, 1, 2, 4], [7, 16, 4, 1])) == pytest.approx((2, 1, 1))
    # In powers of 2 the points are (0, 2), (1, 2) and (2, 0), and the curve is as 4, 2, 1.
    assert power_law(np.repeat([1, 2, 4], [4, 4, 1])) == pytest.approx((1, (4 / 7) ** 0.5, 0.75))
    assert power_law(np.array([1, 1, 2])) is None


def test_p_counts_the_true_labels_among_the_shuffles():
    ranks = np.array([[1.0, 2, 3], [1, 2, 3], [3, 2, 1]])
    same, swapped = [[1, 2, 3], [1, 2, 3]], [[1, 2, 3], [3, 2, 1]]
    chance = against_chance(ranks, np.array([same] * 8 + [swapped]))
    assert chance.pr == pytest.approx([4 / 9, 0, 4 / 9])
    assert chance.p.tolist() == chance.adjusted.tolist() == [0.2, 1, 0.2]


@given(st.integers(3, 12), st.floats(0, 1), st.integers(0, 99))
def test_the_layout_keeps_measurements_apart_and_in_view(size, density, seed):
    edges = (np.random.default_rng(seed).random((size, size)) < density) & ~np.eye(size, dtype=bool)
    places = layout(edges)
    assert np.abs(places).max() <= 1
    assert len(np.unique(places.round(2), axis=0)) == size
