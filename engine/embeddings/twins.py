"""Makes one language of several code systems, whose codes for one disease seldom share a stay or a context."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.embeddings.measures import Scorer


@dataclass(frozen=True, eq=False)
class Twins:
    """Codes of different systems that mean much the same."""

    pairs: csr_array  # (codes, codes) ones, symmetric
    system: Ints  # (codes,) all zero if there are no pairs

    @property
    def exist(self) -> bool:
        return bool(self.pairs.nnz)

    @property
    def has_twin(self) -> Bools:
        return np.diff(self.pairs.indptr) > 0

    @property
    def translated(self) -> Bools:
        """(codes,) whether any code of its system has a twin. Other systems add to the records, and replace none."""
        return np.isin(self.system, self.system[self.has_twin])

    def shares(self, stays: Ints) -> csr_array:
        """M: (codes, codes) the share of a row's occurrences that count for each column.

        Twins swap equally many, so each code stays as common as it was, and keeps some of its own however many
        twins it has. Two that have only each other are shared out by their stays.
        """
        stays = np.maximum(stays, 1)
        with_twins, (code, twin) = stays + self.pairs @ stays, self.pairs.nonzero()
        given = csr_array(
            (stays[twin] / np.maximum(with_twins[code], with_twins[twin]), (code, twin)), self.pairs.shape
        )
        return csr_array(given + diags_array(1 - given.sum(axis=1))).astype(np.float32)

    def mixed(self, counts: csr_array, stays: Ints) -> csr_array:
        """The pair counts to expect if each occurrence were written as a code drawn by `shares`."""
        if not self.exist:
            return counts
        shares = self.shares(stays)
        mixed = csr_array(csr_array(shares.T) @ (self._levelled(counts) @ shares))
        mixed.sort_indices()
        return mixed

    def within_systems(self, scorer: Scorer) -> Scorer:
        """Puts last the codes of systems that a set does not use, as its twins would crowd out the rest."""
        if not self.exist:
            return scorer
        of_system = np.eye(self.system.max() + 1)[self.system]

        def within(sets: csr_array) -> Floats:
            return np.where((sets @ of_system > 0)[:, self.system], scorer(sets), -np.inf)

        return within

    def _levelled(self, counts: csr_array) -> csr_array:
        """Two codes with no twin meet too often if they are of one system, and hardly can if they are not.

        So their count is divided by the factor by which their systems meet more than chance. Where those meet
        less, the missing part is filled in as chance would have it, which says nothing for or against the pair.
        """
        totals = counts.sum(axis=1, dtype=float)
        of_system = np.eye(self.system.max() + 1)[self.system]
        between = of_system.T @ (counts @ of_system)
        lift = between * totals.sum() / np.maximum(np.outer(between.sum(axis=0), between.sum(axis=0)), 1)
        is_lone = ~self.has_twin & self.translated
        lone = csr_array(of_system * is_lone[:, None], dtype=np.float32)

        excess = csr_array(counts.shape, dtype=np.float32)
        for system, own in enumerate(lone.T.toarray()):
            too_many = lone @ (1 - 1 / np.maximum(lift[system], 1)).astype(np.float32)
            excess += diags_array(own) @ counts @ diags_array(too_many)
        weighted = csr_array(lone * totals[:, None], dtype=np.float32)
        missing = csr_array(np.maximum(1 - lift, 0) / max(totals.sum(), 1), dtype=np.float32)
        return csr_array(counts - excess + weighted @ missing @ weighted.T)


def drawn(shares: csr_array, codes: Ints, random: np.random.Generator) -> Ints:
    """For each code, itself or a twin."""
    # Each row sums to one, so row r has the stretch from r to r + 1.
    entries = np.searchsorted(np.cumsum(shares.data, dtype=float), codes + random.random(len(codes)))
    return np.asarray(shares.indices[entries.clip(shares.indptr[codes], shares.indptr[codes + 1] - 1)])
