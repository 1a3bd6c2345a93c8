"""Every query. Its line here makes it a method of `Workspace`, a command and a route, with the same options."""

from typing import TYPE_CHECKING, Any

from psev.app import queries
from psev.app.queries.query import Query

if TYPE_CHECKING:
    from psev.app.queries import (  # noqa: F401, so that the methods have their types
        candidates,
        codes,
        coverage,
        entry_points,
        evaluation,
        explanation,
        maps,
        markers,
        neighbours,
        nodes,
        overview,
        paths,
        ranking,
    )
    from psev.app.queries.cohorts import contrast, count, signatures, trends  # noqa: F401
    from psev.app.queries.cohorts import explanation as cohort_explanation  # noqa: F401


class Queries:
    rank = Query(
        lambda: queries.ranking.rank, "/psev/{id}", "The genes and other nodes that mark a condition.", quick=True
    )
    similar = Query(lambda: queries.neighbours.similar, "/similar/{id}", "What is most like something.", quick=True)
    candidates = Query(
        lambda: queries.candidates.candidates, "/candidates/{id}", "Genes not yet linked to a condition."
    )
    explain = Query(lambda: queries.explanation.explain, "/explain", "Why a node scores as it does in a PSEV.")
    paths = Query(lambda: queries.paths.paths, "/paths", "The shortest paths between two nodes.", quick=True)
    entry_points = Query(lambda: queries.entry_points.entry_points, "/entry-points", "The nodes that have a PSEV.")
    nodes = Query(lambda: queries.nodes.nodes, "/nodes", "Search the graph's nodes.")
    node = Query(lambda: queries.nodes.node, "/nodes/{id}", "One node, and the codes that lead to it.")
    edges = Query(lambda: queries.nodes.edges, "/nodes/{id}/edges", "A node's edges, with their sources.")
    codes = Query(lambda: queries.codes.codes, "/codes", "Search the records' common codes.")
    code = Query(lambda: queries.codes.code, "/codes/{code}", "One code's nodes, and the route to each.")
    map = Query(lambda: queries.maps.embedding_map, "/map", "A space of embeddings in two dimensions.")
    heatmap = Query(lambda: queries.evaluation.heatmap, "/heatmap", "Clusters of diseases and genes.")
    overview = Query(lambda: queries.overview.overview, "/overview", "The run's size, and a methods paragraph.")
    evaluation = Query(lambda: queries.evaluation.evaluation, "/evaluation", "The figures that `evaluate` stored.")

    # These read or write files, or take a cohort, so their other commands and routes are written out.
    vector = Query(lambda: queries.ranking.vector, summary="An entry point's whole PSEV.")
    coverage = Query(lambda: queries.coverage.coverage, "/coverage")
    sssom = Query(lambda: queries.coverage.sssom)
    markers = Query(lambda: queries.markers.markers)
    cohort = Query(lambda: queries.cohorts.contrast.cohort)
    count_cohort = Query(lambda: queries.cohorts.count.count_cohort)
    explain_cohort = Query(lambda: queries.cohorts.explanation.explain_cohort)
    trend = Query(lambda: queries.cohorts.trends.trend)
    signature = Query(lambda: queries.cohorts.signatures.signature)
    signatures = Query(lambda: queries.cohorts.signatures.signatures)


QUERIES: dict[str, Query[..., Any]] = {name: each for name, each in vars(Queries).items() if isinstance(each, Query)}
