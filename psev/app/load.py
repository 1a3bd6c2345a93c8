"""From the inputs that `psev.toml` names to the graph store and a patient snapshot."""

from dataclasses import dataclass, replace

from psev.app.operations.freshness import code_hash, input_states, settings_read, stamp
from psev.app.storage.layout import Layout
from psev.app.storage.run import delete_unpinned_snapshots
from psev.core.errors import InputError
from psev.core.progress import Progress
from psev.core.settings import Environment, Settings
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
    states = input_states(settings)
    state = {"stamp": stamp(settings, states), "store": store.revision()}
    last = None if force else layout.snapshots.current_if_whole()
    if last and last.manifest.get("state") == state:
        report = LoadReport(**last.manifest["report"])
        return replace(report, notes=[*report.notes, "Nothing has changed since then, so nothing was read again."])

    neo4j_uri = Environment().neo4j_uri
    if last and (earlier := last.manifest.get("neo4j_uri")) and not (neo4j_uri or settings.neo4j):
        raise InputError(
            f"The last load went to Neo4j at {earlier}, through PSEV_NEO4J_URI, which is not set now.",
            "Set it, or name it as `uri` under [neo4j]. To keep the graph in files instead, run `psev load --force`.",
        )

    # The readers are slow to import, and an unchanged load does without them.
    from psev.app.inputs import read_inputs
    from psev.app.load_notes import load_notes
    from psev.app.operations import memo
    from psev.app.storage.files import write_table
    from psev.app.storage.patients import keep_events

    steps = memo.Memo(layout.scratch, last, layout.token("load-key"))
    with read_inputs(settings, layout.scratch, progress, steps) as inputs, layout.snapshots.publishing() as draft:
        now = input_states(settings)
        if any(states.get(path) != now.get(path) for path in inputs.files):
            remedy = "Write each new file under another name, and rename it when it is whole."
            raise InputError("An input changed while it was being read.", remedy)
        with progress.stage("Storing the records"):
            report = LoadReport(len(inputs.graph.nodes), len(inputs.graph.source), load_notes(inputs))
            keep_events(layout.scratch, draft)
            (layout.scratch / memo.FOLDER).rename(draft.folder / memo.FOLDER)
            inputs.codes.save(draft.folder / "codes")
            for name, table in inputs.tables.items():
                write_table(draft.folder / f"{name}.parquet", table)
        changes = store.write(inputs.knowledge(), progress)
        draft.manifest.update(
            inputs=inputs.files,
            settings=settings_read(settings),
            code=code_hash(),
            neo4j_uri=neo4j_uri,
            state=state | {"store": store.revision()},
            report=vars(report),
            left_out=[(each.path.name, each.what, each.count, inputs.is_of_people(each)) for each in inputs.left_out],
            advice=inputs.advice,
            seconds=dict(progress.seconds),
        )
    delete_unpinned_snapshots(layout)
    return replace(report, notes=report.notes + changes)
