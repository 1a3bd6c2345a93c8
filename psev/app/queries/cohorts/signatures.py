"""Patients' own vectors: stored patients' to a file, or one from events that are given."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from psev.app.cohorts.given_events import USED, fate_of
from psev.app.cohorts.selection import Selector
from psev.app.cohorts.signature_files import write_signatures
from psev.app.queries.ranking import Score
from psev.app.queries.results import Result, check_choice
from psev.app.storage.run import Run
from psev.core.arrays import Floats
from psev.core.cohorts import COHORT, INDEX, Definition, parsed
from psev.core.errors import QueryError
from psev.core.histories import HISTORY
from psev.core.privacy import shown_count
from psev.core.progress import Progress
from psev.engine.psev.vectors import mixing_weights


@dataclass
class Signature(Result):
    entry_points: list[str]
    """Those that the events lead to."""
    left_out: dict[str, int]
    """How many events gave no entry point, by cause."""
    score: Score
    ids: list[str]
    values: list[float]

    def rows(self) -> list[dict[str, Any]]:
        return [{"id": id, self.score: value} for id, value in zip(self.ids, self.values, strict=True)]


@dataclass(frozen=True)
class SignaturesReport:
    path: Path
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join(self.notes)


def signature(
    run: Run,
    events: Sequence[Definition],
    *,
    age: float | None = None,
    sex: str | None = None,
    index: date | str | None = None,
    gap: int = 0,
    type: str | None = None,
    score: Score = "value",
) -> Signature:
    """One patient's vector from their events, in a list or a data frame. Nothing is stored.

    >>> workspace.signature(["ICD10CM:E11.9", {"code": "LOINC:2345-7", "flag": "high"}], type="Gene")
    """
    check_choice("score", score, get_args(Score))
    given = events.to_dict("records") if hasattr(events, "to_dict") else events
    history = parsed(HISTORY, {"events": given, "age": age, "sex": sex, "index": index, "gap": gap}, "history")
    graph, psevs, span = run.graph, run.psevs, run.graph.span(type)
    fates, reached = Counter[str](), set[int]()
    for number, event in enumerate(history.events, 1):
        fate, nodes = fate_of(run, history, event, number)
        fates[fate] += 1
        reached.update(nodes)
    del fates[USED]
    if not reached:
        causes = "; ".join(f"{count:,} {cause}" for cause, count in fates.items())
        raise QueryError(
            f"No event leads to an entry point: {causes}.", "Check the codes, their systems and the dates."
        )
    rows = sorted(psevs.row_of[node] for node in reached)
    values: Floats = mixing_weights(np.ones(len(rows)), psevs.basis_sums[rows]) @ psevs.basis[rows, span]
    values = values if score == "value" else psevs.standard.z(values, span)
    entry_points = [graph.ids[node] for node in sorted(reached)]
    return Signature(run.id, run.notice, entry_points, dict(fates), score, graph.ids[span], values.tolist())


def signatures(
    run: Run,
    output: str | os.PathLike[str],
    *,
    type: str | Sequence[str] = "Gene",
    cohort: Definition | None = None,
    index: date | Definition | None = None,
    gap: int = 0,
    progress: Progress | None = None,
) -> SignaturesReport:
    """Write a Parquet file with a row per patient and a column per node.

    `index` is a date, or a cohort, for each person's first date in it. Only earlier days, less `gap`, then count.
    """
    from psev.app.cohorts.features import Features  # numba is slow to import.

    path, features, selector = Path(output).expanduser(), Features(run, type, gap), Selector(run)
    members = np.ones(run.records.people, bool) if cohort is None else selector.select(parsed(COHORT, cohort)).members
    days = None if index is None else selector.index_days(parsed(INDEX, index, "index"))[1]
    if days is not None:
        if lacking := int(np.count_nonzero(members & np.isnan(days))):
            selector.note(f"Patients with no index date, who are left out: {shown_count(lacking, run.min_patients)}.")
        members = members & ~np.isnan(days)
        if any(np.isnan(part.day).any() for part in run.records.parts):
            selector.note("Events with no date are left out, since they may be later.")
    if not members.any():
        raise QueryError(" ".join(["Nobody meets the criteria.", *selector.notes]), "Widen them.")
    people = np.flatnonzero(members)
    days = None if days is None else days[people]
    columns = {"person": pa.array([run.records.ids[person] for person in people.tolist()], pa.string())}
    if days is not None:
        columns["index_date"] = pa.array(days.astype("datetime64[D]"))
    with (progress or Progress()).stage("Writing signatures", len(people)) as advance:
        empty = write_signatures(path, run.id, columns, features.ids, features.batches(people, days), advance)
    if empty:
        selector.note(f"Patients with no entry point, who have zeros: {shown_count(empty, run.min_patients)}.")
    wrote = f"{shown_count(len(people), run.min_patients)} signatures over {len(features.ids):,} nodes"
    return SignaturesReport(path, [*selector.notes, f"Wrote {wrote} to {path}. Guard it as you do the records."])
