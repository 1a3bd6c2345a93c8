"""From the inputs that `psev.toml` names to the graph store and a patient snapshot."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psev.app.storage.codebooks import SnapshotCodes
from psev.app.storage.layout import Layout
from psev.app.storage.patients import write_events
from psev.app.storage.run import pinned_snapshots
from psev.app.storage.versions import Version
from psev.core.codebook import NORMAL, UNJUDGED, CodeBook
from psev.core.privacy import shown_count, shown_share
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import GraphStore, Knowledge
from psev.loaders.ehr import Extract, read_events
from psev.loaders.graph import read_graph
from psev.loaders.mapping import mapped_events, read_codebooks
from psev.loaders.tables import LeftOut, Reader, connect

_SETTINGS_READ = {"sources", "graph", "ehr", "mapping", "gwas", "neo4j"}


@dataclass(frozen=True)
class LoadReport:
    nodes: int
    edges: int
    notes: list[str]
    """What was mapped and what was left out, with small counts hidden."""

    def __str__(self) -> str:
        return "\n".join([f"Loaded a graph of {self.nodes:,} nodes and {self.edges:,} edges.", *self.notes])


def load(layout: Layout, settings: Settings, store: GraphStore, progress: Progress) -> LoadReport:
    """Reads and checks everything before it stores anything."""
    with connect(layout.scratch, str(layout.scratch / "load.duckdb")) as db:
        reader = Reader(db, layout.scratch)
        with progress.stage("Reading the records"):
            extracts = read_events(reader, settings.ehr)
        with progress.stage("Reading the graph"):
            graph = read_graph(reader, settings.graph, settings.sources_folder)
        with progress.stage("Mapping codes"):
            books = read_codebooks(reader, settings, graph.nodes, extracts)
            having = db.execute("SELECT code, count(DISTINCT person) FROM events GROUP BY code").fetchall()
            codes = SnapshotCodes(books, dict(having), settings.min_patients)

        with layout.snapshots.publishing() as draft:
            with progress.stage("Storing the records"):
                write_events(db, draft, sum(extract.events for extract in extracts))
                codes.save(draft.folder / "codes")
                draft.manifest["inputs"] = {str(path): _fingerprint(path) for path in reader.paths}
                draft.manifest["settings"] = settings.model_dump(mode="json", include=_SETTINGS_READ)
            changes = store.write(Knowledge(graph, codes.common()), progress)
            draft.manifest["seconds"] = dict(progress.seconds)
        (patients,) = reader.one("SELECT count(DISTINCT person) FROM events")
    layout.snapshots.delete_all_but({draft.id, *pinned_snapshots(layout.runs)})

    least, records = settings.min_patients, {extract.path for extract in extracts}
    notes = [f"Loaded the records of {shown_count(patients, least)} patients."]
    notes += [note for extract in extracts for note in _mapping_notes(extract, codes.whole, least)]
    notes += [_left_out_note(each, least if each.path in records else 1) for each in reader.left_out]
    return LoadReport(len(graph.nodes), len(graph.source), notes + changes)


def is_stale(snapshot: Version, settings: Settings) -> bool:
    """Whether the settings, or an input that is still there, changed after this load."""
    return snapshot.manifest["settings"] != settings.model_dump(mode="json", include=_SETTINGS_READ) or any(
        Path(path).exists() and Path(path).stat().st_mtime_ns != read["modified"]
        for path, read in snapshot.manifest["inputs"].items()
    )


def _fingerprint(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "modified": path.stat().st_mtime_ns}


def _mapping_notes(extract: Extract, codebook: CodeBook, least: int) -> Iterator[str]:
    def having(outcome: str) -> int:
        return sum(tally.events for tally in extract.tallies if tally.outcome == outcome)

    mapped, countable = mapped_events(extract, codebook), extract.events - having(NORMAL) - having(UNJUDGED)
    yield (
        f"{extract.path.name}: of {shown_count(countable, least)} diagnoses, drugs and abnormal results, "
        f"{shown_share(mapped, countable, least)} reach a node."
        + (" An SSSOM file under [mapping] can link the rest." if 2 * mapped < countable else "")
    )
    if unjudged := having(UNJUDGED):
        yield (
            f"{extract.path.name}: {shown_count(unjudged, least)} measurements have no flag, and no number "
            "with a range, so they reach no node."
        )


def _left_out_note(left_out: LeftOut, least: int) -> str:
    where = f" The first is in row {left_out.first_row}." if left_out.first_row else ""
    return f"{left_out.path.name}: left out {shown_count(left_out.count, least)} {left_out.what}.{where}"
