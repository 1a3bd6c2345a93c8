"""The graph as a run holds it, arranged for queries. Nodes are known by their positions."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from psev.app.storage import files
from psev.core.arrays import Bools, Ints
from psev.core.errors import QueryError
from psev.core.graph import EdgeKey, Evidence, Graph, Node, Relation
from psev.core.identifiers import did_you_mean, fold
from psev.engine.walk.adjacency import Adjacency, Bundles, Strand, adjacency_of


@dataclass(frozen=True, eq=False)
class RunGraph:
    ids: list[str]
    names: list[str]
    types: list[str]
    id_order: Ints  # (nodes,) each node's place when all are sorted by id
    adjacency: Adjacency
    bundles: Bundles
    relations: list[Relation]

    @classmethod
    def open(cls, folder: Path) -> "RunGraph":
        ids, names, types = files.read_node_columns(folder / "nodes.parquet")
        starts, neighbours, of_slot, id_order = files.map_arrays(folder, "starts", "neighbours", "bundles", "id_order")
        edges = files.read_json(folder / "edges.json")
        bundles = Bundles(of_slot, [tuple(Strand(*strand) for strand in bundle) for bundle in edges["bundles"]])
        relations = files.relations_from(edges["relations"])
        return cls(ids, names, types, id_order, Adjacency(starts, neighbours), bundles, relations)

    def label(self, node: int) -> tuple[str, str, str]:
        return self.ids[node], self.names[node], self.types[node]

    def whole(self, evidence: dict[EdgeKey, Evidence]) -> Graph:
        """The graph that the run was built from."""
        owner = np.repeat(np.arange(len(self.ids), dtype=np.int32), self.adjacency.degree)
        outgoing = [[strand.relation for strand in bundle if strand.outgoing] for bundle in self.bundles.strands]
        sizes = np.array([len(relations) for relations in outgoing])
        each = sizes[self.bundles.of_slot]
        first = (sizes.cumsum() - sizes)[self.bundles.of_slot]
        places = np.repeat(first - each.cumsum() + each, each) + np.arange(each.sum())
        relation = np.array([relation for relations in outgoing for relation in relations], np.int32)[places]
        nodes = list(map(Node, self.ids, self.names, self.types))
        return Graph(
            nodes, self.relations, owner.repeat(each), self.adjacency.neighbours.repeat(each), relation, evidence
        )

    @cached_property
    def position(self) -> dict[str, int]:
        return {id: node for node, id in enumerate(self.ids)}

    @cached_property
    def lower_names(self) -> list[str]:
        return [" ".join(name.casefold().split()) for name in self.names]

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        """The nodes with each name or id, in lower case."""
        found = defaultdict(list)
        for node, (id, name) in enumerate(zip(self.ids, self.lower_names, strict=True)):
            for text in {id.casefold(), name}:
                found[text].append(node)
        return dict(found)

    @cached_property
    def spans(self) -> dict[str, slice]:
        """The nodes of each type, which lie together."""
        return {
            type: slice(bisect_left(self.types, type), bisect_right(self.types, type))
            for type in dict.fromkeys(self.types)
        }

    @cached_property
    def type_numbers(self) -> Ints:
        return np.repeat(np.arange(len(self.spans)), [span.stop - span.start for span in self.spans.values()])

    def node_type(self, text: str) -> str:
        """The node type that a user means by `gene`, `genes`, `side effect` or `drug`."""
        if text in self.spans:
            return text
        wanted = "compound" if fold(text) in ("drug", "drugs") else fold(text)
        for type in self.spans:
            if wanted in (fold(type), f"{fold(type)}s", f"{fold(type)}es"):
                return type
        remedy = f"{did_you_mean(text, self.spans)}The types are: {', '.join(self.spans)}."
        raise QueryError(f"No node has the type '{text}'.", remedy)

    def span(self, type: str | None) -> slice:
        return self.spans[self.node_type(type)] if type else slice(0, len(self.ids))

    def edge_types(self, texts: Iterable[str]) -> set[str]:
        """`ASSOCIATES_DaG` and `DaG` name one type; a verb such as `upregulates` names all that have it."""
        known = dict.fromkeys(relation.type for relation in self.relations)
        chosen = set()
        for text in filter(None, (part.strip() for each in texts for part in each.split(","))):
            found = {type for type in known if fold(text) in map(fold, (type, *type.rsplit("_", 1)))}
            if not found:
                remedy = f"{did_you_mean(text, known)}The types are: {', '.join(known)}."
                raise QueryError(f"No edge has the type '{text}'.", remedy)
            chosen |= found
        return chosen

    @cached_property
    def bundle_types(self) -> list[tuple[str, ...]]:
        return [
            tuple(dict.fromkeys(self.relations[strand.relation].type for strand in bundle))
            for bundle in self.bundles.strands
        ]

    def bundles_without(self, edge_types: set[str]) -> Bools:
        """Which bundles keep an edge when these types are left out."""
        if not edge_types:
            return np.ones(len(self.bundle_types), bool)
        return np.array([not edge_types.issuperset(types) for types in self.bundle_types])

    def neighbours(self, node: int) -> Ints:
        return self.adjacency.neighbours[self.adjacency.slots(node)]

    def links(self, node: int, others: Ints) -> list[list[str]]:
        """The types of the edges between a node and each of the others."""
        slots = self.adjacency.slots(node)
        neighbours = self.adjacency.neighbours[slots]
        if not len(neighbours):
            return [[] for _ in others]
        places = neighbours[:-1].searchsorted(others)
        bundles = np.where(neighbours[places] == others, self.bundles.of_slot[slots][places], -1)
        return [[] if bundle < 0 else list(self.bundle_types[bundle]) for bundle in bundles.tolist()]


def write_run_graph(folder: Path, graph: Graph) -> None:
    adjacency, bundles = adjacency_of(graph)
    folder.mkdir()
    files.write_nodes(folder / "nodes.parquet", graph.nodes)
    files.write_json(folder / "edges.json", {"relations": graph.relations, "bundles": bundles.strands})
    files.write_evidence(folder / "evidence.json", graph.evidence)
    files.write_arrays(folder, starts=adjacency.starts, neighbours=adjacency.neighbours, bundles=bundles.of_slot)
    files.write_arrays(folder, id_order=np.argsort(np.argsort([node.id for node in graph.nodes])))
