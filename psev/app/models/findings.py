"""From what patients have to what that stands for."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from psev.app.storage.patients import Findings

Finding = tuple[str, str]  # a code and its outcome


def regrouped(part: Findings, columns_of: Callable[[Finding], Iterable[int]], width: int) -> csr_array:
    """(patients, width), 1 where any finding of a patient belongs to the column."""
    pairs = [(row, column) for row, finding in enumerate(part.findings) for column in columns_of(finding)]
    rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
    belongs = csr_array((np.ones(len(pairs), np.int32), (rows, columns)), shape=(len(part.findings), width))
    has: csr_array = (part.has @ belongs).sign()
    return has
