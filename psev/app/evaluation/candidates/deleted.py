"""Whether the graph ranker finds a disease's genes, with every disease-gene and disease-disease edge deleted."""

from dataclasses import replace

import numpy as np

from psev.app.evaluation.candidates.report import OURS, folds, lead, with_wrong
from psev.app.evaluation.candidates.variants import Variants
from psev.app.evaluation.controls import DEGREE, POPULARITY, PSEV
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.links import Links
from psev.app.evaluation.study import Study
from psev.app.models.candidates.training import Training
from psev.core.arrays import Floats
from psev.core.identifiers import DISEASE, GENE
from psev.engine.candidates.graph_ranker import GraphRanker
from psev.engine.candidates.ridge import FOLDS
from psev.engine.evaluation.folds import Recovery

_DESCRIPTION = (
    "`psev candidates --ranker graph`, scored as the paper scores PSEVs: each disease's top K genes against its K "
    "links. No feature comes from a disease-gene or disease-disease edge or from the GWAS Catalog. Those links are "
    f"only training labels, and a pair is scored by a model that saw no label of that disease, nor of the 1 in {FOLDS} "
    "genes that this gene is among. `lead` is a fold minus the wrong disease's."
)
_NOTES = [
    "`as a code` has only the disease's name and patients, like a code that maps to no node.",
    "`shuffled labels` gives each disease another's genes, to learn from and to find. Any leak from labels to "
    "features would lift it above the wrong-disease control.",
    f"`{POPULARITY}` counts the gene's other diseases, which are deleted for every other method.",
]


def deleted_edges(id: str, variants: Variants) -> Experiment:
    study, ranker, training = Study(variants.inputs, None), variants.earlier.graph, variants.training
    links = study.links(DISEASE, GENE)
    diseases = variants.background.diseases.searchsorted(links.queries).tolist()
    psevs = study.deleted.scores(links.items).of(links)

    def scores(ranker: GraphRanker, training: Training) -> Floats:
        return np.array([ranker.scores(training.condition(each)).total for each in diseases])

    with variants.inputs.progress.stage("Ranking genes with edges deleted"):
        ours, alone = (
            scores(ranker, training),
            scores(variants.without_patients.graph_ranker, variants.without_patients),
        )
        as_codes = np.array([ranker.scores(training.as_code(each)).total for each in diseases])
        nonsense = scores(variants.shuffled.graph_ranker, variants.shuffled)
    shuffled: Links = replace(links, truth=variants.shuffled_known.curated[diseases].toarray() > 0)

    figures: list[Figure] = []
    for (measure, among), others in zip(links.gene_sets().items(), shuffled.gene_sets().values(), strict=True):
        recovery, genes = Recovery(among.truth), links.items.searchsorted(among.items)
        methods = {
            **with_wrong(recovery, OURS, ours[:, genes]),
            f"{OURS}, without patients": recovery.hits(alone[:, genes]),
            **with_wrong(recovery, PSEV, psevs.with_patients[:, genes]),
            DEGREE: recovery.hits(psevs.degree[genes]),
            POPULARITY: recovery.hits(among.popularity - among.truth),
        }
        figures += [*folds("deleted", measure, methods), *(lead("deleted", measure, m, methods) for m in (OURS, PSEV))]
        figures += folds("deleted, as a code", measure, with_wrong(recovery, OURS, as_codes[:, genes]))
        if (kept := others.truth.any(axis=1)).sum() > 1:
            methods = with_wrong(Recovery(others.truth[kept]), OURS, nonsense[kept][:, genes])
            figures += folds("shuffled labels", measure, methods)
    return Experiment(id, "Candidate genes, with the edges deleted", _DESCRIPTION, figures, _NOTES)
