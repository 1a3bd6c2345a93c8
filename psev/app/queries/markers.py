"""Lab-marker studies."""

from typing import Any

from psev.app.models.markers.results import MarkerStudy, Studies
from psev.app.models.markers.stored import StoredStudies
from psev.app.queries.results import page
from psev.app.storage.run import Run
from psev.core.errors import NotFoundError, QueryError
from psev.core.identifiers import did_you_mean
from psev.core.limits import DEFAULT_LIMIT


def markers(
    run: Run, /, name: str | None = None, *, limit: int = DEFAULT_LIMIT, offset: int = 0, **design: Any
) -> Studies | MarkerStudy:
    """A page of the stored studies, one of them by name, or a new one, which is not stored.

    A new one takes `cases`, `controls` and any other key of a study in psev.toml.
    """
    if design and name is not None:
        raise QueryError("A stored study cannot be changed here.", "Give its name alone, or cases and controls.")
    if design:
        from psev.app.models.markers.study import new_study

        return new_study(run, design)
    if name is not None:
        return _stored(run, name)
    summaries = StoredStudies.of(run).summaries
    return Studies(run.id, run.notice, len(summaries), summaries[page(limit, offset)])


def _stored(run: Run, name: str) -> MarkerStudy:
    stored = StoredStudies.of(run)
    for summary in stored.summaries:
        if summary.name.casefold() == name.strip().casefold():
            if summary.problem:
                raise NotFoundError(f"The data did not allow the study '{summary.name}'.", summary.problem)
            return stored.study(summary.name, run)
    names = [summary.name for summary in stored.summaries]
    remedy = f"The studies are: {', '.join(names)}." if names else "Add [[markers.studies]] to psev.toml, and build."
    raise NotFoundError(f"There is no study '{name[:100]}'.", did_you_mean(name[:100], names) + remedy)
