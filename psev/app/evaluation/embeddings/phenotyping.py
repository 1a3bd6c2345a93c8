"""The paper's phenotyping: do a disease's nearest neighbours share genes with it?"""

from dataclasses import replace

import numpy as np

from psev.app.evaluation.embeddings.methods import Methods, mean_figure
from psev.app.evaluation.figures import Experiment
from psev.app.models.embeddings.genes import GeneLinks
from psev.engine.embeddings.measures import nearest

PHENOTYPING = "d2d-phenotyping"
_SIZES = (1, 5, 10)


def phenotyping(methods: Methods, links: GeneLinks) -> Experiment:
    group, by_gene = links.first_group, links.group_genes
    has_genes = (group >= 0) & (np.diff(by_gene.indptr)[group] > 0)
    queries, share_genes = np.flatnonzero(has_genes), (by_gene @ by_gene.T).toarray() > 0
    twins = methods.corpus.twins
    own, system = group[queries], twins.system[queries]
    sizes = np.zeros((twins.system.max() + 1, len(links.groups)), int)
    np.add.at(sizes, (system, own), 1)
    sharing, rivals = (sizes @ share_genes)[system, own], sizes.sum(axis=1)[system]
    # For each condition: which codes may not be neighbours, and how many of them each query has.
    conditions = {
        "any neighbour": (np.arange(len(group)), np.ones_like(own)),
        "other groups only": (group, sizes[system, own]),
    }

    figures = []
    for condition, (apart, left_out) in conditions.items():
        chance = (sharing - left_out) / np.maximum(rivals - left_out, 1)
        shares = {"chance": np.tile(chance[:, None], max(_SIZES))}
        for method, scorer in (methods.embedded(borrow=False) | methods.counted).items():
            found = nearest(twins.within_systems(scorer), queries, has_genes, max(_SIZES), apart)
            shares[method] = share_genes[own[:, None], group[found]] & (found >= 0)
        figures += [
            mean_figure(condition, f"share a gene, k = {size}", method, each[:, :size].mean(axis=1), own)
            for size in _SIZES
            for method, each in shares.items()
        ]
    return Experiment(
        PHENOTYPING,
        "D2D: neighbours that share genes",
        "The share of a code's k nearest neighbours that have a GWAS gene in common with it, among the codes that "
        "have genes. No method has seen a gene, and none borrows from ICD categories. Codes of one group share all "
        "their genes by construction, so the figures for other groups only are the real test.",
        [replace(figure, n=len(queries)) for figure in figures],
        methods.notes,
    )
