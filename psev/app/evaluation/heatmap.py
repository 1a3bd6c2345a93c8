"""The clustered picture of diseases and genes, as it is stored and served."""

from dataclasses import dataclass

from psev.app.queries.results import Documented, NodeLabel

LINKED_DISEASES = (1, 2, 3)


@dataclass
class Cluster(Documented):
    start: int
    stop: int
    """It is the rows, or columns, from `start` up to but not including this. Some lie in no cluster."""


@dataclass
class GeneCluster(Cluster):
    genes: int
    """How many it has, shown or not. Enrichment counts them all."""


@dataclass
class Enrichment(Documented):
    diseases: int
    """Counted are the genes linked to at least this many of the cluster's diseases."""
    genes: int
    expected: float
    """Among as many genes drawn at random from those that were clustered."""
    fold: float
    p: float
    """One-sided and hypergeometric, with no correction for the number of clusters."""


@dataclass
class DiseaseCluster(Cluster):
    gene_cluster: int
    """The position in `gene_clusters` of the one that these diseases rank highest, relative to all diseases."""
    enrichment: list[Enrichment]


@dataclass
class Picture(Documented):
    diseases: list[NodeLabel]
    """The rows, in the order of their tree."""
    genes: list[NodeLabel]
    """The columns, in the order of their tree. Of many genes, each stands for an equal stretch of that order."""
    values: list[list[int]]
    """Each gene's rank by z in each disease's PSEV, from 1 to `ranked_genes`."""
    ranked_genes: int
    """How many genes have a link to any disease."""
    links: list[list[int]]
    """For each row, the columns that the graph links to it."""
    disease_clusters: list[DiseaseCluster]
    gene_clusters: list[GeneCluster]
