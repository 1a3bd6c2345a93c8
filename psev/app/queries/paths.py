"""How two nodes are joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from psev.app.queries.lookup import find_node
from psev.app.queries.parameters import Direct, Exclude, Limit, NodeText, Offset, Target
from psev.app.queries.results import Documented, NodeLabel, Page, check_range, page
from psev.app.storage.run import Run
from psev.app.storage.run_graph import RunGraph
from psev.core.limits import DEFAULT_PATHS, MAX_PATHS
from psev.cypher.text import all_of, path_query


@dataclass
class Edge(Documented):
    """It points as its type reads: a compound TREATS a disease, whichever way a path runs."""

    source: str
    target: str
    type: str


@dataclass
class Step(Edge):
    parallel: list[Edge]
    """Any other edges between the same two nodes."""


@dataclass
class Path(Documented):
    rank: int
    probability: float
    """The chance that a walk from the first node takes just these steps."""
    nodes: list[NodeLabel]
    edges: list[Step]
    """One for each pair of consecutive nodes."""
    cypher: str
    """Paste it into Neo4j Browser to draw the path."""

    def __str__(self) -> str:
        text = self.nodes[0].name
        for step, node in zip(self.edges, self.nodes[1:], strict=True):
            edges = (step, *step.parallel)
            forward = "|".join(edge.type for edge in edges if edge.target == node.id)
            back = "|".join(edge.type for edge in edges if edge.target != node.id)
            arrows = [f"-{forward}->"] * bool(forward) + [f"<-{back}-"] * bool(back)
            text += f" {' '.join(arrows)} {node.name}"
        return text


@dataclass
class Paths(Page):
    source: NodeLabel
    target: NodeLabel
    items: list[Path]
    cypher: str
    """Paste it into Neo4j Browser to draw all the paths on this page."""

    def rows(self) -> list[dict[str, Any]]:
        return [{"rank": path.rank, "probability": path.probability, "path": str(path)} for path in self.items]

    def remarks(self) -> list[str]:
        ends = f"from {self.source.name} ({self.source.id}) to {self.target.name} ({self.target.id})"
        return [f"Shortest paths {ends}, the likeliest walk first." if self.total else f"No path leads {ends}."]


def paths(
    run: Run,
    source: NodeText,
    target: Target,
    *,
    direct: Direct = True,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_PATHS,
    offset: Offset = 0,
) -> Paths:
    """The shortest paths, the likeliest walk first, without the `direct` edge or the edge types in `exclude`.

    >>> workspace.paths("obesity", "FTO", direct=False, exclude=["AeG"])
    """
    shown = page(limit, offset)
    check_range("offset + limit", shown.stop, MAX_PATHS)
    first, last = find_node(run, source), find_node(run, target)
    total, found = PathFinder(run.graph, direct, exclude).between(first, last, shown)
    ends = (NodeLabel(*run.graph.label(node)) for node in (first, last))
    return Paths(run.id, run.notice, total, next(ends), next(ends), found, all_of(path.cypher for path in found))


class PathFinder:
    def __init__(self, graph: RunGraph, direct: bool, exclude: Sequence[str]) -> None:
        self._graph = graph
        self._direct = direct
        self._excluded = graph.edge_types([exclude] if isinstance(exclude, str) else exclude)
        self._usable = graph.bundles_without(self._excluded)

    def between(self, source: int, target: int, shown: slice) -> tuple[int, list[Path]]:
        """How many shortest paths there are, and one page of them."""
        from psev.engine.walk.paths import shortest_paths  # Slow to import, and most queries do without.

        graph = self._graph
        found = shortest_paths(
            graph.adjacency, graph.bundles, self._usable, source, target, direct=self._direct, most=shown.stop
        )
        columns = (column[shown].tolist() for column in (found.probability, found.nodes, found.bundles))
        return found.total, list(map(self._path, count(shown.start + 1), *columns))

    def _path(self, rank: int, probability: float, nodes: list[int], bundles: list[int]) -> Path:
        labels = [NodeLabel(*self._graph.label(node)) for node in nodes]
        steps = list(map(self._step, nodes, nodes[1:], bundles))
        types = ([step.type, *(edge.type for edge in step.parallel)] for step in steps)
        return Path(rank, probability, labels, steps, path_query([(node.id, node.type) for node in labels], types))

    def _step(self, start: int, end: int, bundle: int) -> Step:
        graph = self._graph
        here, there = graph.ids[start], graph.ids[end]
        edges = [
            (here, there, type) if outgoing else (there, here, type)
            for relation, outgoing in graph.bundles.strands[bundle]
            if (type := graph.relations[relation].type) not in self._excluded
        ]
        return Step(*edges[0], [Edge(*edge) for edge in edges[1:]])
