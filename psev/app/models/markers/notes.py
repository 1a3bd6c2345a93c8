"""What a study says about the people and results that it could not use as they were."""

import numpy as np

from psev.app.models.markers.lab_tests import LabTest
from psev.app.models.markers.people import People, shown_part
from psev.core.arrays import Bools


class Notes:
    def __init__(self, people: People, tests: list[LabTest], min_patients: int) -> None:
        self._people, self._tests, self._min_patients = people, tests, min_patients

    def has_late_results(self) -> bool:
        return bool(self._having("has_late", self._tests).any())

    def on_people(self, is_usable: Bools) -> list[str]:
        lacking = "with results of fewer than two measurements, who are left out"
        return [*self._counted("Cases", lacking, ~is_usable), *self._counted("Controls", lacking, ~is_usable)]

    def on_results(self, used: list[LabTest] | None = None) -> list[str]:
        used = self._tests if used is None else used
        late, words = (self._having(column, self._tests) for column in ("has_late", "has_words"))
        undated = self._having("is_undated", used) & np.isfinite(self._people.before)
        limits = self._having("is_limit", used)
        return [
            *self._counted("Cases", "with results from the day or visit of diagnosis on, which are not used", late),
            *self._counted("Cases", "with undated results, which may follow the diagnosis", undated),
            *self._counted("Patients", "with results such as <0.01, taken as that limit", limits),
            *self._counted("Patients", "with results such as 'positive' or a blank, which are not used", words),
        ]

    def _having(self, column: str, tests: list[LabTest]) -> Bools:
        having = np.zeros(len(self._people.numbers), bool)
        for test in tests:
            having[test.rows["number"][test.rows[column]]] = True
        return having

    def _counted(self, who: str, what: str, having: Bools) -> list[str]:
        is_case = self._people.is_case
        having = {"Cases": having[is_case], "Controls": having[~is_case], "Patients": having}[who]
        shown = shown_part(int(having.sum()), len(having), self._min_patients)
        return [f"{who} {what}: {shown}."] if having.any() else []
