"""The edges that an experiment looks for."""

from dataclasses import dataclass, replace

import numpy as np

from psev.app.storage.run_graph import RunGraph
from psev.core.arrays import Bools, Ints
from psev.core.errors import TooLittleDataError
from psev.core.graph import Graph
from psev.core.identifiers import DISEASE, GENE, GWAS_EDGE, edge_type
from psev.engine.evaluation.graphs import between, of_types

COMPOUND = "Compound"
FEWEST_QUERIES = 3
MOST_QUERIES = 1000
_WANTED = {(DISEASE, GENE): "DaG", (COMPOUND, GENE): "CbG"}
_NEVER_WANTED = [GWAS_EDGE, *map(edge_type, ("DuG", "DdG", "CuG", "CdG"))]


def wanted_edges(graph: Graph, one: str, other: str) -> Bools:
    """Those of the paper's edge type, or in a graph without it, all that join the two node types.

    Expression changes, and the GWAS edges that psev adds, are never the ones to find.
    """
    edges = between(graph, one, other) & ~of_types(graph, _NEVER_WANTED)
    papers = edges & of_types(graph, [edge_type(_WANTED.get((one, other), ""))])
    return papers if papers.any() else edges


def type_names(graph: Graph, edges: Bools) -> list[str]:
    """The types of these edges, the commonest first."""
    types, of_relation = np.unique([relation.type for relation in graph.relations], return_inverse=True)
    counts = np.bincount(of_relation[graph.relation[edges]], minlength=len(types))
    return [str(types[type]) for type in np.argsort(-counts, kind="stable") if counts[type]]


@dataclass(frozen=True, eq=False)
class Links:
    """From queries, which are nodes of one type, to items, which are nodes of another or the same."""

    queries: Ints  # (queries,) positions in the graph, ascending; each has a link
    items: Ints  # (items,) positions in the graph, ascending
    truth: Bools  # (queries, items)
    popularity: Ints  # (items,) links from all nodes of the queries' type, be they queries or not

    @classmethod
    def of_edges(
        cls, nodes: RunGraph, graph: Graph, edges: Bools, types: tuple[str, str], known: Ints, caveat: str = ""
    ) -> "Links":
        source, target = graph.source[edges], graph.target[edges]
        query, item = np.concatenate([source, target]), np.concatenate([target, source])
        return cls.of_pairs(nodes, query, item, types, known, caveat)

    @classmethod
    def of_pairs(
        cls, nodes: RunGraph, query: Ints, item: Ints, types: tuple[str, str], known: Ints, caveat: str = ""
    ) -> "Links":
        """The queries are the linked nodes among `known`, or a random `MOST_QUERIES` of them.

        `caveat` says why `known` may be fewer than the run's entry points.
        """
        own, other = (nodes.spans.get(type, slice(0, 0)) for type in types)
        fits = (own.start <= query) & (query < own.stop) & (other.start <= item) & (item < other.stop)
        if not fits.any():
            raise TooLittleDataError(
                f"The graph has no {types[0]}-{types[1]} edge to look for.", "Use a graph that has some."
            )
        query, item = np.divmod(np.unique(query[fits].astype(np.int64) * len(nodes.ids) + item[fits]), len(nodes.ids))
        queries = np.intersect1d(query, known)
        if len(queries) < FEWEST_QUERIES:
            raise TooLittleDataError(
                f"It needs {FEWEST_QUERIES} {types[0]} entry points with a link to a {types[1]}, "
                f"and has {len(queries)}. {caveat}".strip(),
                f"Load records that reach more {types[0]} nodes.",
            )
        queries = np.sort(np.random.default_rng(0).permutation(queries)[:MOST_QUERIES])
        truth, asked = np.zeros((len(queries), other.stop - other.start), bool), np.isin(query, queries)
        truth[queries.searchsorted(query[asked]), item[asked] - other.start] = True
        popularity = np.bincount(item - other.start, minlength=truth.shape[1])
        return cls(queries, np.arange(other.start, other.stop), truth, popularity)

    def among_linked(self) -> "Links":
        """With only the items that have a link, to a query or not."""
        kept = self.popularity > 0
        return Links(self.queries, self.items[kept], self.truth[:, kept], self.popularity[kept])

    def of_queries(self, kept: Ints) -> "Links":
        return replace(self, queries=self.queries[kept], truth=self.truth[kept])

    def gene_sets(self) -> dict[str, "Links"]:
        """The paper's two, by the name of their measure."""
        return {"fold, linked genes": self.among_linked(), "fold, all genes": self}
