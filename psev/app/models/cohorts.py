"""What cohort queries need beside the records, in a run's private part."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from psev.app.storage.files import map_array
from psev.app.storage.records import Records
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.engine.cohorts.comparison import Moments
from psev.engine.cohorts.strata import Strata

FOLDER = Path("private", "cohorts")
_OLDEST = 120


@dataclass(frozen=True, eq=False)
class Patients:
    has: csr_array  # (people, entry points), 1 where a person has one
    record_size: Ints  # (people,)
    sex: Ints  # (people,)
    year_of_life: Ints  # (people,) 1 for a newborn

    @classmethod
    def of(cls, has: csr_array, records: Records) -> "Patients":
        years = np.nan_to_num(np.floor(records.age).clip(0, _OLDEST) + 1).astype(np.int32)
        return cls(has, records.record_size, records.sex, years)

    @cached_property
    def entry_counts(self) -> Ints:
        return np.diff(self.has.indptr)

    def restart(self, people: Ints, weights: Floats) -> Floats:
        """The weighted sum of the restarts of these people, who each have an entry point."""
        shares = weights / self.entry_counts[people]
        if len(people) < len(self.entry_counts) / 4:
            return np.asarray(self.has[people].T @ shares)
        everybody = np.zeros(len(self.entry_counts))
        everybody[people] = shares
        return np.asarray(self.has.T @ everybody)

    def mean_restart(self, people: Ints) -> Floats:
        return self.restart(people, np.full(len(people), 1 / len(people)))

    def variables(self, adjust: Collection[str]) -> list[Ints]:
        """What a comparison is matched on, as whole numbers that are 0 where unknown."""
        # A patient's weight is split among their entry points, so the number of those is a part of record size.
        of = {"sex": [self.sex], "record_size": [self.entry_counts, self.record_size], "age": [self.year_of_life]}
        return [variable for name, variables in of.items() if name in adjust for variable in variables]


@dataclass(frozen=True, eq=False)
class Population:
    """All who have an entry point, with the strata and moments for a comparison with everybody else."""

    patients: Patients
    strata: Strata
    moments: Moments
    records: Records
    leads_to: csr_array  # (kinds, entry points)

    def entry_points_before(self, people: Ints, days: Floats | None) -> csr_array:
        """(people, entry points). With `days`, only what is dated before each one's day counts. People may repeat."""
        has = self.patients.has
        chosen = has[people]
        if days is not None:
            sizes = np.diff(chosen.indptr)
            slots = np.repeat(has.indptr[people] - chosen.indptr[:-1], sizes) + np.arange(chosen.nnz)
            chosen.data = (self._first_days[slots] < np.repeat(days, sizes)).astype(float)
            chosen.eliminate_zeros()
        return chosen

    @cached_property
    def _first_days(self) -> Floats:
        """For each slot of `has`, the day of the first event that leads there; NaN if none has a date."""
        has, records = self.patients.has, self.records
        first_days, width = np.full(has.nnz, np.nan), has.shape[1]
        for part, kinds, (start, stop) in zip(
            records.parts, records.kind_numbers, pairwise(records.offsets), strict=True
        ):
            own = has[start:stop]
            keys = np.repeat(np.arange(stop - start) * width, np.diff(own.indptr)) + own.indices
            event, entry = self.leads_to[np.repeat(kinds, np.diff(part.starts))].tocoo().coords
            slots = has.indptr[start] + keys.searchsorted(part.person[event].astype(np.int64) * width + entry)
            np.fmin.at(first_days, slots, part.day[event])
        return first_days

    def save(self, folder: Path) -> None:
        folder.mkdir()
        has = self.patients.has
        arrays = {"starts": has.indptr, "entries": has.indices, **self.moments._asdict()}
        arrays |= {name: getattr(self.strata, name) for name in ("people", "stratum", "group")}
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def of(cls, run: Run) -> "Population":
        def open(folder: Path) -> Population:
            starts, entries, people, stratum, group, pooled, unit = (
                map_array(folder / f"{name}.npy")
                for name in ("starts", "entries", "people", "stratum", "group", *Moments._fields)
            )
            has = csr_array((np.ones(len(entries)), entries, starts), shape=(len(starts) - 1, len(run.psevs.nodes)))
            stored = Patients.of(has, run.records), Strata(people, stratum, group), Moments(pooled, unit)
            return cls(*stored, run.records, entry_points_of_kinds(run))

        return run.private(FOLDER, open)


def entry_points_of_kinds(run: Run) -> csr_array:
    """(kinds, entry points), 1 where a kind of event leads to one."""
    (kind, node), nodes = run.records.reach.T, run.psevs.nodes
    kept = np.isin(node, nodes)
    pairs = (kind[kept], nodes.searchsorted(node[kept]).astype(np.int32))
    return csr_array((np.ones(kept.sum(), np.int32), pairs), shape=(len(run.records.kinds), len(nodes)))
