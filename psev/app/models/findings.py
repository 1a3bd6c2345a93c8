"""From what patients have to what that stands for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from psev.app.storage.records import RecordPart

Finding = tuple[str, str]  # a code and its outcome


@dataclass(frozen=True, eq=False)
class Findings:
    """What the patients of one part have."""

    findings: list[Finding]
    has: csr_array  # (patients, findings), 1 where a patient has it at least once

    @classmethod
    def of(cls, part: RecordPart) -> "Findings":
        of_kind = [(kind.code, kind.outcome) for kind in part.kinds]
        column = {finding: number for number, finding in enumerate(dict.fromkeys(of_kind))}
        return cls(list(column), regrouped(cls(of_kind, part.has()), lambda each: [column[each]], len(column)))


def regrouped(part: Findings, columns_of: Callable[[Finding], Iterable[int]], width: int) -> csr_array:
    """(patients, width), 1 where any finding of a patient belongs to the column."""
    pairs = [(row, column) for row, finding in enumerate(part.findings) for column in columns_of(finding)]
    rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
    belongs = csr_array((np.ones(len(pairs), np.int32), (rows, columns)), shape=(len(part.findings), width))
    has: csr_array = (part.has @ belongs).sign()
    return has
