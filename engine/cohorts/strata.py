"""Strata of alike patients, within which a cohort is compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psev.core.arrays import Bools, Floats, Ints

LEAST_IN_STRATUM = 8
MOST_GROUPS = 150
_PLAINLY_LACKING = 5  # none, where this many were to be expected


@dataclass(frozen=True, eq=False)
class Strata:
    """Means are taken within strata. Higher moments need more people, and are pooled within wider groups."""

    people: Ints  # (pool,) the patients who are compared, ascending
    stratum: Ints  # (pool,)
    group: Ints  # (strata,)

    @classmethod
    def of(cls, people: Ints, variables: Sequence[Ints]) -> "Strata":
        """The variables are about all patients, and 0 where unknown. Who is in the cohort plays no part."""
        both = (column for each in variables for column in (each[people].clip(max=1), each[people]))
        columns = [column.astype(float) for column in both if column.min() < column.max()]
        groups = _split(
            np.zeros(len(people), np.int64), columns, max(len(people) // MOST_GROUPS, 10 * LEAST_IN_STRATUM)
        )
        stratum = _split(groups, columns, LEAST_IN_STRATUM)
        group = np.empty(stratum.max() + 1, np.int64)
        group[stratum] = groups
        return cls(people, stratum, group)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.stratum)

    @cached_property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    def centred(self, values: Floats, counts: Floats | None = None) -> Floats:
        """Each value less its stratum's mean. `counts` says how often each patient counts, if not once."""
        if counts is None:
            means = np.bincount(self.stratum, values) / self.sizes
        else:
            means = np.bincount(self.stratum, values * counts) / np.maximum(np.bincount(self.stratum, counts), 1)
        centred: Floats = values - means[self.stratum]
        # The mean of equal values can miss them by a rounding error, which is no difference.
        centred[np.abs(centred) <= 1e-9 * np.abs(values)] = 0
        return centred if counts is None else centred * counts


def comparable(is_member: Bools, variables: Iterable[Ints]) -> Bools:
    """Those whose every value is within the other side's range, and is not one that the other side plainly lacks.

    A stratum of rare patients spans several ages, say. A cohort chosen by age would be compared across that span.
    """
    kept, rows = np.ones(len(is_member), bool), np.flatnonzero(is_member)
    for values in variables:
        everybody = np.bincount(values)
        members = np.bincount(values[rows], minlength=len(everybody))
        shared = np.ones(len(everybody), bool)
        for side in (members, everybody - members):
            seen = np.flatnonzero(side)
            shared[: seen[0]] = shared[seen[-1] + 1 :] = False
            shared &= (side > 0) | (everybody * side.sum() / len(values) < _PLAINLY_LACKING)
        if not shared.all():
            kept &= shared.take(values)
    return kept


def _split(cell: Ints, columns: Sequence[Floats], least: int) -> Ints:
    """Cut each cell at its mean of each column in turn, for as long as both sides keep `least` people.

    So common kinds of patient are matched exactly, and rare ones with their nearest.
    """
    cell, cells = cell.copy(), int(cell.max()) + 1
    open_rows = np.arange(len(cell))
    while len(open_rows):
        own, was_cut = cell[open_rows], np.zeros(cells, bool)
        for column in columns:
            values, sizes = column[open_rows], np.bincount(own, minlength=cells)
            is_above = values > (np.bincount(own, values, cells) / np.maximum(sizes, 1))[own]
            above = np.bincount(own[is_above], minlength=cells)
            cut = (above >= least) & (sizes - above >= least)
            own = np.where(is_above & cut[own], (cells + cut.cumsum() - 1)[own], own)
            was_cut = np.concatenate([was_cut | cut, cut[cut]])
            cells = len(was_cut)
        cell[open_rows] = own
        open_rows = open_rows[was_cut[own]]
    return cell
