"""What a graph says about patients: which conditions go together, and what follows from each."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.core.arrays import Floats, Ints
from psev.core.graph import Graph
from psev.core.identifiers import DISEASE, SIDE_EFFECT, SYMPTOM, edge_type

# The correlation of two conditions that are alike in every way. Below 1, so the matrix has a root.
_MOST_CORRELATED = 0.9

# From, to, the edges between them, and the rate that each cause shares among its effects.
_CONSEQUENCES = (
    (DISEASE, "Compound", "CtD CpD", 1.3),
    (DISEASE, SYMPTOM, "DpS", 0.7),
    ("Compound", SIDE_EFFECT, "CcSE", 0.15),
)


def comorbidity(graph: Graph, conditions: Ints) -> Floats:
    """Correlations of risk: half from shared genes, half from resembling each other or the same diseases.

    Both halves are cosine similarities, so the result is positive definite for any graph.
    """
    genes = _edges(graph, DISEASE, "Gene", "DaG")[conditions]
    itself = diags_array(np.ones(len(graph.nodes)))
    resembled = csr_array(_edges(graph, DISEASE, DISEASE, "DrD") + itself)[conditions]
    correlation = _MOST_CORRELATED * (_cosines(genes) + _cosines(resembled)) / 2
    np.fill_diagonal(correlation, 1)
    return correlation


def consequences(graph: Graph, weight: Floats) -> csr_array:
    """Rates from diseases to their drugs and symptoms, and from drugs to their side effects.

    A cause shares its rate among its effects by `weight`, which has a number for every finding.
    """
    rates = csr_array((len(weight), len(weight)))
    for cause, effect, metaedges, rate in _CONSEQUENCES:
        edges = _edges(graph, cause, effect, metaedges).tocoo()
        weights = np.asarray(weight[edges.col], dtype=np.float64)
        weighted = csr_array((weights, (edges.row, edges.col)), shape=rates.shape)
        rates = csr_array(rates + diags_array(rate * _inverse(weighted.sum(axis=1))) @ weighted)
    return rates


def _edges(graph: Graph, row_type: str, column_type: str, metaedges: str) -> csr_array:
    """1 where one of the metaedges joins two nodes. In a graph that has none of them, any edge does."""
    wanted = {edge_type(metaedge) for metaedge in metaedges.split()}
    is_wanted = np.array([relation.type in wanted for relation in graph.relations], dtype=bool)
    chosen = is_wanted[graph.relation] if is_wanted.any() else slice(None)
    source, target = graph.source[chosen], graph.target[chosen]
    rows, columns = np.concatenate([source, target]), np.concatenate([target, source])

    types = np.array([node.type for node in graph.nodes])
    fits = (types == row_type)[rows] & (types == column_type)[columns]
    edges = csr_array((np.ones(fits.sum()), (rows[fits], columns[fits])), shape=(len(types), len(types)))
    edges.data[:] = 1
    return edges


def _cosines(rows: csr_array) -> Floats:
    products = (rows @ rows.T).toarray()
    scale = _inverse(np.sqrt(products.diagonal()))
    return np.asarray(products * np.outer(scale, scale))


def _inverse(values: Floats) -> Floats:
    return np.asarray(np.divide(1, values, out=np.zeros(len(values)), where=values > 0))
