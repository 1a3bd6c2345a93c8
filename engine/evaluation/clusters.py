"""Diseases and genes clustered by the genes' ranks, as in the paper's heatmap."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.evaluation.folds import mean_ranks

SMALLEST = 3
MOST_GENES = 6000
# The paper shows a cluster of 18 of its 137 diseases, and one of 197 of its 5,392 genes.
_DISEASE_PARTS = 6
_GENE_PARTS = 20
_AT_ONCE = 64


def _distances(ranks: Floats) -> Floats:
    """Euclidean, as `pdist` gives them but sooner. Ranks are halves of whole numbers, so every sum is exact."""
    ranks = np.ascontiguousarray(ranks, np.float64)
    squares = np.einsum("ij,ij->i", ranks, ranks)
    blocks = []
    for start in range(0, len(ranks), _AT_ONCE):
        rows = slice(start, start + _AT_ONCE)
        block = -2 * ranks[rows] @ ranks[start:].T
        block += squares[start:]
        block += squares[rows, None]
        blocks += [row[place + 1 :] for place, row in enumerate(block)]
    distances: Floats = np.concatenate(blocks)
    np.sqrt(distances, out=distances)
    return distances


@dataclass(frozen=True, eq=False)
class Tree:
    order: Ints  # (items,) the leaves from left to right
    clusters: list[slice]  # of `order`

    @classmethod
    def of(cls, vectors: Floats, parts: int) -> "Tree":
        """Average linkage on Euclidean distances. Clusters are the largest branches with at most 1 / parts of all.

        A cut at one height would give one giant cluster and many single items.
        """
        size, merges = len(vectors), linkage(_distances(vectors), "average")
        largest = max(2 * SMALLEST, math.ceil(size / parts))
        counts = [1] * size + merges[:, 3].astype(int).tolist()
        clusters, start, branches = [], 0, [2 * size - 2]
        while branches:
            branch = branches.pop()
            if counts[branch] > largest:
                branches += merges[branch - size, 1::-1].astype(int).tolist()
                continue
            if counts[branch] >= max(SMALLEST, largest // 5):
                clusters.append(slice(start, start + counts[branch]))
            start += counts[branch]
        return cls(leaves_list(merges), clusters)

    def members(self) -> Bools:
        """(clusters, items)."""
        members = np.zeros((len(self.clusters), len(self.order)), bool)
        for row, cluster in zip(members, self.clusters, strict=True):
            row[self.order[cluster]] = True
        return members


@dataclass(frozen=True, eq=False)
class Clustering:
    kept: Ints  # (genes,) the columns of the scores that were clustered
    ranks: Floats  # (diseases, genes) from 1, among all the columns; tied genes share their mean rank
    diseases: Tree
    genes: Tree
    marked: Ints  # (disease clusters,) the gene cluster that each lifts most above its mean rank, if there is any

    @classmethod
    def of(cls, scores: Floats) -> "Clustering":
        """`scores` is (diseases, genes). Of too many genes, those that some disease ranks highest are kept."""
        ranks = mean_ranks(scores)
        kept = np.sort(ranks.min(axis=0).argsort(kind="stable")[:MOST_GENES])
        ranks = ranks[:, kept]
        diseases, genes = Tree.of(ranks, _DISEASE_PARTS), Tree.of(ranks.T, _GENE_PARTS)
        in_genes = genes.members()
        fall = diseases.members() @ (ranks - ranks.mean(axis=0)) @ in_genes.T / in_genes.sum(axis=1)
        return cls(kept, ranks, diseases, genes, fall.argmin(axis=1) if genes.clusters else np.zeros(0, int))

    def thinned(self, most: int) -> Ints:
        """Evenly spread places in the genes' order. Of each stretch, the gene that some disease ranks highest."""
        best = self.ranks.min(axis=0)[self.genes.order]
        stretches = np.array_split(np.arange(len(best)), min(most, len(best)))
        return np.array([stretch[best[stretch].argmin()] for stretch in stretches])

    def links(self, truth: Bools) -> Ints:
        """(marking disease clusters, genes): to how many of the cluster's diseases each gene is linked."""
        counts: Ints = self.diseases.members()[: len(self.marked)].astype(int) @ truth[:, self.kept]
        return counts
