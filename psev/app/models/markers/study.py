"""One study, from its design to its result."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from psev.app.cohorts.naming import Namer
from psev.app.models.markers.latest import PartOfStudy, latest_results
from psev.app.models.markers.people import choose_people
from psev.app.models.markers.references import References
from psev.app.models.markers.reporting import Reporter
from psev.app.models.markers.results import Group, MarkerStudy
from psev.app.models.markers.stored import StoredStudies
from psev.app.models.markers.table import Tabulator
from psev.app.storage.run import Run
from psev.core.cohorts import parsed
from psev.core.settings.markers import DESIGN, Design
from psev.engine.markers.networks import RESAMPLES, analyse
from psev.engine.threads import usable_cores

OverParts = Callable[[Callable[[PartOfStudy], pa.Table], Sequence[PartOfStudy]], Iterable[pa.Table]]


def new_study(run: Run, given: dict[str, Any]) -> MarkerStudy:
    design = parsed(DESIGN, given, "study")
    StoredStudies.of(run)  # Says so if the run was built without the model, and so without ranges and genes.
    with tempfile.TemporaryDirectory() as scratch:
        return study(run, design, None, map, Path(scratch), usable_cores())


def study(
    run: Run, design: Design, name: str | None, over_parts: OverParts, scratch: Path, threads: int
) -> MarkerStudy:
    """Raises a `QueryError` if the data do not allow it."""
    people, references = choose_people(run, design), References.of(run)
    excluded = {run.records.kinds[kind].code for text in design.exclude for kind in Namer(run).measurement(text).kinds}
    results = pa.concat_tables(over_parts(partial(latest_results, scratch=scratch), people.parts(run)))
    table = Tabulator(run, people, results).table(excluded, references.ranges)
    analysis = analyse(table.labs, design.shuffles, design.seed, threads)
    reporter = Reporter(run, table.measurements, analysis, references)
    cases = int(table.labs.is_case.sum())
    return MarkerStudy(
        run=run.id,
        notice=run.notice,
        name=name,
        cases=Group(people.definitions[0], cases),
        controls=Group(people.definitions[1], len(table.labs.is_case) - cases),
        resamples=RESAMPLES,
        shuffles=design.shuffles,
        seed=design.seed,
        items=reporter.markers(),
        networks=reporter.networks(design.seed),
        gene_sources=reporter.gene_sources(),
        left_out=table.left_out,
        notes=[*people.notes, *table.notes, *reporter.notes()],
    )
