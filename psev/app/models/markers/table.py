"""The measurement table: a row for each person, and a column for each test in its one unit."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from psev.app.models.markers.classes import classify
from psev.app.models.markers.lab_tests import LabTest, lab_tests
from psev.app.models.markers.notes import Notes
from psev.app.models.markers.people import People, shown_part
from psev.app.models.markers.results import ReferenceRange, UnusedMeasurement
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.errors import QueryError
from psev.engine.markers.redundancy import redundant
from psev.engine.markers.regression import Labs
from psev.loaders.markers.ranges import Range
from psev.loaders.markers.tables import COMPUTED

MAX_MEASUREMENTS = 200
_FEWEST_MEASUREMENTS = 3
_SMALLEST_CLASS = 10
_CHOICE = "by the smaller of the counts of cases and of controls"


class Measurement(NamedTuple):
    id: str
    name: str
    unit: str
    cases_measured: str
    controls_measured: str
    range: ReferenceRange


@dataclass(frozen=True, eq=False)
class Table:
    measurements: list[Measurement]
    labs: Labs
    left_out: list[UnusedMeasurement]
    notes: list[str]


class Tabulator:
    """Narrows the tests and the people down step by step, and keeps the account of it."""

    def __init__(self, run: Run, people: People, results: pa.Table) -> None:
        self._run, self._people = run, people
        self._smallest = max(run.min_patients, _SMALLEST_CLASS)
        self._tests = lab_tests(run, results)
        self._about = Notes(people, list(self._tests), run.min_patients)
        self._is_usable = np.ones(len(people.numbers), bool)
        self._left_out: list[tuple[LabTest, Any, str]] = []

    def table(self, excluded: set[str], ranges: list[Range]) -> Table:
        for test in [each for each in self._tests if each.id in excluded]:
            self._drop(test, "excluded", "Named in `exclude`.")
        self._drop_rare()
        self._drop_surplus()
        # One result says nothing about how two go together.
        self._is_usable = np.bincount(self._everybody(self._tests), minlength=len(self._is_usable)) >= 2
        self._drop_rare()
        self._drop_redundant()

        is_case, values = self._people.is_case[self._is_usable], self._values()
        classes, measurements, notes = np.zeros(values.shape, np.int8), [], self._notes()
        for column, test in enumerate(self._tests):
            own = [each for each in ranges if each.code == test.id]
            if own and not (own := [each for each in own if each.unit == test.plain_unit]):
                notes.append(f"The table of ranges has {test.name}, but not in {test.unit or 'no unit'}.")
            kept = ~np.isnan(test.rows["result"]) & self._is_usable[test.rows["number"]]
            rows = {name: each[kept] for name, each in test.rows.items()}
            sex = self._run.records.sex[self._people.numbers[rows["number"]]]
            classed, range = classify(rows, self._people.is_case[rows["number"]], sex, own, self._smallest)
            classes[~np.isnan(values[:, column]), column] = classed
            measurements.append(Measurement(test.id, test.name, test.unit, *self._measured(test), range))
        return Table(measurements, Labs.of(values, classes, is_case, self._smallest), self._unused(), notes)

    def _drop(self, test: LabTest, reason: str, detail: str) -> None:
        self._tests.remove(test)
        self._left_out.append((test, reason, detail))

    def _drop_rare(self) -> None:
        for test in [each for each in self._tests if min(self._counts(each.people)) < self._people.fewest]:
            if np.count_nonzero(test.rows["has_words"] & np.isnan(test.rows["result"])) > len(test.people):
                self._drop(test, "not numbers", "Most of its results are words, or blank.")
            else:
                self._drop(test, "too few", "")
        self._require_enough()

    def _drop_surplus(self) -> None:
        kept: dict[str, LabTest] = {}
        # The group with fewer results limits a comparison, so its count decides, and the other's breaks a tie.
        for test in sorted(self._tests, key=lambda each: sorted(self._counts(each.people)), reverse=True):
            if test.id in kept:
                chosen = kept[test.id].unit or "no unit"
                self._drop(test, "other unit", f"Units are never pooled, and {chosen} was chosen, {_CHOICE}.")
            elif len(kept) == MAX_MEASUREMENTS:
                self._drop(test, "limit", f"Only {MAX_MEASUREMENTS} measurements are chosen, {_CHOICE}.")
            else:
                kept[test.id] = test

    def _drop_redundant(self) -> None:
        for test, values in zip(list(self._tests), self._values().T, strict=True):
            if np.count_nonzero(np.abs(values - np.nanmedian(values)) > 0) < self._smallest:
                self._drop(test, "constant", "Nearly everybody has the same result.")
        present = {test.id: test for test in self._tests}
        for id in sorted(present.keys() & COMPUTED.keys()):
            inputs = [next((present[each] for each in choices if each in present), None) for choices in COMPUTED[id]]
            if all(inputs):
                self._drop(present[id], "computed", f"Computed from {_listed(list(filter(None, inputs)))}.")
        self._require_enough()
        tests = list(self._tests)
        for column, columns in redundant(self._values()).items():
            reason, verb = ("duplicate", "Repeats") if len(columns) == 1 else ("computed", "Follows from")
            self._drop(tests[column], reason, f"{verb} {_listed([tests[each] for each in columns])}.")
        self._require_enough()

    def _require_enough(self) -> None:
        if len(self._tests) >= _FEWEST_MEASUREMENTS:
            return
        reasons = Counter(each.reason for each in self._unused())
        cause = (
            f"A network needs {_FEWEST_MEASUREMENTS} measurements with numbers from {self._people.fewest} cases and "
            f"{self._people.fewest} controls, and there are {len(self._tests)}."
        )
        if reasons:
            cause += f" Left out: {', '.join(f'{count:,} ({reason})' for reason, count in sorted(reasons.items()))}."
        remedy = "Load lab results, widen the criteria or lower `min_measured`."
        if self._about.has_late_results():
            remedy += " `before_diagnosis = false` also takes later results."
        raise QueryError(" ".join([cause, *self._about.on_results()]), remedy)

    def _values(self) -> Floats:
        values = np.full((len(self._is_usable), len(self._tests)), np.nan)
        for column, test in enumerate(self._tests):
            values[test.rows["number"], column] = test.rows["result"]
        return values[self._is_usable]

    def _everybody(self, tests: list[LabTest]) -> Ints:
        return np.concatenate([test.people for test in tests])

    def _counts(self, people: Ints) -> tuple[int, int]:
        """The usable cases and controls among them."""
        is_case = self._people.is_case[people[self._is_usable[people]]]
        return int(is_case.sum()), int((~is_case).sum())

    def _measured(self, test: LabTest) -> tuple[str, str]:
        parts, wholes = self._counts(test.people), self._counts(np.arange(len(self._is_usable)))
        cases, controls = (shown_part(*pair, self._run.min_patients) for pair in zip(parts, wholes, strict=True))
        return cases, controls

    def _unused(self) -> list[UnusedMeasurement]:
        """Rare codes and units are not named."""
        rare = "Measured in {} of the cases and {} of the controls; it takes {} of each."
        return [
            UnusedMeasurement(
                test.id, test.name, test.unit, reason, detail or rare.format(*self._measured(test), self._people.fewest)
            )
            for test, reason, detail in sorted(self._left_out, key=lambda each: (each[1], each[0].id))
            if len(test.rows["number"]) >= self._run.min_patients
        ]

    def _notes(self) -> list[str]:
        notes = self._about.on_people(self._is_usable)
        if unnamed := len(self._left_out) - len(self._unused()):
            notes.append(f"Tests or units that are left out, and too rare to name: {unnamed:,}.")
        return notes + self._about.on_results(self._tests)


def _listed(tests: list[LabTest]) -> str:
    *others, last = (test.name for test in tests)
    return f"{', '.join(others)} and {last}" if others else last
