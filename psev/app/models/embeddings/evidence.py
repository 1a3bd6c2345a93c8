"""How often two codes or conditions share a stay, as far as that may be shown."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array, triu

from psev.app.models.embeddings.corpus import Corpus
from psev.core.arrays import Floats, Ints
from psev.core.privacy import rounded_count
from psev.engine.embeddings.counts import Together


@dataclass(frozen=True, eq=False)
class Evidence:
    """Counts are rounded up, since those of a condition and of its codes could otherwise be subtracted."""

    patients: Ints  # (items,)
    stays: Ints  # (items,)
    shared_stays: csr_array  # (items, items) only the pairs that `min_patients` people have within one stay
    relative_risks: Floats  # beside those

    @classmethod
    def of(cls, corpus: Corpus, members: csr_array) -> "Evidence":
        """`members` is (items, codes)."""
        least = corpus.inputs.min_patients
        together = corpus.summed("Counting shared stays", partial(Together.of, members=members))
        above = triu(together.stays.multiply(together.people >= least), k=1, format="csr")
        shared = csr_array(above + above.T).sorted_indices()
        shared.data = _rounded(shared.data, least)
        stays, patients = (_rounded(each.diagonal(), least) for each in (together.stays, together.people))

        # From the middle of what each rounded count can stand for, so that the ratio tells no more than they do.
        excess = (rounded_count(1, least) - 1) / 2
        own = stays - excess
        expected = np.repeat(own, np.diff(shared.indptr)) * own[shared.indices] / rounded_count(corpus.size, least)
        return cls(patients, stays, shared, ((shared.data - excess) / expected).astype(np.float32))


def _rounded(counts: Ints, min_patients: int) -> Ints:
    values, places = np.unique(counts, return_inverse=True)
    return np.array([rounded_count(value, min_patients) for value in values.tolist()], np.int32)[places]
