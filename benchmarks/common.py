"""What the benchmarks share."""

import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from psev import Workspace
from psev.app.demo import write_demo
from psev.core.graph import Graph
from psev.core.settings import SETTINGS_FILE, Environment, GraphSettings
from psev.loaders.graph import read_graph
from psev.loaders.graph.hetionet import EDGES_FILE
from psev.loaders.tables import Reader, connect

EXTRA_EDGES_FILE = "hetionet/approximate-extra-edges.sif.gz"
Outcome = TypeVar("Outcome")


def timed(work: Callable[[], Outcome]) -> tuple[float, Outcome]:
    started = time.perf_counter()
    outcome = work()
    return time.perf_counter() - started, outcome


def peak_gib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def hetionet_with_extra_edges() -> Graph:
    sources = Environment().sources
    settings = GraphSettings.model_construct(edges=[sources / EDGES_FILE, sources / EXTRA_EDGES_FILE])
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        return read_graph(Reader(db, Path(scratch)), settings, sources)


@contextmanager
def nhds_workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        write_demo("nhds", Path(folder))
        workspace = Workspace(folder)
        workspace.build()
        yield workspace


def without_gwas(workspace: Workspace, folder: Path) -> Workspace:
    settings = (workspace.path / SETTINGS_FILE).read_text(encoding="utf-8")
    (folder / SETTINGS_FILE).write_text(settings.replace("[gwas]\n", "[gwas]\nenabled = false\n"), encoding="utf-8")
    plain = Workspace(folder)
    plain.build()
    return plain
