"""Why a node scores as it does in a cohort's PSEV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from psev.app.queries.cohorts.description import Described
from psev.app.queries.cohorts.sides import Sides
from psev.app.queries.explanation import Shares, shares_of
from psev.app.queries.lookup import find_node
from psev.app.queries.paths import PathFinder
from psev.app.queries.results import NodeLabel, page
from psev.app.storage.run import Run
from psev.core.cohorts import Definition
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_PATHS_EACH


@dataclass
class CohortExplanation(Shares):
    patients: int
    cohort: Described
    versus: Described | None
    defining: list[NodeLabel]
    notes: list[str]

    def tables(self) -> list[list[dict[str, Any]]]:
        renamed = {"population_weight": "versus_weight"} if self.versus else {}
        return [[{renamed.get(name, name): cell for name, cell in row.items()} for row in self.rows()]]

    def remarks(self) -> list[str]:
        others = f"the second cohort ({self.versus.definition})" if self.versus else "all patients"
        return [f"{self.cohort.definition}: {self.patients:,} patients.", *self.notes, self.summary(others)]


def explain_cohort(
    run: Run,
    cohort: Definition,
    target: str,
    *,
    versus: Definition | None = None,
    without_defining: bool = False,
    paths: int = DEFAULT_PATHS_EACH,
    direct: bool = True,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_CARRIERS,
    offset: int = 0,
) -> CohortExplanation:
    """The entry points that lift `target` in a cohort's PSEV over that of `versus`, or of all patients."""
    node, finder, shown = find_node(run, target), PathFinder(run.graph, direct, exclude), page(limit, offset)
    sides = Sides(run, cohort, versus, without_defining)
    patients = sides.walkers.patients
    others = np.flatnonzero(patients.entry_counts) if versus is None else sides.others()
    restarts = (patients.mean_restart(sides.people), patients.mean_restart(others))
    shares = shares_of(run, restarts, sides.defining, node, finder, paths, shown)
    sides.selector.note("The shares split the plain difference, which is not adjusted as the effect is.")
    fields: tuple[Any, ...] = (*vars(shares).values(), *sides.described(), sides.selector.notes)
    return CohortExplanation(*fields)
