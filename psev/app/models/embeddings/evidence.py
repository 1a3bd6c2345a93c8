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
        item, other = shared.nonzero()
        size = _sizes(corpus, members, item, other) if corpus.twins.exist else rounded_count(corpus.size, least)
        expected = own[item] * own[other] / size
        return cls(patients, stays, shared, ((shared.data - excess) / expected).astype(np.float32))


def _sizes(corpus: Corpus, members: csr_array, item: Ints, other: Ints) -> Floats:
    """For each pair, what to divide the product of its stays by for the number that chance would give.

    An item can only be in stays that use one of its systems. Among all, any two codes of a system would seem linked.
    """
    system = corpus.twins.system
    of_system = np.eye(system.max() + 1)[system] + ~corpus.twins.translated[:, None]
    scopes, scope = np.unique(members @ of_system > 0, axis=0, return_inverse=True)
    count = partial(Together.of, members=csr_array(scopes[:, system].astype(np.int32)))
    above = corpus.summed("Counting each system's stays", count).stays.toarray()
    both = _rounded(np.maximum(above, above.T).ravel(), corpus.inputs.min_patients).reshape(above.shape).astype(float)
    return np.asarray((np.outer(both.diagonal(), both.diagonal()) / np.maximum(both, 1))[scope[item], scope[other]])


def _rounded(counts: Ints, min_patients: int) -> Ints:
    values, places = np.unique(counts, return_inverse=True)
    return np.array([rounded_count(value, min_patients) for value in values.tolist()], np.int32)[places]
