"""The latest results, as arrays for each test and unit."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from psev.app.models.markers.classes import Results
from psev.app.storage.run import Run
from psev.core.arrays import Ints

_COLUMNS = (
    *("number", "result", "low", "high", "outcome"),
    *("is_typical", "is_limit", "is_undated", "has_words", "has_late"),
)


@dataclass(frozen=True, eq=False)
class LabTest:
    """One code in one unit."""

    id: str
    name: str
    plain_unit: str
    unit: str
    rows: Results

    @property
    def people(self) -> Ints:
        """Those with a number."""
        people: Ints = self.rows["number"][~np.isnan(self.rows["result"])]
        return people


def lab_tests(run: Run, results: pa.Table) -> list[LabTest]:
    results = results.sort_by([(name, "ascending") for name in ("code", "plain_unit", "number")])
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in results.group_by(["code", "plain_unit", "spelling"]).aggregate([([], "count_all")]).to_pylist():
        spellings[each["code"], each["plain_unit"]][each["spelling"]] = each["count_all"]
    columns, tests, start = {name: results[name].to_numpy() for name in _COLUMNS}, [], 0
    for (code, plain_unit), people in sorted(spellings.items()):
        unit, stop = max(sorted(people), key=people.__getitem__), start + people.total()
        rows = {name: column[start:stop] for name, column in columns.items()}
        tests.append(LabTest(code, run.codebook.descriptions.get(code, code), plain_unit, unit, rows))
        start = stop
    return tests
