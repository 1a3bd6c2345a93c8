"""Sparse tables of what goes with what."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.core.arrays import Floats, Ints


def ones_at(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A pair that is given twice is still 1."""
    places = (rows.astype(np.int32), columns.astype(np.int32))
    ones: csr_array = csr_array((np.ones(len(rows), np.float32), places), shape=shape).sign()
    return ones


def incidence(rows: Sequence[Iterable[Hashable]], columns: Sequence[Hashable]) -> csr_array:
    """1 where a row names a column. What is no column is passed over."""
    number = {name: position for position, name in enumerate(columns)}
    cells = [(row, number[name]) for row, names in enumerate(rows) for name in names if name in number]
    row, column = np.array(cells, np.int32).reshape(-1, 2).T
    return ones_at(row, column, (len(rows), len(columns)))


def minus(ones: csr_array, others: csr_array) -> csr_array:
    left: csr_array = ones - ones * others
    return left


def union(ones: csr_array, others: csr_array) -> csr_array:
    both: csr_array = (ones + others).sign()
    return both


def row_of(matrix: csr_array, row: int) -> Floats:
    dense, own = np.zeros(matrix.shape[1], np.float32), slice(matrix.indptr[row], matrix.indptr[row + 1])
    dense[matrix.indices[own]] = matrix.data[own]
    return dense


def lengths(matrix: csr_array) -> Floats:
    return np.sqrt(np.asarray(matrix.power(2).sum(axis=1), np.float32))


def rarity(matrix: csr_array) -> Floats:
    """Each column's inverse document frequency."""
    holding = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.asarray(np.log((matrix.shape[0] + 1) / np.maximum(holding, 1)), np.float32)


def times_columns(matrix: csr_array, factors: Floats) -> csr_array:
    return csr_array(matrix @ diags_array(factors.astype(np.float32)))


def unit_rows(matrix: csr_array, slack: float = 1e-12) -> csr_array:
    """With more `slack`, a short row stays shorter than a long one."""
    return csr_array(diags_array(1 / (lengths(matrix) + np.float32(slack))) @ matrix)
