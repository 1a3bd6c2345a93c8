"""A condition as the rankers see it, and what they return for it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats
from psev.engine.sparse import unit_rows

_OWN_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Condition:
    """Anchors are the diseases whose genes the rankers learn from."""

    name: str
    likeness: Floats  # (anchors,) summed cosines of graph neighbours and of comorbidities
    genes: Floats | None = None  # (genes,) 1 at those associated with it; None if nothing is to be read of its own
    disease: int | None = None  # its place among the diseases


@dataclass(frozen=True, eq=False)
class Scores:
    popularity: Floats  # (genes,) the same for every condition
    parts: dict[str, Floats]  # (genes,) each: how far an ingredient lifts a gene above its usual place

    @property
    def specific(self) -> Floats:
        return np.asarray(np.sum(list(self.parts.values()), axis=0))

    @property
    def total(self) -> Floats:
        return self.popularity + self.specific


def comorbidities(restarts: Floats, population: Floats, *, of_entry_points: bool) -> csr_array:
    """(cohorts, entry points) of unit length: what a cohort has much of, and more of than everybody.

    The cohorts `of_entry_points` get a fixed share at their own, which would otherwise outweigh the rest.
    """
    shares = restarts.astype(np.float32)
    itself = np.diag_indices(len(shares) if of_entry_points else 0)
    shares[itself] = 0
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    shares[itself] = _OWN_SHARE
    return unit_rows(csr_array(np.sqrt(shares) * np.log(np.maximum(shares / population, 1)), dtype=np.float32))
