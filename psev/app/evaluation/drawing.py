"""From diseases' scores to the heatmap."""

import numpy as np

from psev.app.evaluation.heatmap import LINKED_DISEASES, DiseaseCluster, Enrichment, GeneCluster, Picture
from psev.app.evaluation.links import Links, wanted_edges
from psev.app.queries.results import NodeLabel
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Ints
from psev.core.errors import TooLittleDataError
from psev.core.graph import Graph
from psev.core.identifiers import DISEASE, GENE
from psev.engine.cohorts.enrichment import hypergeometric
from psev.engine.evaluation.clusters import SMALLEST, Clustering

SHOWN_DISEASES = 150
SHOWN_GENES = 500


def served_picture(run: Run, graph: Graph) -> Picture:
    psevs = run.psevs
    links = Links.of_edges(run.graph, graph, wanted_edges(graph, DISEASE, GENE), (DISEASE, GENE), psevs.nodes)
    links = shown(run, links)
    values = psevs.values[np.ix_(psevs.nodes.searchsorted(links.queries), links.items)]
    return picture(run, links, Clustering.of(psevs.standard.z(values, links.items)))


def shown(run: Run, links: Links) -> Links:
    """The linked genes, and the diseases with most patients."""
    patients = np.array([run.psevs.entry_points[run.psevs.row_of[node]].patients for node in links.queries.tolist()])
    links = links.of_queries(np.sort(np.argsort(-patients, kind="stable")[:SHOWN_DISEASES])).among_linked()
    if len(links.items) < SMALLEST:
        raise TooLittleDataError(f"It needs {SMALLEST} genes with a link to a disease.", "Use a larger graph.")
    return links


def picture(run: Run, links: Links, clustering: Clustering) -> Picture:
    places = clustering.thinned(SHOWN_GENES)
    rows, columns = clustering.diseases.order, clustering.genes.order[places]
    genes, members = clustering.kept[columns], clustering.genes.members()
    marking = zip(clustering.diseases.clusters, clustering.marked.tolist(), clustering.links(links.truth), strict=False)
    return Picture(
        diseases=[NodeLabel(*run.graph.label(node)) for node in links.queries[rows].tolist()],
        genes=[NodeLabel(*run.graph.label(node)) for node in links.items[genes].tolist()],
        values=clustering.ranks[np.ix_(rows, columns)].round().astype(int).tolist(),
        ranked_genes=len(links.items),
        links=[np.flatnonzero(row).tolist() for row in links.truth[np.ix_(rows, genes)]],
        disease_clusters=[
            DiseaseCluster(
                cluster.start,
                cluster.stop,
                marked,
                [enrichment(counts, members[marked], least) for least in LINKED_DISEASES if least <= counts.max()],
            )
            for cluster, marked, counts in marking
        ],
        gene_clusters=[
            GeneCluster(
                int(places.searchsorted(each.start)), int(places.searchsorted(each.stop)), each.stop - each.start
            )
            for each in clustering.genes.clusters
        ],
    )


def enrichment(links: Ints, in_cluster: Bools, diseases: int) -> Enrichment:
    """`links` counts each gene's links to one cluster of diseases. Some gene must have as many as `diseases`."""
    size, true, found = (int(each.sum()) for each in (in_cluster, links >= diseases, links[in_cluster] >= diseases))
    expected = size * true / len(links)
    p = min(float(hypergeometric(len(links), true, size)[found:].sum()), 1)
    return Enrichment(diseases, found, expected, found / expected, p)
