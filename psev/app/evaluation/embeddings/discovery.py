"""The paper's gene discovery: hold out links between diseases and genes, train DAG2D, and look for them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata

from psev.app.evaluation.embeddings.methods import DAG2D, FREQUENCY, Methods
from psev.app.evaluation.figures import Experiment, Figure, Skipped
from psev.app.models.embeddings.genes import GeneLinks
from psev.core.arrays import Bools, Floats
from psev.engine.embeddings.spaces import pooled
from psev.engine.embeddings.training import GeneProfiles
from psev.engine.evaluation.folds import Recovery

DISCOVERY, HEART_FAILURE = "dag2d-gene-discovery", "dag2d-heart-failure"
TOP = 100
_FOLDS, _ROUNDS = 5, 3
_HEART_FAILURE_CODES = ("ICD9CM:428", "ICD10CM:I50", "ICD10WHO:I50")
_NAMED_GENES = 10


class Trial(NamedTuple):
    kept: GeneLinks
    queries: csr_array  # (queries, codes) ones


def gene_discovery(methods: Methods, links: GeneLinks) -> Experiment:
    figures, notes = [], []
    for condition, trials in _trials(links, methods.settings.seed).items():
        scores: dict[str, list[Floats]] = defaultdict(list)
        truth, excluded, held = [], [], 0
        for trial in trials:
            lost, barred = _to_find(links, trial)
            held += int(lost.sum())
            if (is_useful := (lost & ~barred).any(axis=1)).any():
                truth.append((lost & ~barred)[is_useful])
                excluded.append(barred[is_useful])
                for method, each in _scores(methods, trial).items():
                    scores[method].append(each[is_useful])
        if sum(map(len, truth)) < 2:
            notes.append(f"With {condition}, too few genes keep a link, and so a vector.")
            continue
        to_find = np.concatenate(truth)
        notes.append(f"With {condition}, {to_find.sum():,} of {held:,} links are of genes that still have a vector.")
        top = min(TOP, max(len(links.genes) // 10, 1))
        recovery = Recovery(to_find, excluded=np.concatenate(excluded), top=top)
        hits = {method: recovery.hits(np.concatenate(each)) for method, each in scores.items()}
        hits["DAG2D, wrong disease"] = recovery.wrong_hits(np.concatenate(scores[DAG2D]))
        figures += [
            Figure(
                condition,
                f"fold change in top {top}",
                method,
                each.fold,
                method != DAG2D,
                *each.interval(),
                n=len(to_find),
            )
            for method, each in hits.items()
        ]
    return Experiment(
        DISCOVERY,
        "DAG2D: finding held-out genes",
        f"A fifth of the links is held out, {_ROUNDS} times, and genes are ranked for each group that lost some. The "
        "figure is the hits over those expected by chance. With codes held out, the rest of the group keeps the "
        "genes, which makes it easy. With groups held out it is a disease that no GWAS has studied. A baseline scores "
        "a gene by its codes' mean similarity to the query, and frequency by its number of groups.",
        figures,
        notes + methods.notes,
    )


def heart_failure(methods: Methods, links: GeneLinks) -> Experiment | Skipped:
    corpus, graph = methods.corpus, methods.corpus.inputs.run.graph
    codes = [code for code, id in enumerate(corpus.codes) if id.startswith(_HEART_FAILURE_CODES)]
    if not codes:
        return Skipped(HEART_FAILURE, "No ICD code of heart failure reaches the minimum count.")
    code = max(codes, key=lambda code: corpus.stays[code])
    is_query = np.arange(len(corpus.codes)) == code
    query, own_groups = csr_array(is_query[None].astype(np.int32)), links.code_groups[[code]].toarray()[0] > 0
    trials = {
        "its code held out": Trial(links._replace(code_groups=_without_rows(links.code_groups, is_query)), query),
        "its group held out": Trial(links._replace(group_genes=_without_rows(links.group_genes, own_groups)), query),
    }
    figures, notes = [], []
    for condition, trial in trials.items():
        if not trial.kept.code_genes.nnz:
            continue
        (lost,), (barred,) = _to_find(links, trial)
        scores = {method: each[0, ~barred] for method, each in _scores(methods, trial).items()}
        if (to_find := lost[~barred]).any():
            ranks = {method: float(np.median(rankdata(-each)[to_find])) for method, each in scores.items()}
            figures += [
                Figure(condition, "median rank of its genes", method, rank, method != DAG2D, n=int(to_find.sum()))
                for method, rank in ranks.items()
            ]
        first = np.flatnonzero(~barred)[np.argsort(-scores[DAG2D], kind="stable")[:_NAMED_GENES]]
        names = ", ".join(graph.names[graph.position[links.genes[gene]]] for gene in first)
        notes.append(
            f"With {condition}, {to_find.sum():,} of its {lost.sum():,} genes still have a vector, among "
            f"{len(to_find):,}. DAG2D's first are {names}."
        )
    description = f"The paper's case study, on {corpus.codes[code]}. Tied genes share their mean rank; lower is better."
    return Experiment(HEART_FAILURE, "DAG2D: congestive heart failure", description, figures, notes)


def _trials(links: GeneLinks, seed: int) -> dict[str, list[Trial]]:
    random, members = np.random.default_rng(seed), csr_array(links.code_groups.T)
    of_code, of_group, of_link = (
        random.permutation(size) % _FOLDS for size in (*links.code_groups.shape, links.group_genes.nnz)
    )
    trials = defaultdict(list)
    for fold in range(_ROUNDS):
        code_groups, some_links = _without_rows(links.code_groups, of_code == fold), links.group_genes.copy()
        some_links.data[of_link == fold] = 0
        some_links.eliminate_zeros()
        whole_groups = _without_rows(links.group_genes, of_group == fold)
        trials["codes held out"].append(
            Trial(links._replace(code_groups=code_groups), csr_array(members - code_groups.T))
        )
        trials["links held out"].append(Trial(links._replace(group_genes=some_links), members))
        trials["groups held out"].append(Trial(links._replace(group_genes=whole_groups), members))
    return trials


def _without_rows(matrix: csr_array, rows: Bools) -> csr_array:
    kept = csr_array(matrix * ~rows[:, None])
    kept.eliminate_zeros()
    return kept


def _to_find(links: GeneLinks, trial: Trial) -> tuple[Bools, Bools]:
    """(queries, genes): those that a query lost; and those that it kept or that have no vector."""
    kept = trial.kept.code_genes
    had, has = ((trial.queries @ each).toarray() > 0 for each in (links.code_genes, kept))
    return had & ~has, has | (kept.sum(axis=0) == 0)


def _scores(methods: Methods, trial: Trial) -> dict[str, Floats]:
    """(queries, genes) by each method."""
    stays, genes = methods.corpus.stays, GeneProfiles.of(trial.kept.code_genes)
    codes, profiles = methods.fitted.with_genes(genes)
    scores = {DAG2D: pooled(codes, trial.queries, stays) @ profiles.T}
    queries, weights = csr_array(trial.queries * stays).astype(np.float32), csr_array(genes.codes * stays)
    for method, scorer in (methods.embedded(borrow=methods.settings.borrow) | methods.counted).items():
        scores[method] = scorer(queries) @ weights.T / np.maximum(weights.sum(axis=1), 1)
    by_gene = {method: each[:, genes.of_gene] for method, each in scores.items()}
    return by_gene | {FREQUENCY: np.tile(trial.kept.group_genes.sum(axis=0), (trial.queries.shape[0], 1))}
