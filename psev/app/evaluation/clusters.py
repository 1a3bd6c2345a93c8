"""Whether diseases that cluster together, with their edges deleted, share the genes that they rank high."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from psev.app.evaluation.controls import DEGREE, POPULARITY, PSEV, WITHOUT_PATIENTS, WRONG, controls_note, folds
from psev.app.evaluation.drawing import enrichment, picture, shown
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.heatmap import LINKED_DISEASES, Picture
from psev.app.evaluation.links import Links
from psev.app.evaluation.study import Study
from psev.core.arrays import Ints
from psev.core.errors import TooLittleDataError
from psev.core.identifiers import DISEASE, GENE
from psev.engine.evaluation.clusters import Clustering
from psev.engine.evaluation.folds import Hits, Recovery

_DESCRIPTION = (
    "With the edges deleted, diseases and linked genes are clustered by the genes' ranks. Each cluster of diseases "
    "takes the cluster of genes that it lifts most. The fold is how many of those genes are linked to 1, 2 or 3 of "
    "its diseases, over chance. The paper shows one cluster; `all clusters` is the figure that no choice has raised."
)


def clusters(study: Study) -> Iterator[Experiment | Picture]:
    run = study.inputs.run
    links = shown(run, study.links(DISEASE, GENE))
    scores = study.deleted.scores(links.items).of(links)
    with study.inputs.progress.stage("Clustering"):
        own, alone = (Clustering.of(z) for z in (scores.with_patients, scores.without_patients))
    yield picture(run, links, own)

    pooled: list[Figure] = []
    single: list[list[Figure]] = [[] for _ in own.marked]
    members, genes, counts = own.diseases.members(), own.genes.members()[own.marked], own.links(links.truth)
    for diseases in LINKED_DISEASES:
        measure = f"fold, genes of {diseases}+ diseases"
        usable, methods = _hits(own, links, scores.degree, diseases)
        for place, cluster in enumerate(usable):
            p = enrichment(counts[cluster], genes[cluster], diseases).p
            for method, hits in methods.items():
                fold = float(hits.found[place] / hits.expected[place])
                figure = Figure(f"cluster {cluster + 1}", measure, method, fold, method != PSEV)
                figure.p, figure.n = p if method == PSEV else None, int(members[cluster].sum())
                single[cluster].append(figure)
        if methods and (unaided := _hits(alone, links, scores.degree, diseases)[1]):
            methods = {PSEV: methods[PSEV], WITHOUT_PATIENTS: unaided[PSEV]} | methods
        pooled += folds("all clusters", measure, methods)
    if not pooled:
        raise TooLittleDataError("The diseases and genes form fewer than two clusters.", "Load more diagnoses.")

    notes = [
        "Intervals draw whole clusters. Without patients, the clusters are made anew.",
        controls_note("disease", "gene"),
    ]
    for cluster, size in enumerate(genes.sum(axis=1).tolist()):
        names = sorted(study.nodes.names[node] for node in links.queries[members[cluster]].tolist())
        notes.append(f"Cluster {cluster + 1}, with {size:,} genes: {'; '.join(names)}.")
    yield Experiment("clusters", "Clusters of diseases and genes", _DESCRIPTION, [*pooled, *chain(*single)], notes)


def _hits(clustering: Clustering, links: Links, degree: Ints, diseases: int) -> tuple[list[int], dict[str, Hits]]:
    """The clusters that have such genes, if two do, and their hits. Each control picks as many genes as they do."""
    counts = clustering.links(links.truth)
    usable = np.flatnonzero((counts >= diseases).any(axis=1))
    if len(usable) < 2:
        return [], {}
    counts, genes = counts[usable], clustering.genes.members()[clustering.marked[usable]].astype(int)
    recovery = Recovery(counts >= diseases, top=genes.sum(axis=1))
    return usable.tolist(), {
        PSEV: recovery.hits(genes),
        WRONG.format("disease"): recovery.wrong_hits(genes),
        DEGREE: recovery.hits(degree[clustering.kept]),
        POPULARITY: recovery.hits(links.popularity[clustering.kept] - counts),
    }
