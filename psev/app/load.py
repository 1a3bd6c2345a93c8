"""From the inputs that `psev.toml` names to the graph store and a patient snapshot."""

from contextlib import suppress
from dataclasses import dataclass, replace

from psev.app.freshness import settings_read, stamp
from psev.app.storage.layout import Layout
from psev.app.storage.run import pinned_snapshots
from psev.core.errors import StoreError
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import GraphStore


@dataclass(frozen=True)
class LoadReport:
    nodes: int
    edges: int
    notes: list[str]
    """What was mapped and what was left out, with small counts hidden."""

    def __str__(self) -> str:
        return "\n".join([f"Loaded a graph of {self.nodes:,} nodes and {self.edges:,} edges.", *self.notes])


def load(layout: Layout, settings: Settings, store: GraphStore, progress: Progress, force: bool) -> LoadReport:
    """Reads and checks everything before it stores anything."""
    # Asking the store first also finds a server that is down before minutes of reading.
    state = {"stamp": stamp(settings), "store": store.revision()}
    with suppress(StoreError):
        current = layout.snapshots.current_id()
        last = layout.snapshots.open(current).manifest if current else {}
        if not force and last.get("state") == state:
            report = LoadReport(**last["report"])
            return replace(report, notes=[*report.notes, "Nothing has changed since then, so nothing was read again."])

    # The readers are slow to import, and an unchanged load does without them.
    from psev.app.inputs import read_inputs
    from psev.app.load_notes import load_notes
    from psev.app.storage.files import write_table
    from psev.app.storage.patients import keep_events

    with read_inputs(settings, layout.scratch, progress) as inputs, layout.snapshots.publishing() as draft:
        report = LoadReport(len(inputs.graph.nodes), len(inputs.graph.source), load_notes(inputs))
        with progress.stage("Storing the records"):
            keep_events(layout.scratch, draft)
            inputs.codes.save(draft.folder / "codes")
            for name, table in inputs.tables.items():
                write_table(draft.folder / f"{name}.parquet", table)
        changes = store.write(inputs.knowledge(), progress)
        draft.manifest.update(
            inputs=inputs.files,
            settings=settings_read(settings),
            state=state | {"store": store.revision()},
            report=vars(report),
            left_out=[
                (each.path.name, each.what, each.count, inputs.is_of_people(each)) for each in inputs.reader.left_out
            ],
            advice=inputs.advice(),
            seconds=dict(progress.seconds),
        )
    layout.snapshots.delete_all_but({draft.id, *pinned_snapshots(layout.runs)})
    return replace(report, notes=report.notes + changes)
