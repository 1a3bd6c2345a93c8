"""The paper's three nulls."""

from collections.abc import Iterator

import numpy as np

from psev.app.evaluation.controls import PSEV, controls_note, folds, with_controls
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.study import Study
from psev.core.identifiers import DISEASE, GENE
from psev.engine.evaluation.graphs import without
from psev.engine.evaluation.nulls import PERMUTATIONS, permuted_folds, shuffled

_DESCRIPTION = (
    "Disease-gene recovery when the vectors, the graph or the way into it are random. No edge is deleted. "
    "A fold near these is no evidence that a PSEV knows the disease."
)


def nulls(study: Study) -> Iterator[Experiment]:
    links, graph = study.links(DISEASE, GENE), without(study.graph, study.gwas)
    figures: list[Figure] = []
    for measure, among in links.gene_sets().items():
        permuted = permuted_folds(among.truth)
        low, high = np.quantile(permuted, [0.025, 0.975]).tolist()
        mean = float(permuted.mean())
        figures.append(Figure("permuted vectors", measure, PSEV, mean, True, low, high, n=len(links.queries)))

    with study.inputs.progress.stage("Shuffling the edges"):
        rewired = shuffled(graph, study.nodes.type_numbers, study.inputs.threads)
    conditions = {
        "shuffled edges": study.walk("shuffled edges", rewired).scores(links.items).of(links),
        "shuffled entry points": study.intact.with_entry_points_shuffled().scores(links.items).of(links),
    }
    for condition, scores in conditions.items():
        for measure, among in links.gene_sets().items():
            figures += folds(condition, measure, with_controls(among, scores, "disease"))
    for figure in figures:
        figure.is_control = True

    size = len(graph.nodes)
    before, after = (each.source.astype(np.int64) * size + each.target for each in (graph, rewired))
    notes = [
        f"`permuted vectors` is the mean of {PERMUTATIONS:,} permutations, and its interval holds 95% of them.",
        "Edges are shuffled once, within their type, and each node keeps its degree in each type. Hubs leave little "
        f"choice, so {np.isin(after, before, kind='sort').mean():.0%} of the new edges join nodes that were joined.",
        "Entry points are shuffled once: each one's patients enter the graph at another's node.",
        controls_note("disease", "gene"),
    ]
    yield Experiment("nulls", "Three nulls for disease-gene recovery", _DESCRIPTION, figures, notes)
