"""From patients' entry points to the restart vectors of their cohorts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    """All that the PSEVs need from the records. Those of separate groups of patients add up."""

    patients: Ints  # (entry points, entry points) how many have both
    weight: Floats  # (entry points, entry points) their summed 1 / (number of entry points)

    @classmethod
    def of(cls, has: csr_array) -> "Cooccurrence":
        """`has` is (patients, entry points), 1 where a patient has an entry point."""
        share = diags_array(1 / np.maximum(has.sum(axis=1), 1))
        having = has.T.tocsr()
        return cls((having @ has).toarray(), (having @ (share @ has)).toarray())

    def __add__(self, other: "Cooccurrence") -> "Cooccurrence":
        return Cooccurrence(self.patients + other.patients, self.weight + other.weight)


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
        return cls(kept / kept.sum(axis=1, keepdims=True), left_out, own / own.sum())
