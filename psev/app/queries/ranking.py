"""Which nodes mark an entry point's cohort."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np

from psev.app.queries.entry_points import EntryPoint, entry_point
from psev.app.queries.lookup import find_entry_point
from psev.app.queries.parameters import About, Known, Limit, NodeText, NodeType, Offset
from psev.app.queries.results import NodeLabel, Page, Result, check_choice, page
from psev.app.storage.run import Run
from psev.app.storage.run_graph import RunGraph
from psev.core.arrays import Floats, Ints
from psev.core.limits import DEFAULT_LIMIT
from psev.engine.psev.scores import best, places_in_groups, ranks_of

Score = Literal["z", "value"]
_SCORES = get_args(Score)


@dataclass
class RankedNode(NodeLabel):
    rank: int
    """Its place among all nodes of its type, from 1."""
    value: float
    """The share of its time that the walk spends on it."""
    z: float
    """How far that value lies above its mean over all PSEVs, in standard deviations. It predicts no link."""
    rank_without_patients: int
    """Its rank if the walk restarts only at the entry point itself: what the graph alone says."""
    links: list[str]
    """The types of the edges that already join it to the query."""


@dataclass
class Ranking(Page):
    query: EntryPoint
    score: Score
    items: list[RankedNode]

    def remarks(self) -> list[str]:
        mixed = len({item.type for item in self.items}) > 1
        unlinked = any(item.type == "Gene" and not item.links for item in self.items)
        return [
            *self.query.remarks(),
            *["Each node's rank is among those of its own type. Give a `type`, such as Gene, to keep one."] * mixed,
            *["A high z is no prediction of a new link; `psev candidates` ranks genes for that."] * unlinked,
        ]


@dataclass
class Vector(Result):
    query: EntryPoint
    score: Score
    ids: list[str]
    """Every node, by type and then by id."""
    values: list[float]

    def rows(self) -> list[dict[str, Any]]:
        return [{"id": id, self.score: value} for id, value in zip(self.ids, self.values, strict=True)]

    def to_numpy(self) -> Floats:
        return np.array(self.values, np.float32)

    def to_npy(self) -> bytes:
        np.save(file := io.BytesIO(), self.to_numpy())
        return file.getvalue()


def rank(
    run: Run,
    node: NodeText,
    *,
    type: NodeType = None,
    score: Annotated[Score, About("What to order by.")] = "z",
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Ranking:
    """The nodes of an entry point's PSEV, best first. `known` keeps those with links to it, or without.

    >>> workspace.rank("multiple sclerosis", type="Gene", known=False).to_pandas()
    """
    check_choice("score", score, _SCORES)
    check_choice("known", known, (None, True, False))
    graph, psevs, shown = run.graph, run.psevs, page(limit, offset)
    row, span = find_entry_point(run, node), graph.span(type)
    query = psevs.entry_points[row].node

    values = psevs.values[row, span]
    z = psevs.standard.z(values, span)
    scores = z if score == "z" else values
    alone = psevs.basis[row, span] / np.float32(psevs.basis_sums[row])
    if score == "z":
        alone = psevs.standard_without_patients.z(alone, span)

    total, chosen, ranks = ranked_page(graph, scores, span, shown, known, [query])
    nodes = chosen + span.start
    columns = (nodes, ranks, values[chosen], z[chosen], ranks_within_type(graph, alone, span, nodes))
    ids, names, types = graph.ids, graph.names, graph.types
    items = [
        RankedNode(ids[node], names[node], types[node], rank, value, z, rank_alone, links)
        for node, rank, value, z, rank_alone, links in zip(
            *(column.tolist() for column in columns), graph.links(query, nodes), strict=True
        )
    ]
    described = entry_point(run, row)
    if score == "z" and psevs.caution:
        described.note = " ".join(filter(None, [described.note, psevs.caution]))
    return Ranking(run.id, run.notice, total, described, score, items)


def vector(run: Run, node: NodeText, *, score: Score = "value") -> Vector:
    """An entry point's whole PSEV."""
    check_choice("score", score, _SCORES)
    row = find_entry_point(run, node)
    values = run.psevs.values[row] if score == "value" else run.psevs.standard.z(run.psevs.values[row])
    return Vector(run.id, run.notice, entry_point(run, row), score, list(run.graph.ids), values.tolist())


def ranked_page(
    graph: RunGraph, scores: Floats, span: slice, shown: slice, known: bool | None, sources: Sequence[int]
) -> tuple[int, Ints, Ints]:
    """How many nodes pass the filter; and the page's positions in `scores`, with their ranks."""
    if known is None:
        leaders = best(scores, shown.stop, graph.id_order[span])
        return len(scores), leaders[shown], places_in_groups(graph.type_numbers[span][leaders])[shown]
    linked = np.zeros(len(graph.ids), bool)
    for source in sources:
        linked[graph.neighbours(source)] = True
    kept = np.flatnonzero(linked[span] == known)
    chosen = kept[best(scores[kept], shown.stop, graph.id_order[span][kept])[shown]]
    return len(kept), chosen, ranks_within_type(graph, scores, span, chosen + span.start)


def links_to_any(graph: RunGraph, sources: Sequence[int], nodes: Ints) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in nodes]
    for source in sources:
        for types, links in zip(found, graph.links(source, nodes), strict=True):
            types += [link for link in links if link not in types]
    return found


def ranks_within_type(graph: RunGraph, scores: Floats, span: slice, nodes: Ints) -> Ints:
    """`scores` are those of the nodes in `span`, which is one type or all."""
    if span.stop - span.start < len(graph.ids):
        return ranks_of(scores, nodes - span.start)
    ranks, types, spans = np.empty(len(nodes), np.int64), graph.type_numbers[nodes], list(graph.spans.values())
    for type in set(types.tolist()):
        among = types == type
        ranks[among] = ranks_of(scores[spans[type]], nodes[among] - spans[type].start)
    return ranks
