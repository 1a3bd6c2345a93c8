"""Reads and checks all that `psev.toml` names, and stores none of it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from psev.app.freshness import describe_file
from psev.app.storage.codebooks import SnapshotCodes
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import Knowledge
from psev.loaders.ehr import Extract, read_events
from psev.loaders.ehr.parts import FOLDER
from psev.loaders.graph import read_graph
from psev.loaders.gwas import Gwas, read_gwas
from psev.loaders.mapping import advice, read_codebooks
from psev.loaders.mapping.licensed import read_descendants
from psev.loaders.tables import LeftOut, Reader, connect, literal_glob


@dataclass(frozen=True, eq=False)
class Inputs:
    reader: Reader
    """Its database has the view `events`."""
    extracts: list[Extract]
    graph: Graph
    codes: SnapshotCodes
    tables: dict[str, pa.Table]
    """For models and cohorts."""
    notes: list[str]
    files: dict[str, dict[str, Any]]
    """The hash and time of each file that was read."""

    def knowledge(self) -> Knowledge:
        return Knowledge(self.graph, self.codes.common())

    def advice(self) -> list[str]:
        return advice(self.extracts, self.codes.whole)

    def is_of_people(self, left_out: LeftOut) -> bool:
        return any(left_out.path.is_relative_to(extract.path) for extract in self.extracts)


@contextmanager
def read_inputs(settings: Settings, scratch: Path, progress: Progress) -> Iterator[Inputs]:
    with connect(scratch, str(scratch / "load.duckdb")) as db, ThreadPoolExecutor(1) as aside:
        reader = Reader(db, scratch)
        with progress.stage("Reading the records"):
            extracts = read_events(reader, settings.ehr, settings.sources_folder, settings.mapping.omop)
        # The next two stages keep one core busy, and these free the interpreter while they work.
        patients = aside.submit(_patients_by_code, db.cursor(), scratch / FOLDER)
        record_files = aside.submit(_described, list(reader.paths))
        with progress.stage("Reading the graph"):
            graph = read_graph(reader, settings.graph, settings.sources_folder)
            gwas = read_gwas(reader, settings, graph) or Gwas(graph, {}, [])
        with progress.stage("Mapping codes"):
            books = read_codebooks(reader, settings, graph.nodes, extracts)
            events: Counter[tuple[str, str]] = Counter()
            for extract in extracts:
                events.update({(code, outcome): rows for code, outcome, rows in extract.tallies})
            codes = SnapshotCodes(books, patients.result(), events, settings.min_patients)
            vocabularies = [extract.vocabulary for extract in extracts if extract.vocabulary]
            descendants = read_descendants(reader, settings.mapping, vocabularies, codes.patients)
            tables = gwas.tables | ({"descendants": descendants} if descendants else {})
            files = record_files.result()
            files |= _described(path for path in reader.paths if str(path) not in files)
        yield Inputs(reader, extracts, gwas.graph, codes, tables, gwas.notes, files)


def _patients_by_code(db: duckdb.DuckDBPyConnection, events: Path) -> Counter[str]:
    """A part at a time: no person is in two."""
    patients: Counter[str] = Counter()
    for part in events.iterdir():
        query = "SELECT code, count(DISTINCT person) FROM read_parquet($1) GROUP BY code"
        patients.update(dict(db.execute(query, [literal_glob(part) + "/*.parquet"]).fetchall()))
    return patients


def _described(paths: Iterable[Path]) -> dict[str, dict[str, Any]]:
    return {str(path): describe_file(path) for path in dict.fromkeys(paths) if path.is_file()}
