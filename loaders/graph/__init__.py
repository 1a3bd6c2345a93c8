"""Knowledge graph files to a `Graph`. A new format is one module here and a line in `FORMATS`."""

from collections.abc import Callable
from pathlib import Path

from psev.core.graph import Graph
from psev.core.settings import GraphSettings
from psev.loaders.formats import format_named
from psev.loaders.graph.hetionet import hetionet_needs, read_hetionet
from psev.loaders.graph.kgx import read_kgx
from psev.loaders.graph.primekg import read_primekg
from psev.loaders.sources import Need, require
from psev.loaders.tables import Reader

FORMATS: dict[str, Callable[[Reader, GraphSettings, Path], Graph]] = {
    "hetionet": read_hetionet,
    "kgx": read_kgx,
    "primekg": read_primekg,
}


def graph_needs(settings: GraphSettings) -> list[Need]:
    """Refuses an unknown format."""
    return hetionet_needs(settings) if format_named(settings.format, FORMATS, "[graph]") is read_hetionet else []


def read_graph(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    require(sources, graph_needs(settings))
    return FORMATS[settings.format](reader, settings, sources)
