"""Neighbours in D2D and DAG2D, with the evidence for each pair."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from psev.app.models.embeddings.stored import CODE, Embeddings, EmbeddingSpace, embeddings_of
from psev.app.queries.embedded_lookup import find_item, items_of_type
from psev.app.queries.results import NodeLabel, Page, flat
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Ints
from psev.core.codes import system_of
from psev.core.identifiers import DISEASE, GENE
from psev.engine.psev.scores import best


@dataclass
class Embedded(NodeLabel):
    patients: int | None
    """Those whose stays trained it, rounded up to a multiple of 5. A gene has none."""
    side_effect_only: bool
    """Whether it is a condition that the graph knows only as a side effect. Those count as diseases here."""
    codes: list[str]
    """The commonest codes behind its vector, five at most."""


@dataclass
class EmbeddedNeighbour(Embedded):
    rank: int
    similarity: float
    """The cosine between the two vectors, from -1 to 1."""
    stays: int | None
    """The stays that have both, rounded up to a multiple of 5. Null for a gene, and if too few people have both."""
    relative_risk: float | None
    """Those stays over the number that chance would give."""
    tied: int
    """How many other genes have the same codes, and so this very vector."""
    links: list[str]
    """What already joins it to the query: edge types, `MAPS_TO`, `SHARES_CODE` or, for a gene, `GWAS_OF_GROUP`."""


@dataclass
class EmbeddedNeighbours(Page):
    query: Embedded
    space: EmbeddingSpace
    items: list[EmbeddedNeighbour]

    def tables(self) -> list[list[dict[str, Any]]]:
        rows = [flat(item, without=["codes"]) for item in self.items]
        filled = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        return [[{name: row[name] for name in filled} for row in rows]]

    def remarks(self) -> list[str]:
        query, has_genes = self.query, any(item.type == GENE for item in self.items)
        about = [f"about {query.patients:,} patients"] if query.patients else []
        about += [f"most often through {', '.join(query.codes)}"] * (query.type != CODE)
        remarks = [f"{query.name} ({query.id}): {', '.join(about)}."]
        if query.type != GENE and any(item.stays is None and item.type != GENE for item in self.items):
            remarks.append("Where no stays are shown, few people or none have both.")
        if query.type == CODE and any(
            item.type == CODE and system_of(item.id) != system_of(query.id) for item in self.items
        ):
            remarks.append("Codes of different systems seldom share a stay. Twins, which mean the same, are made near.")
        if has_genes:
            remarks.append("A gene is near because its diseases are. Tied genes are listed by id, not by merit.")
        return remarks


def embedded_neighbours(
    run: Run, text: str, space: EmbeddingSpace, type: str | None, known: bool | None, shown: slice
) -> EmbeddedNeighbours:
    embeddings = embeddings_of(run, space)
    query = find_item(run, embeddings, space, text)
    own, points = embeddings.items[query], embeddings.points[space]
    others = np.flatnonzero(items_of_type(embeddings, space, type or (DISEASE if own.side_effect_only else own.type)))
    others = others[others != query]

    # Unlike BLAS, einsum gives the same last digits with any number of threads.
    similarity = np.einsum("ij,j->i", points, points[own.row]).clip(-1, 1)[embeddings.rows[: embeddings.size(space)]]
    count = shown.stop if known is None else len(others)
    total, others = len(others), others[best(similarity[others], count, embeddings.id_order[others])]
    ranks = np.arange(1, len(others) + 1)
    if known is not None:
        kept = np.array([bool(links) == known for links in _links(run, embeddings, query, others)], bool)
        total, others, ranks = int(kept.sum()), others[kept], ranks[kept]
    others = others[shown]

    tied = embeddings.row_sizes[embeddings.rows[others]] - 1
    columns = (others.tolist(), ranks[shown].tolist(), similarity[others].tolist(), tied.tolist())
    items = [
        EmbeddedNeighbour(*_described(embeddings, item), rank, cosine, stays, risk, ties, links)
        for item, rank, cosine, ties, (stays, risk), links in zip(
            *columns, _evidence(embeddings, query, others), _links(run, embeddings, query, others), strict=True
        )
    ]
    return EmbeddedNeighbours(run.id, run.notice, total, Embedded(*_described(embeddings, query)), space, items)


def _described(embeddings: Embeddings, position: int) -> tuple[str, str, str, int | None, bool, list[str]]:
    item = embeddings.items[position]
    return item.id, item.name, item.type, item.patients, item.side_effect_only, embeddings.codes_of(position)


def _evidence(embeddings: Embeddings, query: int, others: Ints) -> list[tuple[int | None, float | None]]:
    """The stays that each shares with the query, and their relative risk."""
    span = slice(0, 0) if embeddings.items[query].type == GENE else embeddings.partners.span(query)
    stays, risks = embeddings.shared_stays[span], embeddings.relative_risks[span]
    place = np.full(len(embeddings.items), -1)
    place[embeddings.partners.numbers[span]] = np.arange(len(stays))
    return [(None, None) if at < 0 else (int(stays[at]), float(risks[at])) for at in place[others].tolist()]


def _links(run: Run, embeddings: Embeddings, query: int, others: Ints) -> list[list[str]]:
    own, items = embeddings.items[query], [embeddings.items[other] for other in others.tolist()]
    links: list[list[str]] = [[] for _ in items]
    if own.type != CODE:
        nodes = np.array([-1 if item.type == CODE else run.graph.position[item.id] for item in items], np.int64)
        links = run.graph.links(run.graph.position[own.id], nodes)
    for position in np.flatnonzero(_shares_code(embeddings, own.row)[embeddings.rows[others]]).tolist():
        types = {own.type, items[position].type}
        links[position].append("GWAS_OF_GROUP" if GENE in types else "MAPS_TO" if CODE in types else "SHARES_CODE")
    return links


def _shares_code(embeddings: Embeddings, row: int) -> Bools:
    """(rows,)"""
    members, is_own = embeddings.members, np.zeros(len(embeddings.items), bool)
    is_own[members.of(row)] = True
    return np.logical_or.reduceat(is_own[members.numbers], members.starts[:-1])
