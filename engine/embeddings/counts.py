"""Counts of stays that add up across partitions of people."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Ints
from psev.engine.compiled import compiled
from psev.engine.embeddings.stays import Stays

_AHEAD = 64


@dataclass(frozen=True, eq=False)
class Together:
    """How many stays have two items, and how many people have such a stay. The diagonal is for single items."""

    stays: csr_array  # (items, items) with nothing below the diagonal
    people: csr_array

    @classmethod
    def of(cls, stays: Stays, members: csr_array) -> "Together":
        """An item is a set of codes: `members` is (items, codes)."""
        has = csr_array(stays.has(members.shape[1]) @ members.T)
        of_items = Stays(has.indptr, stays.person, has.indices, np.zeros(has.nnz, np.int32))
        return cls(*_within(of_items, members.shape[0], 0, with_people=True))

    def __add__(self, other: "Together") -> "Together":
        return Together(self.stays + other.stays, self.people + other.people)


def count_pairs(stays: Stays, codes: int, window: int) -> csr_array:
    """How often two codes are at most `window` places apart, above the diagonal; each code's stays, on it."""
    return _within(stays, codes, window, with_people=False)[0]


def both_ways(pairs: csr_array) -> csr_array:
    """C, from `count_pairs`: each code of a pair is once the centre and once the context."""
    above = pairs.astype(np.float32)
    above.data[above.indptr[:-1][pairs.diagonal() > 0]] = 0
    return csr_array(above + above.T)


def count_codes(stays: Stays, codes: int) -> Ints:
    """(2, codes): each code's stays, and its people."""
    people = np.repeat(stays.person, np.diff(stays.starts))
    shape = (int(people.max(initial=0)) + 1, codes)
    has = csr_array((np.ones(len(people), bool), (people, stays.code)), shape)
    return np.array([np.bincount(each, minlength=codes) for each in (stays.code, has.indices)])


def _within(stays: Stays, codes: int, window: int, *, with_people: bool) -> list[csr_array]:
    places = csr_array((stays.place, stays.code, stays.starts), (stays.size, codes)).tocsc()
    sizes = np.diff(stays.starts).astype(np.int64)
    most = min(int(sizes @ (sizes + 1)), codes * (codes + 1)) // 2 + 1
    columns, counts = np.empty(most, np.int32), np.empty((1 + with_people, most), np.int32)
    # One type for each array, so that the kernel is compiled once.
    arrays = (np.asarray(each, np.int32) for each in (*stays, places.indptr, places.indices, places.data))
    starts = _count(*arrays, window, columns, counts)  # type: ignore[arg-type, call-arg]
    return [csr_array((each[: starts[-1]], columns[: starts[-1]], starts), (codes, codes)) for each in counts]


@compiled
def _count(
    starts: Ints,
    person: Ints,
    code: Ints,
    place: Ints,
    code_starts: Ints,
    code_stays: Ints,
    code_places: Ints,
    window: int,
    columns: Ints,
    counts: Ints,
) -> Ints:
    """A code at a time, so that its row of sums stays in the cache. Fills the last two; returns the rows' starts."""
    codes, with_people, filled = len(code_starts) - 1, len(counts) > 1, 0
    row_starts, touched = np.zeros(codes + 1, np.int32), np.empty(_AHEAD, np.int32)
    in_stays, in_people, last_person = np.empty(codes, np.int32), np.empty(codes, np.int32), np.empty(codes, np.int32)
    for own in range(codes):
        in_stays[:], in_people[:], last_person[:] = 0, 0, -1
        for at in range(code_starts[own], code_starts[own + 1]):
            if (at - code_starts[own]) % _AHEAD == 0:
                # Reads with no branch between them wait for memory together, and leave the next stays in the cache.
                for ahead, soon in enumerate(code_stays[at : at + _AHEAD]):
                    first, last = starts[soon], starts[soon + 1] - 1
                    touched[ahead] = code[first] + code[last] + place[first] + place[last]
            stay = code_stays[at]
            for entry in range(starts[stay], starts[stay + 1]):
                other, is_near = code[entry], abs(place[entry] - code_places[at]) <= window
                in_stays[other] += is_near
                if with_people and is_near:
                    in_people[other] += last_person[other] != person[stay]
                    last_person[other] = person[stay]
        for other in range(own, codes):
            columns[filled], counts[0, filled] = other, in_stays[other]
            if with_people:
                counts[1, filled] = in_people[other]
            filled += in_stays[other] > 0
        row_starts[own + 1] = filled
    return row_starts
