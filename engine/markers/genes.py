"""Whether measurements that a network joins share genes."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.stats import mannwhitneyu, rankdata

from psev.core.arrays import Bools, Floats

STEPS = (1, 2, 3)
_SHUFFLES = 999


class AtSteps(NamedTuple):
    steps: int
    scores: Floats  # of the pairs that are so far apart, and both have genes
    p: float | None
    """That pairs one step apart score higher, by the rank-sum test."""
    p_shuffled: float | None
    """The same by dealing the gene sets out anew, since pairs that share a measurement are not independent."""


def shared_genes(genes: Sequence[Set[str]]) -> Floats:
    """Jaccard's index of each pair. NaN unless both have genes."""
    return np.array([[len(a & b) / len(a | b) if a and b else np.nan for b in genes] for a in genes])


def steps_between(edges: Bools) -> Floats:
    """Along edges in either direction. Infinite where there is no path."""
    steps: Floats = shortest_path(np.ascontiguousarray(edges, float), directed=False, unweighted=True)
    return steps


def by_steps(edges: Bools, shared: Floats, seed: int) -> list[AtSteps]:
    has_genes = np.flatnonzero(~np.isnan(shared.diagonal()))
    steps, shared = np.triu(steps_between(edges)[np.ix_(has_genes, has_genes)]), shared[np.ix_(has_genes, has_genes)]
    scores = {each: shared[steps == each] for each in STEPS}
    compared = [each for each in STEPS[1:] if len(scores[each]) and len(scores[1])]
    p = {each: float(mannwhitneyu(scores[1], scores[each], alternative="greater").pvalue) for each in compared}
    shuffled = {each: _p_shuffled(shared, steps == 1, steps == each, seed) for each in compared}
    # Older versions of SciPy give NaN if all scores are tied.
    p = {each: 1.0 if np.isnan(value) else value for each, value in p.items()}
    return [AtSteps(each, scores[each], p.get(each), shuffled.get(each)) for each in STEPS]


def hub_genes(genes: Sequence[Set[str]], edges: Bools, measurement: int) -> list[tuple[str, list[int]]]:
    """A measurement's genes that its neighbours have too, each with those neighbours, the most shared first."""
    neighbours = np.flatnonzero(edges[measurement] | edges[:, measurement]).tolist()
    sharing = {gene: [each for each in neighbours if gene in genes[each]] for gene in sorted(genes[measurement])}
    return sorted(((gene, others) for gene, others in sharing.items() if others), key=lambda hub: -len(hub[1]))


def _p_shuffled(shared: Floats, near: Bools, far: Bools, seed: int) -> float:
    ranks = rankdata(shared).reshape(shared.shape)
    orders = np.tile(np.arange(len(shared)), (1 + _SHUFFLES, 1))
    orders[1:] = np.random.default_rng([seed, 4]).permuted(orders[1:], axis=1)
    (a, b), (c, d) = np.nonzero(near), np.nonzero(far)
    lead = np.array([ranks[order[a], order[b]].mean() - ranks[order[c], order[d]].mean() for order in orders])
    return float((lead >= lead[0]).mean())
