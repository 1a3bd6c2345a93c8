"""From patients' entry points to the restart vectors of their cohorts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    """All that the PSEVs need from the records. Those of separate groups of patients add up."""

    patients: Ints  # (entry points, entry points) how many have both
    weight: Floats  # (entry points, entry points) their summed 1 / (number of entry points)

    @classmethod
    def of(cls, has: csr_array) -> "Cooccurrence":
        """`has` is (patients, entry points), 1 where a patient has an entry point."""
        has = has.astype(bool)
        has.eliminate_zeros()
        having, shape = has.T.tocsr(), (has.shape[1],) * 2
        sums = cls(np.zeros(shape, np.int32), np.zeros(shape))
        _add_pairs(has.indptr, has.indices, having.indptr, having.indices, sums.patients, sums.weight)
        return sums

    @classmethod
    def summed(cls, parts: Iterable["Cooccurrence"]) -> "Cooccurrence":
        """Into the first, as they are large."""
        total = next(parts := iter(parts))
        for part in parts:
            np.add(total.patients, part.patients, out=total.patients)
            np.add(total.weight, part.weight, out=total.weight)
        return total


@compiled
def _add_pairs(starts: Ints, points: Ints, cohort_starts: Ints, cohorts: Ints, patients: Ints, weight: Floats) -> None:
    """A cohort at a time, so that the row being summed stays in the cache."""
    for row in range(len(patients)):
        for patient in cohorts[cohort_starts[row] : cohort_starts[row + 1]]:
            own = points[starts[patient] : starts[patient + 1]]
            share = 1 / len(own)
            for point in own:
                patients[row, point] += 1
                weight[row, point] += share


@dataclass(frozen=True, eq=False)
class Restarts:
    cohorts: Floats  # (entry points, entry points) the entry-point transition matrix; each row sums to 1
    left_out: Floats  # (entry points,) the weight that each row lost for privacy before it was rescaled
    population: Floats  # (entry points,) the restart of all patients

    @classmethod
    def of(cls, sums: Cooccurrence, min_patients: int) -> "Restarts":
        """A row keeps only the entry points that `min_patients` of its cohort share.

        A PSEV can be turned back into its restart, where any other would show what single patients have.
        """
        shared = sums.patients >= min_patients
        kept = np.where(shared, sums.weight, 0)
        left_out = sums.weight.sum(axis=1, where=~shared) / sums.patients.diagonal()
        own = sums.weight.diagonal()
        kept /= kept.sum(axis=1, keepdims=True)
        return cls(kept, left_out, own / own.sum())
