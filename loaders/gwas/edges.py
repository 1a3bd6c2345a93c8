"""One edge for each disease and gene that an association joins."""

from dataclasses import replace

import duckdb
import numpy as np

from psev.core.graph import EdgeKey, Evidence, Graph, Relation
from psev.core.identifiers import GWAS_EDGE

_PAIRS = """
    SELECT disease, gene, study, date::VARCHAR AS date, neg_log10_p, direction, variant, risk_allele, trait,
        count(DISTINCT study) OVER pair AS studies, (min(date) OVER pair)::VARCHAR AS first_date
    FROM (SELECT unnest(diseases) AS disease, * FROM gwas_associations)
    WINDOW pair AS (PARTITION BY disease, gene)
    QUALIFY row_number() OVER (pair ORDER BY neg_log10_p DESC, date, study, variant, risk_allele, direction, trait) = 1
    ORDER BY disease, gene"""


def with_gwas_edges(db: duckdb.DuckDBPyConnection, graph: Graph) -> Graph:
    """The evidence on an edge is that of its strongest association in `gwas_associations`."""
    evidence: dict[EdgeKey, Evidence] = {}
    for pair in db.sql(_PAIRS).to_arrow_table().to_pylist():
        key = (pair.pop("disease"), GWAS_EDGE, pair.pop("gene"))
        evidence[key] = {name: value for name, value in pair.items() if value is not None}

    position = {node.id: index for index, node in enumerate(graph.nodes)}
    added = [(position[disease], position[gene], len(graph.relations)) for disease, _, gene in evidence]
    columns = np.array(added, dtype=np.int32).reshape(-1, 3).T
    source, target, relation = map(np.append, (graph.source, graph.target, graph.relation), columns)
    relations = [*graph.relations, Relation(GWAS_EDGE, ("GWAS Catalog",))]
    return replace(Graph.of(graph.nodes, relations, source, target, relation), evidence=graph.evidence | evidence)
