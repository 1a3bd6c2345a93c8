"""Stored patients' signatures, a batch at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from psev.app.models.cohorts import Population
from psev.app.queries.results import check_range
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.errors import QueryError
from psev.core.limits import MAX_GAP
from psev.engine.cohorts.signatures import signatures
from psev.engine.threads import spans, usable_cores

_BATCH_VALUES = 2**26


class Features:
    def __init__(self, run: Run, types: Sequence[str], gap: int) -> None:
        check_range("gap", gap, MAX_GAP)
        self._run, self._gap = run, gap
        asked = [types] if isinstance(types, str) else types
        self._spans = [run.graph.spans[type] for type in dict.fromkeys(map(run.graph.node_type, asked))]
        if not self._spans:
            raise QueryError("No node type is given.", "Name one, such as Gene.")
        self.ids = [id for span in self._spans for id in run.graph.ids[span]]

    def batches(self, people: Ints, index_days: Floats | None) -> Iterator[tuple[slice, Ints, Floats]]:
        """The rows, their numbers of entry points, and their signatures as (nodes, rows)."""
        run, psevs = self._run, self._run.psevs
        if index_days is None and self._gap:
            raise QueryError("A gap needs an index date.", "Give one, or leave out the gap.")
        if index_days is not None and not run.records.has_dates:
            raise QueryError("The records have no dates, which an index date needs.", "Leave it out.")
        for rows in spans(len(people), max(1, _BATCH_VALUES // len(self.ids))):
            days = None if index_days is None else index_days[rows] - self._gap
            has = Population.of(run).entry_points_before(people[rows], days)
            parts = [signatures(has, psevs.basis[:, span], psevs.basis_sums, usable_cores()) for span in self._spans]
            yield rows, np.diff(has.indptr), parts[0] if len(parts) == 1 else np.concatenate(parts)
