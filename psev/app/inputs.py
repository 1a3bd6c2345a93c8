"""Reads and checks all that `psev.toml` names, and stores none of it."""

import errno
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from psev.app.operations.cluster import Machines, machines_of
from psev.app.operations.freshness import describe_files, file_states, public_folders
from psev.app.operations.memo import Memo
from psev.app.storage.codebooks import SnapshotCodes
from psev.app.storage.files import link
from psev.core.errors import InputError
from psev.core.graph import Graph, Node
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.core.store import Knowledge
from psev.loaders.ehr import RANGES_FILE, Extract, Order, Reading, check_entries, read_events
from psev.loaders.ehr.parts import FOLDER, files_of
from psev.loaders.graph import graph_needs, read_graph
from psev.loaders.gwas import Gwas, gwas_needs, read_gwas
from psev.loaders.mapping import advice, mapping_needs, read_codebooks
from psev.loaders.mapping.builtin import Builtin
from psev.loaders.mapping.labs.names import with_test_names
from psev.loaders.mapping.licensed import read_descendants
from psev.loaders.mapping.sssom import read_local_tests
from psev.loaders.sources import require
from psev.loaders.tables import LeftOut, Reader, connect, literal_glob


@dataclass(frozen=True, eq=False)
class Inputs:
    settings: Settings
    reader: Reader
    """Its database has the view `events`."""
    extracts: list[Extract]
    graph: Graph
    codes: SnapshotCodes
    tables: dict[str, pa.Table]
    """For models and cohorts."""
    notes: list[str]
    left_out: list[LeftOut]
    """Of the user's own files."""
    files: dict[str, dict[str, Any]]
    """The hash and time of each file that was read."""

    def knowledge(self) -> Knowledge:
        return Knowledge(self.graph, self.codes.common())

    @cached_property
    def advice(self) -> list[str]:
        return advice(self.extracts, self.codes.whole)

    def is_of_people(self, left_out: LeftOut) -> bool:
        return any(left_out.path.is_relative_to(extract.path) for extract in self.extracts)


@contextmanager
def read_inputs(settings: Settings, scratch: Path, progress: Progress, memo: Memo | None = None) -> Iterator[Inputs]:
    check_settings(settings)
    memo = memo or Memo(scratch)
    describe = partial(describe_files, earlier=memo.earlier.manifest["inputs"] if memo.earlier else {})
    with _naming_a_full_disk(), connect(scratch, str(scratch / "load.duckdb")) as db, ThreadPoolExecutor(1) as aside:
        reader, public = Reader(db, scratch), file_states(public_folders(settings))
        with machines_of(settings.cluster, scratch) as machines, progress.stage("Reading the records"):
            read_all = partial(_read_changed, memo, machines, scratch)
            sources, local_tests = settings.sources_folder, read_local_tests(reader, settings.mapping.files)
            extracts = read_events(reader, settings.ehr, sources, settings.mapping.omop, read_all, local_tests)
        # The next two stages keep one core busy, and these free the interpreter while they work.
        patients = aside.submit(_patients_by_code, db.cursor(), scratch / FOLDER)
        record_files = aside.submit(describe, list(reader.paths))
        with progress.stage("Reading the graph"):
            graph_step = memo.name(settings.graph, settings.gwas, file_states(settings.graph, settings.gwas), public)
            gwas = memo.once(graph_step, reader, partial(_read_graph, reader, settings))
        with progress.stage("Mapping codes"):
            read_builtin = partial(_read_builtin, memo, graph_step, reader)
            books = read_codebooks(reader, settings, gwas.graph.nodes, extracts, read_builtin)
            events: Counter[tuple[str, str]] = Counter()
            for extract in extracts:
                events.update({(code, outcome): rows for code, outcome, rows in extract.tallies})
            books = with_test_names(books, patients.result())
            codes = SnapshotCodes(books, patients.result(), events, settings.min_patients)
            vocabularies = [extract.vocabulary for extract in extracts if extract.vocabulary]
            descendants = read_descendants(reader, settings.mapping, vocabularies, codes.patients)
            tables = gwas.tables | ({"descendants": descendants} if descendants else {})
            files = record_files.result()
            files |= describe(path for path in reader.paths if str(path) not in files)
        left_out = [each for each in reader.left_out if str(each.path) not in public]
        yield Inputs(settings, reader, extracts, gwas.graph, codes, tables, gwas.notes, left_out, files)


def check_settings(settings: Settings) -> None:
    """The records can take minutes to read, so what the settings alone show to be wrong comes first."""
    check_entries(settings.ehr)
    needs = [*graph_needs(settings.graph), *mapping_needs(settings.mapping), *gwas_needs(settings)]
    require(settings.sources_folder, needs)


@contextmanager
def _naming_a_full_disk() -> Iterator[None]:
    """DuckDB can also meet one as it opens its file or commits, and a reader as it unpacks an input."""
    try:
        yield
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise OSError(str(error).splitlines()[0]) from None
    except InputError as error:
        if isinstance(first := error.__context__, OSError) and first.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise first from None
        raise


def _read_changed(
    memo: Memo, machines: Machines, scratch: Path, read: Callable[[Order], Reading], orders: list[Order]
) -> Iterator[Reading]:
    """The events of an extract that has not changed are taken from the last snapshot."""
    steps = [
        memo.name(order, file_states(order.entry, order.vocabulary, order.sources and order.sources / RANGES_FILE))
        for order in orders
    ]
    recalled = [memo.recall(step) for step in steps]
    read_anew = machines.map(read, [order for order, reading in zip(orders, recalled, strict=True) if not reading])
    for order, step, reading in zip(orders, steps, recalled, strict=True):
        if reading and memo.earlier:
            reading = reading._replace(folder=Path(tempfile.mkdtemp(dir=scratch)))
            for file in files_of(memo.earlier.folder / FOLDER, order.number):
                link(file, reading.folder / file.parent.name / file.name)
        else:
            reading = next(read_anew)
            memo.keep(step, reading)
        yield reading


def _read_graph(reader: Reader, settings: Settings) -> Gwas:
    graph = read_graph(reader, settings.graph, settings.sources_folder)
    return read_gwas(reader, settings, graph) or Gwas(graph, {}, [])


def _read_builtin(memo: Memo, graph_step: str, reader: Reader, sources: Path, nodes: Sequence[Node]) -> Builtin:
    """What the open vocabularies say depends on the graph, and not on the records."""
    return memo.once(memo.name(graph_step, "builtin"), reader, partial(Builtin, sources, nodes))


def _patients_by_code(db: duckdb.DuckDBPyConnection, events: Path) -> Counter[str]:
    """A part at a time: no person is in two."""
    patients: Counter[str] = Counter()
    for part in events.iterdir():
        query = "SELECT code, count(DISTINCT person) FROM read_parquet($1) GROUP BY code"
        patients.update(dict(db.execute(query, [literal_glob(part) + "/*.parquet"]).fetchall()))
    return patients
