"""Knowledge graph files to a `Graph`. A new format is one module here and a line in `READERS`."""

from collections.abc import Callable
from pathlib import Path

from psev.core.graph import Graph
from psev.core.settings import GraphSettings
from psev.loaders.graph.hetionet import read_hetionet
from psev.loaders.graph.kgx import read_kgx
from psev.loaders.graph.primekg import read_primekg
from psev.loaders.tables import Reader

READERS: dict[str, Callable[[Reader, GraphSettings, Path], Graph]] = {
    "hetionet": read_hetionet,
    "kgx": read_kgx,
    "primekg": read_primekg,
}


def read_graph(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    return READERS[settings.format](reader, settings, sources)
