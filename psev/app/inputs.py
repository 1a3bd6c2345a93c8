"""Reads and checks all that `psev.toml` names, and stores none of it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from psev.app.storage.codebooks import SnapshotCodes
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import Knowledge
from psev.loaders.ehr import Extract, read_events
from psev.loaders.graph import read_graph
from psev.loaders.gwas import Gwas, read_gwas
from psev.loaders.mapping import advice, read_codebooks
from psev.loaders.tables import LeftOut, Reader, connect


@dataclass(frozen=True, eq=False)
class Inputs:
    reader: Reader
    """Its database has the view `events`."""
    extracts: list[Extract]
    graph: Graph
    codes: SnapshotCodes
    tables: dict[str, pa.Table]
    """For models to learn from."""
    notes: list[str]

    def knowledge(self) -> Knowledge:
        return Knowledge(self.graph, self.codes.common())

    def advice(self) -> list[str]:
        return advice(self.extracts, self.codes.whole)

    def is_of_people(self, left_out: LeftOut) -> bool:
        return any(left_out.path.is_relative_to(extract.path) for extract in self.extracts)


@contextmanager
def read_inputs(settings: Settings, scratch: Path, progress: Progress) -> Iterator[Inputs]:
    with connect(scratch, str(scratch / "load.duckdb")) as db:
        reader = Reader(db, scratch)
        with progress.stage("Reading the records"):
            extracts = read_events(reader, settings.ehr, settings.sources_folder, settings.mapping.omop)
        with progress.stage("Reading the graph"):
            graph = read_graph(reader, settings.graph, settings.sources_folder)
            gwas = read_gwas(reader, settings, graph) or Gwas(graph, {}, [])
        with progress.stage("Mapping codes"):
            books = read_codebooks(reader, settings, graph.nodes, extracts)
            having = db.execute("SELECT code, count(DISTINCT person) FROM events GROUP BY code").fetchall()
        events: Counter[tuple[str, str]] = Counter()
        for extract in extracts:
            events.update({(code, outcome): rows for code, outcome, rows in extract.tallies})
        codes = SnapshotCodes(books, dict(having), events, settings.min_patients)
        yield Inputs(reader, extracts, gwas.graph, codes, gwas.tables, gwas.notes)
