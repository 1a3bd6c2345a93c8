"""Hetionet's layout: a table of nodes, and tables of edges between their ids."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from psev.core.arrays import Ints
from psev.core.errors import InputError
from psev.core.graph import Graph, Node, Relation
from psev.core.identifiers import edge_type, fold, hetionet_curie, node_curie, node_type
from psev.core.settings import GraphSettings
from psev.loaders.tables import LeftOut, Reader, Table, named

NODES_FILE = "hetionet/hetionet-v1.0-nodes.tsv"
EDGES_FILE = "hetionet/hetionet-v1.0-edges.sif.gz"
DISEASE_GENE_SOURCES_FILE = "hetionet/disease-gene-sources.tsv.gz"


def read_hetionet(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    """Files that the settings leave out are Hetionet's own, in the sources folder."""
    nodes_path = settings.nodes or _public_file(sources, NODES_FILE)
    edge_paths = settings.edges or [_public_file(sources, EDGES_FILE)]
    nodes = _read_nodes(reader, nodes_path)

    relations: list[Relation] = []
    parts = []
    for path in edge_paths:
        table = _open(reader, path, ("source", "metaedge", "target"))
        reader.db.execute(f"ALTER TABLE {table.name} ADD COLUMN sources VARCHAR")
        if path.name == Path(EDGES_FILE).name and (sources / DISEASE_GENE_SOURCES_FILE).exists():
            _add_disease_gene_sources(table, sources / DISEASE_GENE_SOURCES_FILE)
        parts.append(_read_edges(table, nodes_path, relations))

    source, target, relation = (np.concatenate(column) for column in zip(*parts, strict=True))
    graph = Graph.of(nodes, relations, source, target, relation)
    if dropped := len(source) - len(graph.source):
        reader.left_out.append(LeftOut(edge_paths[-1], "edges that repeat another or are loops", dropped))
    return graph


def _public_file(sources: Path, name: str) -> Path:
    if not (sources / name).is_file():
        raise InputError(
            f"The default graph is Hetionet, but {sources / name} does not exist.",
            "Set PSEV_SOURCES (or `sources` in psev.toml) to the folder of public files, "
            "or name your own `nodes` and `edges` under [graph].",
        )
    return sources / name


def _open(reader: Reader, path: Path, columns: tuple[str, ...]) -> Table:
    table = reader.open(path, named(*columns))
    remedy = f"This file needs a header with the columns {', '.join(columns)}."
    table.read({column: table.require(column, remedy) for column in columns})
    return table


def _read_nodes(reader: Reader, path: Path) -> list[Node]:
    """Also makes the DuckDB view `node_ids`, from each id as written to its node's position."""
    table = _open(reader, path, ("id", "name", "kind"))
    rows = reader.db.execute(
        f"SELECT rowid, id, name, kind FROM {table.name} WHERE coalesce(id, name, kind) IS NOT NULL ORDER BY 1"
    ).fetchall()
    types: dict[str, str] = {}
    nodes: dict[str, tuple[int, Node]] = {}
    positions: dict[str, int] = {}
    for rowid, id, name, kind in rows:
        if id is None or kind is None:
            raise table.error("the node has no id or no kind.", "Fill in both, or delete the row.", rowid)
        if kind not in types:
            types[kind] = next((types[seen] for seen in types if fold(seen) == fold(kind)), node_type(kind))
        curie = hetionet_curie(id) if "::" in id else node_curie(types[kind], id)
        node = Node(curie, name or curie, types[kind])
        position, first = nodes.setdefault(curie, (len(nodes), node))
        if first != node or positions.setdefault(id, position) != position:
            raise table.error(f"two different nodes have the id '{id}'.", "Give each its own id.", rowid)
    reader.db.register("node_ids", pa.table({"id": list(positions), "position": list(positions.values())}))
    return [node for _, node in nodes.values()]


def _add_disease_gene_sources(edges: Table, path: Path) -> None:
    sources = _open(edges.reader, path, ("doid_id", "entrez_gene_id", "sources"))
    edges.reader.db.execute(
        f"""UPDATE {edges.name} AS edge SET sources = stated.sources FROM {sources.name} AS stated
        WHERE metaedge = 'DaG' AND source = 'Disease::' || doid_id AND target = 'Gene::' || entrez_gene_id"""
    )


def _read_edges(table: Table, nodes_path: Path, relations: list[Relation]) -> tuple[Ints, Ints, Ints]:
    """Each edge's source, target and relation. Appends the file's relations to `relations`."""
    db = table.reader.db
    table.refuse(
        "coalesce(source, metaedge, target) IS NOT NULL AND (source IS NULL OR metaedge IS NULL OR target IS NULL)",
        "the edge lacks its source, metaedge or target.",
        "Fill in all three, or delete the row.",
    )
    db.execute(
        f"""CREATE OR REPLACE TABLE relations AS SELECT *, row_number() OVER () - 1 + {len(relations)} AS relation
        FROM (SELECT DISTINCT metaedge, sources FROM {table.name} WHERE metaedge IS NOT NULL)"""
    )
    for metaedge, sources, _ in db.execute("FROM relations ORDER BY relation").fetchall():
        relations.append(Relation(edge_type(metaedge), tuple((sources or table.path.name).split("|"))))

    edges = db.execute(
        f"""SELECT coalesce(s.position, -1)::INT AS source, coalesce(t.position, -1)::INT AS target,
            relation::INT AS relation, edge.rowid AS rowid
        FROM {table.name} AS edge
        JOIN relations r ON r.metaedge = edge.metaedge AND r.sources IS NOT DISTINCT FROM edge.sources
        LEFT JOIN node_ids s ON s.id = edge.source LEFT JOIN node_ids t ON t.id = edge.target"""
    ).fetchnumpy()
    source, target, relation, rowids = (np.asarray(column, dtype=np.int32) for column in edges.values())

    unknown = np.flatnonzero((source < 0) | (target < 0))
    if len(unknown):
        first = unknown[np.argmin(rowids[unknown])]
        end, rowid = "source" if source[first] < 0 else "target", int(rowids[first])
        (id,) = table.reader.one(f"SELECT {end} FROM {table.name} WHERE rowid = {rowid}")
        raise table.error(
            f"the edge's {end} '{id}' is an unknown node (edges with one: {len(unknown):,}).",
            f"Add the node to {nodes_path}, or correct or delete the edge.",
            rowid,
        )
    return source, target, relation
