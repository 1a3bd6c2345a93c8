from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import leaves_list, linkage

from psev.app.example.graph import example_graph
from psev.engine.evaluation.clusters import Clustering, Tree
from psev.engine.evaluation.nulls import permuted_folds, shuffled


def typed_degrees(graph):
    keys = map(graph.edge_key, range(len(graph.source)))
    return Counter(end for source, type, target in keys for end in ((source, type, "out"), (target, type, "in")))


def test_shuffling_moves_most_edges_and_keeps_every_degree_in_every_type():
    graph = example_graph()
    _, node_type = np.unique([node.type for node in graph.nodes], return_inverse=True)
    one, two = (shuffled(graph, node_type, threads) for threads in (1, 2))
    assert typed_degrees(one) == typed_degrees(graph)
    before, after = ({each.edge_key(edge) for edge in range(len(each.source))} for each in (graph, one))
    assert len(before & after) < 0.2 * len(before)
    assert not any((target, type, source) in after - before for source, type, target in after)
    assert np.array_equal(one.target, two.target)


def test_permuted_folds_are_spread_as_real_permutations_are():
    random = np.random.default_rng(3)
    truth = random.random((20, 60)) < 0.2
    true = truth.sum(axis=1)
    top = np.arange(60) < true[:, None]
    literal = [(random.permuted(top, axis=1) & truth).sum() / (true**2 / 60).sum() for _ in range(1000)]
    folds = permuted_folds(truth)
    assert (folds.mean(), folds.std()) == pytest.approx((np.mean(literal), np.std(literal)), rel=0.08)


def test_planted_blocks_are_found_and_a_gene_that_all_rank_high_marks_none():
    disease_block, gene_block = np.arange(36) % 6, np.arange(200) % 20
    random = np.random.default_rng(4)
    levels = random.normal(size=(6, 20)) + 9 * np.eye(6, 20) + 20 * (np.arange(20) == 19)
    clustering = Clustering.of(levels[disease_block][:, gene_block] + random.normal(size=(36, 200)) / 100)
    assert len(clustering.marked) == 6
    assert all(len(set(gene_block[genes])) == 1 for genes in clustering.genes.members())
    for diseases, genes in zip(
        clustering.diseases.members(), clustering.genes.members()[clustering.marked], strict=True
    ):
        assert len(set(disease_block[diseases])) == 1
        assert set(gene_block[genes]) != {19}
    shown = clustering.genes.order[clustering.thinned(40)]
    assert Counter(gene_block[shown]) == dict.fromkeys(range(20), 2)


def test_identical_items_still_make_a_tree():
    tree = Tree.of(np.zeros((30, 4)), 6)
    assert sorted(tree.order) == list(range(30))
    assert all(3 <= each.stop - each.start <= 6 for each in tree.clusters)


def test_the_tree_of_ranks_is_scipys():
    ranks = np.random.default_rng(4).integers(2, 12_000, (150, 40)) / 2
    assert Tree.of(ranks, 6).order.tolist() == leaves_list(linkage(ranks, "average", "euclidean")).tolist()
