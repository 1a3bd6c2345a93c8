"""From what patients have to what that stands for."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from psev.app.models.inputs import BuildInputs
from psev.app.storage.records import RecordPart
from psev.core.arrays import Ints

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


@dataclass(frozen=True)
class Grouping:
    """The columns that findings belong to. It is all that a worker needs, beside a part's folder."""

    columns_of: Mapping[Finding, Iterable[int]]
    width: int

    def matrix(self, part: Findings) -> csr_array:
        return regrouped(part, lambda finding: self.columns_of.get(finding, ()), self.width)

    def patients(self, inputs: BuildInputs, stage: str) -> tuple[Ints, Counter[Finding]]:
        """How many patients each column has, and each finding."""
        of_columns = np.zeros(self.width, np.int64)
        of_findings: Counter[Finding] = Counter()
        for columns, findings in inputs.over_parts(stage, self._count, part_folders(inputs)):
            of_columns += columns
            of_findings.update(findings)
        return of_columns, of_findings

    def _count(self, folder: Path) -> tuple[Ints, dict[Finding, int]]:
        part = Findings.of(RecordPart.open(folder))
        return self.matrix(part).sum(axis=0), dict(zip(part.findings, part.has.sum(axis=0).tolist(), strict=True))


def part_folders(inputs: BuildInputs) -> list[Path]:
    return [part.folder for part in inputs.run.records.parts]
