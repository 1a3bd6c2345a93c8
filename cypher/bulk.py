"""Files for `neo4j-admin database import`, which make the same database as a load over Bolt."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from psev.core.store import Knowledge
from psev.cypher import schema
from psev.cypher.baseline import Packed

ARGUMENTS_FILE = "import.args"
_LIST_SEPARATOR = "\x1f"
_TYPES = {str: "string", int: "long", float: "double", list: "string[]"}

Cells = dict[str, object]


def write_import_files(knowledge: Knowledge, workspace_id: str, folder: Path) -> None:
    graph, packed = knowledge.graph, Packed.of(knowledge)
    schema.labels_of(graph)
    position = {node.id: number for number, node in enumerate(graph.nodes)}
    nodes = [(node.type, schema.node_properties(node)) for node in graph.nodes]
    has_properties = schema.has_properties(graph)
    edges = [
        (int(graph.source[edge]), int(graph.target[edge]), graph.edge_key(edge)[1], schema.edge_properties(graph, edge))
        for edge in np.flatnonzero(has_properties).tolist()
    ]
    for code, common in knowledge.codes.items():
        for link in common.links:
            edges.append((len(nodes), position[link.node], schema.CODE_LINK, schema.link_properties(link)))
            nodes.append((schema.CODE, schema.code_properties(code, common)))
    nodes.append((schema.STATE, {"workspace": workspace_id, "format": schema.FORMAT, "revision": packed.revision}))
    nodes += [
        (schema.BASELINE, {"revision": packed.revision, "number": number, "data": data})
        for number, data in enumerate(packed.parts())
    ]

    types = pa.array([relation.type for relation in graph.relations], pa.string())
    plain = {":START_ID": graph.source, ":END_ID": graph.target, ":TYPE": types.take(graph.relation)}
    node_rows = (_cells({":ID": number, ":LABEL": label}, values) for number, (label, values) in enumerate(nodes))
    edge_rows = sorted((_cells(dict(zip(plain, edge[:3], strict=True)), edge[3]) for edge in edges), key=tuple)
    tables = {
        "nodes": _tables(node_rows),
        "relationships": [pa.table(plain).filter(~has_properties), *_tables(edge_rows)],
    }

    # Positions serve as Neo4j's own ids, which spares the importer a lookup table. They must come in order.
    arguments = ["--id-type=actual", "--array-delimiter=U+001F", "--legacy-style-quoting=false"]
    # This slows the importer down, so it is asked for only where it is needed.
    if any(_has_line_break(table) for parts in tables.values() for table in parts):
        arguments.append("--multiline-fields=true")
    for kind, parts in tables.items():
        for number, table in enumerate(parts):
            csv.write_csv(table, folder / f"{kind}-{number}.csv")
            arguments.append(f"--{kind}={kind}-{number}.csv")
    (folder / ARGUMENTS_FILE).write_text("\n".join(arguments) + "\n", encoding="utf-8")


def _cells(own: dict[str, object], properties: schema.Properties) -> Cells:
    return own | {
        f"{name}:{_TYPES[type(value)]}": _LIST_SEPARATOR.join(value) if isinstance(value, list) else value
        for name, value in properties.items()
    }


def _tables(rows: Iterable[Cells]) -> list[pa.Table]:
    """One table for each run of rows with the same properties and types, as a header fixes both."""
    return [pa.Table.from_pylist(list(run)) for _, run in groupby(rows, tuple)]


def _has_line_break(table: pa.Table) -> bool:
    texts = (column.unique() for column in table.columns if column.type == pa.string())
    return any(compute.any(compute.match_substring_regex(text, "[\r\n]")).as_py() for text in texts)
