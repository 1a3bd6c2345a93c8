"""The example graph, from its data files to Hetionet's layout."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import numpy as np

from psev.core.graph import Graph, Node, Relation
from psev.core.identifiers import edge_type, hetionet_curie, node_type

Row = tuple[str, str, str]


def data_text(name: str) -> str:
    return (files(__package__) / "data" / name).read_text(encoding="utf-8")


def node_rows() -> list[Row]:
    """Id, name and kind."""
    return sorted(
        (f"{kind}::{identifier}", name, kind)
        for kind, identifiers in tomllib.loads(data_text("nodes.toml")).items()
        for name, identifier in identifiers.items()
    )


def edge_rows() -> list[Row]:
    """Source, metaedge and target."""
    ids = {name: id for id, name, _ in node_rows()}
    rows = []
    for metaedge, lists in tomllib.loads(data_text("edges.toml")).items():
        for name, others in lists.items():
            for other in others.split(", "):
                source, target = (other, name) if metaedge.startswith("Gp") else (name, other)
                rows.append((ids[source], metaedge, ids[target]))
    return sorted(rows)


def example_graph() -> Graph:
    nodes, edges = node_rows(), edge_rows()
    position = {id: index for index, (id, _, _) in enumerate(nodes)}
    return Graph.of(
        [Node(hetionet_curie(id), name, node_type(kind)) for id, name, kind in nodes],
        [Relation(edge_type(metaedge), ("example",)) for _, metaedge, _ in edges],
        source=np.array([position[source] for source, _, _ in edges]),
        target=np.array([position[target] for _, _, target in edges]),
        relation=np.arange(len(edges)),
    )


def write_graph(folder: Path) -> None:
    _write_rows(folder / "nodes.tsv", [("id", "name", "kind"), *node_rows()])
    _write_rows(folder / "edges.sif", [("source", "metaedge", "target"), *edge_rows()])


def _write_rows(path: Path, rows: Iterable[Row]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8", newline="\n")
