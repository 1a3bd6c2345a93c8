"""The graph's nodes and edges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

import numpy as np

from psev.app.queries.entry_points import EntryPoint, entry_point
from psev.app.queries.lookup import exactly_named, find_node
from psev.app.queries.parameters import About, Limit, NodeText, NodeType, Offset
from psev.app.queries.paths import Edge
from psev.app.queries.results import Documented, NodeLabel, Page, Result, flat, page
from psev.app.queries.search import behind_codes, containing
from psev.app.storage.run import Run
from psev.core.graph import Evidence
from psev.core.limits import DEFAULT_LIMIT


@dataclass
class FoundNode(NodeLabel):
    degree: int
    """Its number of neighbours."""
    patients: int | None
    """The size of its cohort, if it has a PSEV."""


@dataclass
class Nodes(Page):
    items: list[FoundNode]

    def remarks(self) -> list[str]:
        advice = (
            "Try fewer or other words: drugs have their international names, and results names like Hyperglycaemia."
        )
        return [] if self.total else [f"No node matches. {advice}"]


@dataclass
class CodeBehind(Documented):
    code: str
    description: str | None
    route: str


@dataclass
class NodeDetail(FoundNode, Result):
    edges: dict[str, int]
    """Its number of edges of each type."""
    entry_point: EntryPoint | None
    codes: list[CodeBehind]
    """The codes that lead to it in at least `min_patients` people."""

    def rows(self) -> list[dict[str, Any]]:
        return [{field.name: getattr(self, field.name) for field in fields(FoundNode)} | self.edges]

    def tables(self) -> list[list[dict[str, Any]]]:
        return [[{"edge type": type, "edges": count} for type, count in self.edges.items()], [*map(flat, self.codes)]]

    def remarks(self) -> list[str]:
        about = f"{self.name} ({self.id}): {self.type}, with {self.degree:,} neighbours."
        return [about, *(self.entry_point.remarks() if self.entry_point else [])]


@dataclass
class StatedEdge(Edge):
    neighbour: NodeLabel
    """The end that is not the query."""
    sources: list[str]
    """The databases that state the edge, where the graph's files say; else the file that it came from."""
    evidence: Evidence | None
    """For a GWAS edge: its study, date, -log10 p and direction of effect."""


@dataclass
class Edges(Page):
    query: NodeLabel
    items: list[StatedEdge]

    def rows(self) -> list[dict[str, Any]]:
        return [flat(edge) | {"neighbour": edge.neighbour.name} for edge in self.items]


def nodes(
    run: Run,
    q: Annotated[str, About("An id, a code or part of a name.", "sclerosis")] = "",
    *,
    type: NodeType = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Nodes:
    """Search by id, code or part of a name; failing that, by words of a code's description.

    With no `q`, every node, in the order of a vector.
    """
    span = run.graph.span(type)
    found: Sequence[int] = range(span.start, span.stop)
    if q.strip():
        named = [node for node in dict.fromkeys([*exactly_named(run, q), *containing(run, q)]) if node in found]
        found = named or [node for node in behind_codes(run, q) if node in found]
    return Nodes(run.id, run.notice, len(found), [found_node(run, node) for node in found[page(limit, offset)]])


def node(run: Run, node: NodeText) -> NodeDetail:
    """One node, with its edges counted and the codes that lead to it."""
    graph, position = run.graph, find_node(run, node)
    counts: Counter[str] = Counter()
    for bundle, times in Counter(graph.bundles.of_slot[graph.adjacency.slots(position)].tolist()).items():
        for strand in graph.bundles.strands[bundle]:
            counts[graph.relations[strand.relation].type] += times
    row = run.psevs.row_of.get(position)
    codes = [
        CodeBehind(code, run.codebook.descriptions.get(code), link.route)
        for code in ([] if row is None else run.psevs.entry_points[row].codes)
        for link in run.codebook.links_of(code)
        if link.node == graph.ids[position]
    ]
    return NodeDetail(
        run=run.id,
        notice=run.notice,
        **vars(found_node(run, position)),
        edges=dict(sorted(counts.items())),
        entry_point=None if row is None else entry_point(run, row),
        codes=codes,
    )


def edges(
    run: Run,
    node: NodeText,
    *,
    type: Annotated[str | None, About("Keep one edge type.", "ASSOCIATES_DaG")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Edges:
    """A node's edges, or those of one edge type."""
    graph, position = run.graph, find_node(run, node)
    wanted = graph.edge_types([type]) if type else None
    slots = graph.adjacency.slots(position)
    found = [
        (other, relation, outgoing)
        for other, bundle in np.column_stack([graph.neighbours(position), graph.bundles.of_slot[slots]]).tolist()
        for relation, outgoing in graph.bundles.strands[bundle]
        if wanted is None or graph.relations[relation].type in wanted
    ]
    items = []
    for other, relation, outgoing in found[page(limit, offset)]:
        source, target = (position, other) if outgoing else (other, position)
        type, sources = graph.relations[relation]
        ends = graph.ids[source], graph.ids[target]
        evidence = run.evidence.get((ends[0], type, ends[1]))
        items.append(StatedEdge(*ends, type, NodeLabel(*graph.label(other)), list(sources), evidence))
    return Edges(run.id, run.notice, len(found), NodeLabel(*graph.label(position)), items)


def found_node(run: Run, node: int) -> FoundNode:
    row = run.psevs.row_of.get(node)
    patients = None if row is None else run.psevs.entry_points[row].patients
    return FoundNode(*run.graph.label(node), int(run.graph.adjacency.degree[node]), patients)
