"""Trains D2D and DAG2D from counts, so that the cost does not depend on the number of records."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from psev.core.arrays import Floats, Ints
from psev.core.progress import Advance, ignore
from psev.engine.embeddings.objective import Objective, Vectors, totals_of
from psev.engine.embeddings.spectral import ppmi_svd

_PENALTY = 0.3
_RATE = 0.05
_MEMORY_OF_SLOPE, _MEMORY_OF_SIZE = 0.8, 0.9
_SVD_ROUNDS = 2


@dataclass(frozen=True)
class Training:
    dimensions: int
    negatives: int
    steps: int
    seed: int
    threads: int


class GeneProfiles(NamedTuple):
    """Genes with the same codes have the same counts, and so one vector."""

    codes: csr_array  # (profiles, codes) ones
    of_gene: Ints  # (genes,)

    @classmethod
    def of(cls, code_genes: csr_array) -> "GeneProfiles":
        by_gene = code_genes.T.tocsr().sorted_indices()
        numbers: dict[bytes, int] = {}
        lists = (by_gene.indices[start:stop].tobytes() for start, stop in pairwise(by_gene.indptr))
        of_gene = np.array([numbers.setdefault(codes, len(numbers)) for codes in lists])
        return cls(csr_array(by_gene[np.unique(of_gene, return_index=True)[1]].astype(np.float32)), of_gene)


def d2d_objective(counts: csr_array, negatives: int) -> Objective:
    return Objective(counts, np.ones(counts.shape[0], np.float32), negatives)


def dag2d_objective(counts: csr_array, genes: GeneProfiles, negatives: int) -> Objective:
    """A gene predicts the contexts of all its codes, so its counts are the sum of theirs."""
    rows = csr_array(vstack([counts, csr_array(genes.codes @ counts).sorted_indices()], format="csr"))
    copies = np.concatenate([np.ones(counts.shape[0]), np.bincount(genes.of_gene)])
    return Objective(rows, copies.astype(np.float32), negatives)


def train_d2d(counts: csr_array, training: Training, advance: Advance = ignore) -> Vectors:
    """`counts` is the symmetric C of `both_ways`."""
    start = ppmi_svd(counts, training.dimensions, rounds=_SVD_ROUNDS, seed=training.seed, threads=training.threads)
    return _ascend(d2d_objective(counts, training.negatives), start, training, advance)


def train_dag2d(
    counts: csr_array, genes: GeneProfiles, d2d: Vectors, training: Training, advance: Advance = ignore
) -> tuple[Vectors, Vectors]:
    """The vectors of the codes and of the gene profiles, starting from D2D's.

    Nothing predicts a gene, so it takes the mean output vector of its codes.
    """
    codes = counts.shape[0]
    shares = csr_array(genes.codes * totals_of(counts))
    shares = csr_array(shares / np.maximum(totals_of(shares), 1)[:, None])
    start = Vectors(np.concatenate([d2d.inputs, shares @ d2d.inputs]), d2d.outputs)
    inputs, outputs = _ascend(dag2d_objective(counts, genes, training.negatives), start, training, advance)
    return Vectors(inputs[:codes], outputs), Vectors(inputs[codes:], shares @ outputs)


def _ascend(objective: Objective, start: Vectors, training: Training, advance: Advance) -> Vectors:
    """Adam, with one step size for each vector.

    A vector's squared length is penalised by the root of its count, as the noise in its gradient grows so.
    """
    at = Vectors(start.inputs.copy(), start.outputs.copy())
    penalties = (np.float32(_PENALTY) * np.sqrt(objective.totals))[:, None]
    slopes: list[Floats] = [np.zeros_like(each) for each in at]
    sizes: list[Floats] = [np.zeros((len(each), 1), np.float32) for each in at]
    for step in range(1, training.steps + 1):
        rate = _RATE * min(1, 2 * (1 - (step - 1) / training.steps))
        rate *= (1 - _MEMORY_OF_SIZE**step) ** 0.5 / (1 - _MEMORY_OF_SLOPE**step)
        gradients = objective.gradient(at, training.threads)
        for vectors, gradient, slope, size in zip(at, gradients, slopes, sizes, strict=True):
            gradient -= penalties[: len(vectors)] * vectors
            slope += (1 - _MEMORY_OF_SLOPE) * (gradient - slope)
            size += (1 - _MEMORY_OF_SIZE) * (np.square(gradient).mean(axis=1, keepdims=True) - size)
            vectors += slope * (rate / (np.sqrt(size) + 1e-8))
        advance(1)
    return at
