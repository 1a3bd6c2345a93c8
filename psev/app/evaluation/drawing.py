"""From diseases' scores to the heatmap."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import hypergeom

from psev.app.evaluation.heatmap import Cluster, DiseaseCluster, Enrichment, Picture
from psev.app.evaluation.links import GENE, Links, wanted_edges
from psev.app.queries.results import NodeLabel
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats, Ints
from psev.core.errors import TooLittleDataError
from psev.core.identifiers import DISEASE
from psev.engine.evaluation.clusters import SMALLEST, Clustering

SHOWN_DISEASES = 150
SHOWN_GENES = 500
LINKED_DISEASES = (1, 2, 3)


def served_picture(run: Run) -> Picture:
    graph, psevs = run.graph.whole({}), run.psevs
    links = Links.of_edges(run.graph, graph, wanted_edges(graph, DISEASE, GENE), (DISEASE, GENE), psevs.nodes)
    links = shown(run, links)
    values = psevs.values[np.ix_(psevs.nodes.searchsorted(links.queries), links.items)]
    return picture(run, links, psevs.standard.z(values, links.items))


def shown(run: Run, links: Links) -> Links:
    """The linked genes, and the diseases with most patients."""
    patients = np.array([run.psevs.entry_points[run.psevs.row_of[node]].patients for node in links.queries.tolist()])
    links = links.of_queries(np.sort(np.argsort(-patients, kind="stable")[:SHOWN_DISEASES])).among_linked()
    if len(links.items) < SMALLEST:
        raise TooLittleDataError(f"It needs {SMALLEST} genes with a link to a disease.", "Use a larger graph.")
    return links


def picture(run: Run, links: Links, z: Floats) -> Picture:
    clustering = Clustering.of(z, SHOWN_GENES)
    rows, columns = clustering.diseases.order, clustering.genes.order
    genes, members = clustering.kept[columns], clustering.genes.members()
    marking = zip(clustering.diseases.clusters, clustering.marked.tolist(), clustering.links(links.truth), strict=False)
    return Picture(
        diseases=[NodeLabel(*run.graph.label(node)) for node in links.queries[rows].tolist()],
        genes=[NodeLabel(*run.graph.label(node)) for node in links.items[genes].tolist()],
        values=clustering.ranks[np.ix_(rows, columns)].round().astype(int).tolist(),
        ranked_genes=len(links.items),
        links=[np.flatnonzero(row).tolist() for row in links.truth[np.ix_(rows, genes)]],
        disease_clusters=[
            DiseaseCluster(cluster.start, cluster.stop, marked, list(enrichments(counts, members[marked])))
            for cluster, marked, counts in marking
        ],
        gene_clusters=[Cluster(cluster.start, cluster.stop) for cluster in clustering.genes.clusters],
    )


def enrichments(links: Ints, in_cluster: Bools) -> Iterator[Enrichment]:
    """`links` counts each gene's links to one cluster of diseases."""
    size = int(in_cluster.sum())
    for diseases in LINKED_DISEASES:
        if true := int((links >= diseases).sum()):
            found, expected = int((links[in_cluster] >= diseases).sum()), size * true / len(links)
            p = float(hypergeom.sf(found - 1, len(links), true, size))
            yield Enrichment(diseases, found, expected, found / expected, p)
