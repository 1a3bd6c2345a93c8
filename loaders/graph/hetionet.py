"""Hetionet's layout: a table of nodes, and tables of edges between their ids."""

from pathlib import Path

from psev.core.graph import Graph, Node
from psev.core.identifiers import edge_type, fold, hetionet_curie, node_curie, node_type
from psev.core.settings import GraphSettings
from psev.loaders.graph.edges import join_edges
from psev.loaders.sources import Need
from psev.loaders.tables import Reader, Table, read_table

NODES_FILE = "hetionet/hetionet-v1.0-nodes.tsv"
EDGES_FILE = "hetionet/hetionet-v1.0-edges.sif.gz"
DISEASE_GENE_SOURCES_FILE = "hetionet/disease-gene-sources.tsv.gz"
HETIONET_FILES = (NODES_FILE, EDGES_FILE, DISEASE_GENE_SOURCES_FILE)


def hetionet_needs(settings: GraphSettings) -> list[Need]:
    """Files that the settings leave out are Hetionet's own, in the sources folder."""
    files = [name for name, given in ((NODES_FILE, settings.nodes), (EDGES_FILE, settings.edges)) if not given]
    return [Need("hetionet", files, "The default graph is Hetionet, unless [graph] names your `nodes` and `edges`.")]


def read_hetionet(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    nodes_path, edge_paths = settings.nodes or sources / NODES_FILE, settings.edges or [sources / EDGES_FILE]
    nodes = _read_nodes(reader, nodes_path)
    return join_edges(nodes, nodes_path, (_read_edges(reader, path, sources) for path in edge_paths), edge_type)


def _read_nodes(reader: Reader, path: Path) -> dict[str, Node]:
    table = read_table(reader, path, "id name kind")
    rows = reader.db.execute(
        f"SELECT rowid, id, name, kind FROM {table.name} WHERE coalesce(id, name, kind) IS NOT NULL ORDER BY 1"
    ).fetchall()
    types: dict[str, str] = {}
    by_curie: dict[str, Node] = {}
    nodes: dict[str, Node] = {}
    for rowid, id, name, kind in rows:
        if id is None or kind is None:
            raise table.error("the node has no id or no kind.", "Fill in both, or delete the row.", rowid)
        if kind not in types:
            types[kind] = next((types[seen] for seen in types if fold(seen) == fold(kind)), node_type(kind))
        curie = hetionet_curie(id) if "::" in id else node_curie(types[kind], id)
        node = Node(curie, name or curie, types[kind])
        if by_curie.setdefault(curie, node) != node or nodes.setdefault(id, node) != node:
            raise table.error(f"two different nodes have the id '{id}'.", "Give each its own id.", rowid)
    return nodes


def _read_edges(reader: Reader, path: Path, sources: Path) -> Table:
    edges = read_table(reader, path, {"source": "source", "kind": "metaedge", "target": "target"})
    reader.db.execute(f"ALTER TABLE {edges.name} ADD COLUMN sources VARCHAR")
    if path.name == Path(EDGES_FILE).name and (sources / DISEASE_GENE_SOURCES_FILE).exists():
        columns = {"disease": "doid_id", "gene": "entrez_gene_id", "sources": "sources"}
        stated = read_table(reader, sources / DISEASE_GENE_SOURCES_FILE, columns)
        reader.db.execute(
            f"""UPDATE {edges.name} AS edge SET sources = stated.sources FROM {stated.name} AS stated
            WHERE kind = 'DaG' AND source = 'Disease::' || disease AND target = 'Gene::' || gene"""
        )
    return edges
