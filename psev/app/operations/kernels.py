"""Compiles the kernels that a build does not use, so that no later command waits for a compiler."""

import numpy as np
from scipy.sparse import csr_array

from psev.core.graph import Graph, Node, Relation
from psev.engine.cohorts.signatures import signatures
from psev.engine.evaluation.nulls import shuffled


def compile_kernels() -> None:
    """Each on the smallest input. Once they are in numba's cache, this only loads them."""
    one, zero = np.ones((1, 1), np.float32), np.zeros(1, np.int32)
    signatures(csr_array(one), one, one[0], threads=1)
    pair = Graph([Node("a", "a", "A"), Node("b", "b", "A")], [Relation("R", ())], zero, zero + 1, zero, {})
    shuffled(pair, np.zeros(2, np.int64))
