"""Going back to an earlier run, and deleting old ones. The caller holds the workspace's lock."""

from dataclasses import dataclass
from pathlib import Path

from psev.app.models.registry import highlights
from psev.app.operations.steps import steps_of
from psev.app.queries.runs import find_run, run_before
from psev.app.storage.durable import write_privately
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run, delete_unpinned_snapshots
from psev.core.errors import InputError, StoreError
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import GraphStore


@dataclass(frozen=True)
class PruneReport:
    runs: list[str]
    """Those that were deleted."""
    snapshots: list[str]
    in_use: list[str]
    """The runs that would have gone, had no process held them open."""

    def __str__(self) -> str:
        deleted = f"Runs deleted: {len(self.runs)}. Patient snapshots deleted: {len(self.snapshots)}."
        return deleted + (f" Kept while in use: {', '.join(self.in_use)}." if self.in_use else "")


def publish(run: Run, store: GraphStore, progress: Progress) -> list[str]:
    try:
        return store.publish(run.id, highlights(run), progress)
    except StoreError as error:
        cause = f"Run {run.id} is current, but is not published. {error.cause}"
        raise StoreError(cause, f"{error.remedy} `psev recompute` then publishes it.") from None


def roll_back(layout: Layout, settings: Settings, store: GraphStore, progress: Progress, to: str | None) -> str:
    current = find_run(layout, None)
    id = find_run(layout, to) if to else run_before(layout, current)
    run = Run(layout, layout.runs.open_whole(id).id)
    if run.min_patients < settings.min_patients:
        raise InputError(
            f"Run {id} was built with min_patients = {run.min_patients}, and would show what is now hidden.",
            "Choose another run, or lower min_patients in psev.toml first.",
        )
    if left := steps_of(layout.runs, current).get("run"):
        write_privately(_rollbacks(layout), "\n".join({*_rolled_back(layout), left["digest"]}))
    layout.runs.make_current(id)
    publish(run, store, progress)
    return id


def was_rolled_back(layout: Layout, digest: str) -> bool:
    """If so, the next recompute must not bring the same run back."""
    return digest in _rolled_back(layout)


def forget_rollbacks(layout: Layout) -> None:
    _rollbacks(layout).unlink(missing_ok=True)


def _rollbacks(layout: Layout) -> Path:
    return layout.folder / "rolled-back"


def _rolled_back(layout: Layout) -> list[str]:
    return _rollbacks(layout).read_text(encoding="utf-8").split() if _rollbacks(layout).exists() else []


def prune(layout: Layout, keep: int) -> PruneReport:
    if keep < 1:
        raise InputError(f"Cannot keep {keep} runs.", "Give 1 or more.")
    newest = layout.runs.ids()[-keep:]
    deleted = layout.runs.delete_all_but(newest)
    in_use = [id for id in layout.runs.ids() if id not in (*newest, layout.runs.current_id())]
    return PruneReport(deleted, delete_unpinned_snapshots(layout), in_use)
