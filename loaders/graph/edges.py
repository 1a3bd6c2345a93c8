"""Nodes, and tables of edges between them, to a `Graph`: the part that every format shares."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from psev.core.arrays import Ints
from psev.core.graph import Graph, Node, Relation
from psev.loaders.tables import LeftOut, Table


def plain_edge_type(name: str) -> str:
    """`biolink:has_phenotype` is `HAS_PHENOTYPE`, and `off-label use` is `OFF_LABEL_USE`."""
    return re.sub(r"\W+", "_", re.sub(r"(?i)^biolink:", "", name)).upper()


def leave_out(edges: Table, condition: str, what: str) -> None:
    """Empties the rows, since deleting them would change the numbers of those below."""
    edges.report(condition, what)
    edges.reader.db.execute(f"UPDATE {edges.name} SET source = NULL, kind = NULL, target = NULL WHERE {condition}")


def join_edges(
    nodes: Mapping[str, Node], nodes_path: Path, tables: Iterable[Table], edge_type: Callable[[str], str]
) -> Graph:
    """`nodes` are by their ids as the tables write them. Each table has `source`, `kind`, `target` and `sources`."""
    position = {node: index for index, node in enumerate(dict.fromkeys(nodes.values()))}
    ids = pa.table({"id": list(nodes), "position": [position[node] for node in nodes.values()]})
    relations: list[Relation] = []
    parts = []
    for table in tables:
        table.reader.db.register("node_ids", ids)
        parts.append(_read_edges(table, nodes_path, relations, edge_type))

    source, target, relation = (np.concatenate(column) for column in zip(*parts, strict=True))
    if not len(source):
        raise table.error("no edge is left.", "Name a file with edges that hold.")
    graph = Graph.of(list(position), relations, source, target, relation)
    if dropped := len(source) - len(graph.source):
        table.reader.left_out.append(LeftOut(table.path, "edges that repeat another or are loops", dropped))
    return graph


def _read_edges(
    table: Table, nodes_path: Path, relations: list[Relation], edge_type: Callable[[str], str]
) -> tuple[Ints, Ints, Ints]:
    """Each edge's source, target and relation. Appends the file's relations to `relations`."""
    db = table.reader.db
    table.refuse(
        "coalesce(source, kind, target) IS NOT NULL AND (source IS NULL OR kind IS NULL OR target IS NULL)",
        "the edge lacks its type or one of its ends.",
        "Fill in all three, or delete the row.",
    )
    db.execute(
        f"""CREATE OR REPLACE TABLE relations AS SELECT *, row_number() OVER () - 1 + {len(relations)} AS relation
        FROM (SELECT DISTINCT kind, sources FROM {table.name} WHERE kind IS NOT NULL)"""
    )
    for kind, sources, _ in db.execute("FROM relations ORDER BY relation").fetchall():
        relations.append(Relation(edge_type(kind), tuple((sources or table.path.name).split("|"))))

    edges = db.execute(
        f"""SELECT coalesce(s.position, -1)::INT AS source, coalesce(t.position, -1)::INT AS target,
            relation::INT AS relation, edge.rowid AS rowid
        FROM {table.name} AS edge
        JOIN relations r ON r.kind = edge.kind AND r.sources IS NOT DISTINCT FROM edge.sources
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
