"""Lists of diagnoses."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Bools, Ints


class Stays(NamedTuple):
    """Each stay lists a code once, in the order of their places. A person's stays lie together."""

    starts: Ints  # (stays + 1,) stay s has the entries from starts[s] to starts[s + 1]
    person: Ints  # (stays,)
    code: Ints  # (entries,)
    place: Ints  # (entries,) rises by one from entry to entry, and not at all between those that have no order

    @property
    def size(self) -> int:
        return len(self.person)

    def owners(self) -> Ints:
        """The stay of each entry."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.starts))

    def renumbered(self, numbers: Ints) -> "Stays":
        """Codes numbered -1 are dropped and leave no gap, as in word2vec. So are stays left with no pair."""
        code, owners = numbers[self.code], self.owners()
        has_pair = np.bincount(owners[code >= 0], minlength=self.size) > 1
        return self._replace(code=code.astype(np.int32))._keeping((code >= 0) & has_pair[owners])

    def where(self, kept: Bools) -> "Stays":
        return self._keeping(kept[self.owners()])

    def has(self, codes: int) -> csr_array:
        """(stays, codes) ones."""
        return csr_array((np.ones(len(self.code), np.int32), self.code, self.starts), (self.size, codes), copy=True)

    def lists(self) -> Iterator[list[int]]:
        codes = self.code.tolist()
        return (codes[start:stop] for start, stop in pairwise(self.starts.tolist()))

    def _keeping(self, entries: Bools) -> "Stays":
        sizes, place = np.bincount(self.owners()[entries], minlength=self.size), self.place[entries]
        starts = np.concatenate([[0], np.cumsum(sizes[sizes > 0])])
        closed_up = np.cumsum(np.diff(place, prepend=0) != 0, dtype=np.int32)
        return Stays(starts, self.person[sizes > 0], self.code[entries], closed_up)
