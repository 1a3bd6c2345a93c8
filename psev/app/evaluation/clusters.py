"""Whether diseases that cluster together, with their edges deleted, share the genes that they rank high."""

from collections.abc import Iterator

import numpy as np

from psev.app.evaluation.controls import DEGREE, POPULARITY, PSEV, WITHOUT_PATIENTS, WRONG, controls_note, folds
from psev.app.evaluation.drawing import LINKED_DISEASES, enrichments, picture, shown
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.heatmap import Picture
from psev.app.evaluation.links import GENE, Links
from psev.app.evaluation.study import Study
from psev.core.arrays import Ints
from psev.core.errors import TooLittleDataError
from psev.core.identifiers import DISEASE
from psev.engine.evaluation.clusters import Clustering
from psev.engine.evaluation.folds import Hits, Recovery

MOST_GENES = 6000
_MEASURE = "fold, genes of {}+ diseases"
_DESCRIPTION = (
    "With the edges deleted, diseases and linked genes are clustered by the genes' ranks. Each cluster of diseases "
    "takes the cluster of genes that it ranks highest. The fold is how many of those genes are linked to 1, 2 or 3 of "
    "its diseases, over chance. The paper shows one cluster; `all clusters` is the figure that no choice has raised."
)


def clusters(study: Study) -> Iterator[Experiment | Picture]:
    run = study.inputs.run
    links = shown(run, study.links(DISEASE, GENE))
    scores = study.deleted.scores(links.items).of(links)
    yield picture(run, links, scores.with_patients)
    with study.inputs.progress.stage("Clustering"):
        own, alone = (Clustering.of(z, MOST_GENES) for z in (scores.with_patients, scores.without_patients))

    figures: list[Figure] = []
    for diseases in LINKED_DISEASES:
        if methods := _pooled(own, links, scores.degree, diseases):
            if unaided := _pooled(alone, links, scores.degree, diseases):
                methods = {PSEV: methods[PSEV], WITHOUT_PATIENTS: unaided[PSEV]} | methods
            figures += folds("all clusters", _MEASURE.format(diseases), methods)
    if not figures:
        raise TooLittleDataError("The diseases and genes form fewer than two clusters.", "Load more diagnoses.")

    notes = [
        "Intervals draw whole clusters. Without patients, the clusters are made anew.",
        controls_note("disease", "gene"),
    ]
    marking = zip(own.diseases.members(), own.genes.members()[own.marked], own.links(links.truth), strict=True)
    for number, (members, genes, counts) in enumerate(marking, 1):
        names = sorted(study.nodes.names[node] for node in links.queries[members].tolist())
        notes.append(f"Cluster {number}, with {genes.sum():,} genes: {'; '.join(names)}.")
        figures += (
            Figure(f"cluster {number}", _MEASURE.format(each.diseases), PSEV, each.fold, p=each.p, n=len(names))
            for each in enrichments(counts, genes)
        )
    yield Experiment("clusters", "Clusters of diseases and genes", _DESCRIPTION, figures, notes)


def _pooled(clustering: Clustering, links: Links, degree: Ints, diseases: int) -> dict[str, Hits]:
    """Each control picks as many genes as the gene cluster has. It takes two clusters with such genes."""
    counts = clustering.links(links.truth)
    usable = np.flatnonzero((counts >= diseases).any(axis=1))
    if len(usable) < 2:
        return {}
    counts, genes = counts[usable], clustering.genes.members()[clustering.marked[usable]].astype(int)
    recovery = Recovery(counts >= diseases, top=genes.sum(axis=1))
    return {
        PSEV: recovery.hits(genes),
        WRONG.format("disease"): recovery.wrong_hits(genes),
        DEGREE: recovery.hits(degree[clustering.kept]),
        POPULARITY: recovery.hits(links.popularity[clustering.kept] - counts),
    }
