"""The two groups that a cohort query sets against each other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from psev.app.cohorts.selection import Selection, Selector
from psev.app.queries.cohorts.description import Described, describe
from psev.app.queries.results import NodeLabel
from psev.app.storage.run import Run
from psev.core.arrays import Ints
from psev.core.cohorts import COHORT, Definition, parsed
from psev.core.comparisons import Adjustment
from psev.core.privacy import shown_count

if TYPE_CHECKING:
    from psev.app.cohorts.groups import Association


class Sides:
    """A cohort and its comparison group. Somebody in both stays in the cohort."""

    def __init__(self, run: Run, cohort: Definition, versus: Definition | None, without_defining: bool) -> None:
        from psev.app.cohorts.groups import Walkers  # SciPy is slow to import.

        self.run = run
        self.selector = selector = Selector(run)
        self._cohort = selector.select(parsed(COHORT, cohort))
        self._versus = None if versus is None else selector.select(parsed(COHORT, versus, "versus"))
        if self._versus and (both := int(np.count_nonzero(self._versus.members & self._cohort.members))):
            selector.note(
                f"Patients in both groups, who count in the cohort alone: {shown_count(both, run.min_patients)}."
            )
            outside = Selection("not in the cohort", ~self._cohort.members)
            parts = (*(self._versus.parts or (self._versus,)), outside)
            self._versus = Selection(self._versus.text, self._versus.members & outside.members, None, parts)
        self.walkers: Walkers = Walkers(run, selector, without_defining)
        self.people = self.walkers.among(self._cohort.members, "The cohort")
        self.weights = self.walkers.weights(self.people)
        self.defining_rows = self.walkers.defining_in(self.weights)
        self.defining: list[int] = run.psevs.nodes[self.defining_rows].tolist()

    def others(self) -> Ints:
        if self._versus:
            return self.walkers.among(self._versus.members, "The comparison group")
        return self.walkers.among(~self._cohort.members, "The comparison group (everybody else)")

    def compare(self, adjust: Sequence[Adjustment]) -> "Association":
        from psev.app.cohorts.groups import Association

        in_pool = np.zeros(self.run.records.people, bool)
        in_pool[self.people] = in_pool[self.others()] = True
        pool = np.flatnonzero(in_pool)
        is_member = self._cohort.members[pool]
        association = Association(self.walkers, pool, is_member.astype(float), adjust, is_cohort=True)
        association.explain_in(self.selector, "the second cohort" if self._versus else "everybody else")
        return association

    def described(self) -> tuple[int, Described, Described | None, list[NodeLabel]]:
        cohort, versus = describe(self.run, self._cohort), describe(self.run, self._versus) if self._versus else None
        return cohort.patients, cohort, versus, [NodeLabel(*self.run.graph.label(node)) for node in self.defining]
