"""From the kinds of event that patients have to what those stand for: findings, nodes, entry points or any columns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.app.models.inputs import BuildInputs
from psev.app.storage.files import map_arrays
from psev.app.storage.records import Records
from psev.core.arrays import Ints
from psev.engine.sparse import ones_at


class GroupedPart(NamedTuple):
    """Small enough to send to another machine, which reads the part from the shared folder."""

    folder: Path
    columns: csr_array  # (the part's kinds, columns) 1 where a kind belongs to a column

    def has(self) -> csr_array:
        """(people, columns), 1 where any of a person's events belongs to the column."""
        starts, kinds = map_arrays(self.folder, "has_starts", "has_kinds")
        of_kinds = csr_array((np.ones(len(kinds), np.float32), kinds, starts), (len(starts) - 1, self.columns.shape[0]))
        has = csr_array(of_kinds @ self.columns)
        has.data[:] = 1
        return has

    def patients(self) -> Ints:
        return np.bincount(self.has().indices, minlength=self.columns.shape[1])


def grouped_parts(records: Records, columns: csr_array) -> list[GroupedPart]:
    """`columns` is (kinds, columns)."""
    parts = zip(records.parts, records.kind_numbers, strict=True)
    return [GroupedPart(part.folder, columns[kinds]) for part, kinds in parts]


def count_patients(inputs: BuildInputs, stage: str, columns: csr_array) -> Ints:
    """Of each column."""
    return np.asarray(sum(inputs.over_parts(stage, GroupedPart.patients, grouped_parts(inputs.run.records, columns))))


def nodes_of_kinds(records: Records, nodes: int) -> csr_array:
    kind, node = records.reach.T
    return ones_at(kind, node, (len(records.kinds), nodes))
