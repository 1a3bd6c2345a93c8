"""How many patients meet a cohort's criteria."""

from dataclasses import dataclass
from typing import Any

from psev.app.cohorts.selection import Selector
from psev.app.queries.cohorts.description import Described, describe
from psev.app.queries.results import Result, flat
from psev.app.storage.run import Run
from psev.core.cohorts import COHORT, Definition, parsed


@dataclass
class CohortCount(Result):
    patients: int
    cohort: Described
    notes: list[str]

    def rows(self) -> list[dict[str, Any]]:
        return [flat(step) for step in self.cohort.attrition]

    def tables(self) -> list[list[dict[str, Any]]]:
        return self.cohort.tables("cohort")

    def remarks(self) -> list[str]:
        return self.notes + self.cohort.remarks()


def count_cohort(run: Run, cohort: Definition) -> CohortCount:
    """How many patients meet the criteria, with the attrition and their ages and sexes."""
    selector = Selector(run)
    selection = selector.select(parsed(COHORT, cohort))
    selector.require_enough(selection.members, "The cohort")
    described = describe(run, selection)
    return CohortCount(run.id, run.notice, described.patients, described, selector.notes)
