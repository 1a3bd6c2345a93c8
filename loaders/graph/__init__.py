"""Knowledge graph files to a `Graph`. A new format is one module here and a line in `FORMATS`."""

from collections.abc import Callable
from pathlib import Path

from psev.core.graph import Graph
from psev.core.settings import GraphSettings
from psev.loaders.formats import format_named
from psev.loaders.graph.hetionet import files_of, read_hetionet
from psev.loaders.graph.kgx import read_kgx
from psev.loaders.graph.primekg import read_primekg
from psev.loaders.tables import Reader

FORMATS: dict[str, Callable[[Reader, GraphSettings, Path], Graph]] = {
    "hetionet": read_hetionet,
    "kgx": read_kgx,
    "primekg": read_primekg,
}


def check_graph(settings: GraphSettings, sources: Path) -> None:
    """What can be refused before anything is read."""
    if format_named(settings.format, FORMATS, "[graph]") is read_hetionet:
        files_of(settings, sources)


def read_graph(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    return FORMATS[settings.format](reader, settings, sources)
