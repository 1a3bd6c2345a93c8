"""The runs that a workspace holds."""

from dataclasses import dataclass

from psev.app.queries.results import Documented, Page, page
from psev.app.storage.run import Run
from psev.app.storage.versions import Versions


@dataclass
class RunSummary(Documented):
    id: str
    created: str
    current: bool
    min_patients: int


@dataclass
class Runs(Page):
    items: list[RunSummary]


def list_runs(current: Run, runs: Versions, limit: int, offset: int) -> Runs:
    ids = runs.ids()[::-1]
    opened = (Run(current.layout, id) for id in ids[page(limit, offset)])
    items = [RunSummary(run.id, run.manifest["created"], run.id == current.id, run.min_patients) for run in opened]
    return Runs(current.id, current.notice, len(ids), items)
