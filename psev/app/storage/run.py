"""A run's folder: written once by a build, then only read."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from psev.app.models import coverage, psevs
from psev.app.storage import files
from psev.app.storage.run_graph import RunGraph
from psev.app.storage.versions import Versions
from psev.core.codebook import CodeBook
from psev.core.errors import NotBuiltError
from psev.core.graph import EdgeKey, Evidence, Graph
from psev.engine.walk.adjacency import Adjacency, Bundles, Strand

_PIN = Path("private", "snapshot.json")


class Run:
    """Each part is opened when a query first needs it. None needs `private/`."""

    def __init__(self, runs: Versions, id: str) -> None:
        version = runs.open(id)
        self.id = id
        self.folder = version.folder
        self.manifest = version.manifest
        self.min_patients: int = version.manifest["settings"]["min_patients"]
        self.notice: str | None = version.manifest["settings"]["notice"]
        self._reading = runs.reading

    @cached_property
    def graph(self) -> RunGraph:
        with self._reading(self.folder / "graph") as folder:
            ids, names, types = files.read_node_columns(folder / "nodes.parquet")
            starts, neighbours, of_slot, id_order = (
                files.map_array(folder / f"{name}.npy") for name in ("starts", "neighbours", "bundles", "id_order")
            )
            edges = files.read_json(folder / "edges.json")
        bundles = Bundles(of_slot, [tuple(Strand(*strand) for strand in bundle) for bundle in edges["bundles"]])
        relations = files.relations_from(edges["relations"])
        return RunGraph(ids, names, types, id_order, Adjacency(starts, neighbours), bundles, relations)

    @cached_property
    def evidence(self) -> dict[EdgeKey, Evidence]:
        with self._reading(self.folder / "graph" / "evidence.json") as path:
            return files.read_evidence(path)

    @cached_property
    def codebook(self) -> CodeBook:
        with self._reading(self.folder / "codebook") as folder:
            return files.read_codebook(folder)

    @cached_property
    def coverage(self) -> coverage.StoredCoverage:
        with self._reading(self.folder / coverage.FILE) as path:
            return coverage.StoredCoverage.open(path)

    @cached_property
    def psevs(self) -> psevs.Psevs:
        if psevs.FOLDER not in self.manifest:
            raise NotBuiltError("This run has no PSEVs.", 'Add "psev" to `models` in psev.toml, and build again.')
        with self._reading(self.folder / psevs.FOLDER) as folder:
            return psevs.Psevs.open(folder)


def write_run_graph(run: Path, graph: Graph, adjacency: Adjacency, bundles: Bundles, codebook: CodeBook) -> None:
    folder = run / "graph"
    folder.mkdir()
    files.write_nodes(folder / "nodes.parquet", graph.nodes)
    files.write_json(folder / "edges.json", {"relations": graph.relations, "bundles": bundles.strands})
    files.write_evidence(folder / "evidence.json", graph.evidence)
    np.save(folder / "starts.npy", adjacency.starts)
    np.save(folder / "neighbours.npy", adjacency.neighbours)
    np.save(folder / "bundles.npy", bundles.of_slot)
    np.save(folder / "id_order.npy", np.argsort(np.argsort([node.id for node in graph.nodes])))
    files.write_codebook(run / "codebook", codebook)


def write_snapshot_pin(run: Path, snapshot: str) -> None:
    (run / _PIN).parent.mkdir(exist_ok=True)
    files.write_json(run / _PIN, {"snapshot": snapshot})


def pinned_snapshots(runs: Versions) -> Iterator[str]:
    for id in runs.ids():
        if (pin := runs.folder / id / _PIN).exists():
            with runs.reading(pin):
                yield files.read_json(pin)["snapshot"]
