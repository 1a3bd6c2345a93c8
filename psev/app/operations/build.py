"""From the graph store and the current patient snapshot to a new current run."""

from dataclasses import dataclass

from psev.app.models.inputs import BuildInputs
from psev.app.operations.checks import Totals, check_numbers, check_totals
from psev.app.operations.cluster import machines_of
from psev.app.operations.freshness import input_hashes, is_stale, package_versions
from psev.app.operations.history import forget_rollbacks, publish, was_rolled_back
from psev.app.operations.steps import Steps, plan_of, steps_of
from psev.app.storage.codebooks import SnapshotCodes
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run, write_snapshot_pin
from psev.core.errors import NotBuiltError, StoreError
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import GraphStore
from psev.engine.threads import usable_cores


@dataclass(frozen=True)
class BuildReport:
    run: str
    notes: list[str]
    is_new: bool = True

    def __str__(self) -> str:
        return "\n".join([*self.notes, f"Run {self.run} {'is now' if self.is_new else 'stays'} current."])


def build(
    layout: Layout,
    settings: Settings,
    store: GraphStore,
    progress: Progress,
    *,
    threads: int | None,
    allow_drop: bool,
    reuse: bool,
) -> BuildReport:
    """With `reuse`, what has not changed is taken from the current run. The results are the same."""
    snapshot = layout.snapshots.open_whole(layout.snapshots.current_id() or "")
    if store.revision() != snapshot.manifest["state"]["store"]:
        raise NotBuiltError("The last load went to another graph store, or was cut short.", "Run `psev load`.")
    knowledge = store.read(progress)
    plan, current = plan_of(settings, snapshot, knowledge), steps_of(layout.runs, layout.runs.current_id())
    notes: list[str] = []
    earlier = _whole_current_run(layout, notes) if reuse else None
    if earlier and (why := _reason_to_stay(layout, plan["run"], current.get("run", {}).get("digest"))):
        # The last recompute may have been cut short just before this.
        publish(earlier, store, progress)
        return BuildReport(earlier.id, [why], is_new=False)

    # The models are slow to import, and a recompute that finds nothing changed does without them.
    from psev.app.operations.drafting import write_models, write_shared_parts

    with machines_of(settings.cluster, layout.scratch) as machines, layout.runs.publishing() as draft:
        steps = Steps(plan, draft, layout.runs, earlier.id if earlier else None)
        draft.manifest.update(settings=settings.model_dump(mode="json") | snapshot.manifest["settings"])
        write_snapshot_pin(draft.folder, snapshot.id)
        with layout.snapshots.reading(snapshot.folder / "codes") as folder:
            codes = SnapshotCodes.open(folder).edited_in(knowledge.codes)
        run, threads = Run(layout, draft.id, draft), threads or usable_cores()
        inputs = BuildInputs(
            knowledge.graph, codes, snapshot, run, settings, layout.scratch, progress, threads, machines, earlier
        )
        totals = write_shared_parts(inputs, draft, steps)
        if "coverage" in current and not allow_drop:
            before = Totals(*current["coverage"]["outcome"])
            check_totals(totals, before, settings.recompute.max_drop, settings.min_patients)
        notes += write_models(inputs, draft, steps)
        with progress.stage("Checking the run"):
            check_numbers(run)
        steps.save()
        draft.manifest.update(
            inputs=input_hashes(snapshot),
            packages=package_versions(),
            seconds=snapshot.manifest["seconds"] | progress.seconds,
        )
    forget_rollbacks(layout)
    notes += publish(Run(layout, draft.id), store, progress)
    if is_stale(snapshot, settings):
        notes.append("The inputs have changed since they were loaded. To use them, run `psev recompute`.")
    return BuildReport(draft.id, notes)


def _whole_current_run(layout: Layout, notes: list[str]) -> Run | None:
    try:
        id = layout.runs.current_id()
        return Run(layout, layout.runs.open_whole(id).id) if id else None
    except StoreError as error:
        notes.append(f"{error.cause} Nothing was taken from that run.")
        return None


def _reason_to_stay(layout: Layout, wanted: str, current: str | None) -> str | None:
    if wanted == current:
        return "No input or setting has changed."
    if was_rolled_back(layout, wanted):
        return "These inputs and settings gave a run that was rolled back. To build it again, add --force."
    return None
