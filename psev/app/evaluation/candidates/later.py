"""Whether the discovery ranker, trained on earlier papers, finds the genes of later ones."""

import numpy as np
from scipy.sparse import csr_array

from psev.app.evaluation.candidates.discoveries import Discoveries
from psev.app.evaluation.candidates.report import OURS, folds, lead, with_wrong
from psev.app.evaluation.candidates.variants import LATER, Variants
from psev.app.evaluation.controls import DEGREE, PSEV
from psev.app.evaluation.figures import Experiment
from psev.app.evaluation.study import Population, Walks
from psev.app.models.candidates.stored import CandidateModel
from psev.core.arrays import Floats, Ints
from psev.engine.candidates.history import Known
from psev.engine.evaluation.folds import Hits, Recovery
from psev.engine.sparse import row_of, unit_rows

TOP = 500
MEASURE = f"fold, top {TOP}"
_DESCRIPTION = (
    f"`psev candidates`, knowing nothing from {LATER:%B %Y} on, against the significant single-trait pairs that later "
    f"papers first reported. The fold is their number among each disease's top {TOP} genes over that expected by "
    "chance. Genes that an edge or an earlier study, at any p-value, ties to the disease do not compete."
)
_NOTES = [
    "`as a code` hides the disease's own genes, studies and graph neighbours, leaving its name and patients.",
    "`shuffled labels` trains and ranks with each disease holding another's genes and studies.",
    "Only GWAS edges have dates. A graph made after the cut may hold later knowledge, which Hetionet v1.0 does not.",
]


def later_discoveries(id: str, variants: Variants) -> Experiment:
    found, background, known = Discoveries.of(variants), variants.background, variants.known
    recovery, diseases = Recovery(found.truth, excluded=found.excluded, top=TOP), found.diseases.tolist()

    def scores(model: CandidateModel, known: Known) -> Floats:
        nodes = background.diseases[diseases].tolist()
        conditions = (
            model.node_condition(node, background.names[node], row_of(known.links, disease))
            for node, disease in zip(nodes, diseases, strict=True)
        )
        return np.array([model.discovery.scores(each).total for each in conditions])

    with variants.inputs.progress.stage("Ranking genes as of earlier papers"):
        model, training = variants.earlier, variants.training
        methods = with_wrong(recovery, OURS, scores(model, known))
        methods[f"{OURS}, without patients"] = recovery.hits(scores(variants.without_patients.model(), known))
        graph_scores = np.array([model.graph.scores(training.condition(each)).total for each in diseases])
        methods |= with_wrong(recovery, "graph ranker", graph_scores) | _baselines(variants, recovery, found)
        as_codes = np.array([model.discovery.scores(training.as_code(each)).total for each in diseases])
        nonsense = scores(variants.shuffled.model(), variants.shuffled_known)
    figures = [
        *folds("later", MEASURE, methods),
        lead("later", MEASURE, OURS, methods),
        *folds("later, as a code", MEASURE, with_wrong(recovery, OURS, as_codes)),
        *folds("shuffled labels", MEASURE, with_wrong(recovery, OURS, nonsense)),
    ]
    trained = "The ranker is the one served." if variants.is_served else "The ranker was trained again, on less."
    return Experiment(
        id, "Candidate genes, against later papers", _DESCRIPTION, figures, [found.note, trained, *_NOTES]
    )


def _baselines(variants: Variants, recovery: Recovery, found: Discoveries) -> dict[str, Hits]:
    """Those that count links come in several forms, so that the best of them is beaten."""
    diseases = found.diseases
    walks, genes, known = _walks(variants), variants.background.genes, variants.known
    rows = walks.population.entry_points.searchsorted(variants.background.diseases[diseases])
    gwas = known.catalog.firm.disease_genes(len(genes))
    return {
        **with_wrong(recovery, PSEV, walks.scores(genes).with_patients[rows]),
        **with_wrong(recovery, f"{PSEV} value", walks.scores(genes, standardised=False).with_patients[rows]),
        DEGREE: recovery.hits(walks.degree[genes]),
        "the gene's GWAS diseases": recovery.hits(gwas.sum(axis=0)),
        "the gene's GWAS diseases, any p": recovery.hits(found.named.sum(axis=0)),
        **with_wrong(recovery, "diseases that share genes", _through_shared_genes(known.links, diseases)),
        **with_wrong(recovery, "diseases that share GWAS genes", _through_shared_genes(gwas, diseases)),
        **with_wrong(recovery, "diseases that share GWAS genes, any p", _through_shared_genes(found.named, diseases)),
    }


def _walks(variants: Variants) -> Walks:
    """The served PSEVs, walked again if the graph has later edges."""
    inputs, psevs = variants.inputs, variants.inputs.run.psevs
    population = Population(psevs.nodes, psevs.restarts)
    if variants.graph is inputs.graph:
        return Walks(population, psevs.basis, inputs.run.graph.adjacency.degree, inputs.threads)
    return Walks.of(inputs, population, "later edges deleted", variants.graph)


def _through_shared_genes(links: csr_array, diseases: Ints) -> Floats:
    """Every other disease votes for its genes, by the cosine between its genes and this disease's."""
    unit = unit_rows(links)
    cosines = (unit[diseases] @ unit.T).toarray()
    cosines[np.arange(len(diseases)), diseases] = 0
    return np.asarray(cosines @ links)
