"""The graph store that needs no server: Parquet files in the workspace."""

from collections.abc import Iterable
from pathlib import Path

from psev.app.storage import files
from psev.app.storage.versions import Versions
from psev.core.errors import NotBuiltError
from psev.core.graph import Graph, Node
from psev.core.progress import Progress
from psev.core.store import CommonCode, Highlights, Knowledge

FORMAT = 1


class FileStore:
    def __init__(self, folder: Path) -> None:
        self._versions = Versions(folder, FORMAT, "Run `psev load --force`.")

    def revision(self) -> str | None:
        """A damaged store has none, so that the next load replaces it."""
        current = self._versions.current_if_whole()
        return current.id if current else None

    def write(self, knowledge: Knowledge, progress: Progress) -> list[str]:
        graph = knowledge.graph
        with progress.stage("Storing the graph"), self._versions.publishing() as draft:
            files.write_nodes(draft.folder / "nodes.parquet", graph.nodes)
            files.write_json(draft.folder / "relations.json", graph.relations)
            edges = {"source": graph.source, "target": graph.target, "relation": graph.relation}
            files.write_table(draft.folder / "edges.parquet", edges)
            files.write_evidence(draft.folder / "evidence.json", graph.evidence)
            files.write_json(draft.folder / "codes.json", knowledge.codes)
        self._versions.delete_all_but([draft.id])
        return []

    def read(self, progress: Progress) -> Knowledge:
        id = self._versions.current_id()
        if id is None:
            raise NotBuiltError("The workspace's store is empty.", "Run `psev load`.")
        with progress.stage("Reading the store"), self._versions.reading(self._versions.open(id).folder) as folder:
            nodes = list(map(Node, *files.read_node_columns(folder / "nodes.parquet")))
            relations = files.relations_from(files.read_json(folder / "relations.json"))
            source, target, relation = files.read_number_columns(folder / "edges.parquet")
            graph = Graph(nodes, relations, source, target, relation, files.read_evidence(folder / "evidence.json"))
            stored = files.read_json(folder / "codes.json")
            codes = {code: CommonCode.from_json(common) for code, common in stored.items()}
        return Knowledge(graph, codes)

    def publish(self, run: str, highlights: Iterable[Highlights], progress: Progress) -> list[str]:
        """Nobody browses these files, and the run itself holds its results."""
        return []
