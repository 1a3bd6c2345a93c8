"""Whether PSEVs find edges, with those edges in the graph and without."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from psev.app.evaluation.controls import PSEV, WRONG, controls_note, folds, lead, with_controls
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.links import COMPOUND, Links, type_names, wanted_edges
from psev.app.evaluation.study import Scores, Study, served_scores
from psev.core.identifiers import DISEASE, GENE
from psev.engine.psev.scores import Standard

_METHOD = (
    "Each {0}'s top K {1}s are set against its K links. The fold is the hits over those expected by chance, and p "
    "joins a binomial test per {0} by Fisher's method. `intact` shows only what a PSEV recalls of the graph. "
    "`deleted` shows what it finds without the edges: compare that with the controls."
)


def disease_genes(study: Study) -> Iterator[Experiment]:
    links = study.links(DISEASE, GENE)
    values = study.deleted.scores(links.items, standardised=False)
    conditions = {
        "intact": study.intact.scores(links.items).of(links),
        "deleted": study.deleted.scores(links.items).of(links),
        "deleted, z among diseases": _z_among(values, study.nodes.spans[DISEASE]),
        "deleted, raw value": values,
        "as served": served_scores(study.inputs.run, links),
    }
    figures: list[Figure] = []
    leads = []
    for condition, scores in conditions.items():
        for measure, among in links.gene_sets().items():
            methods = with_controls(among, scores, "disease")
            figures += folds(condition, measure, methods)
            if condition == "deleted":
                leads.append(lead(condition, measure, PSEV, methods[PSEV], methods[WRONG.format("disease")]))
    notes = [
        *_notes(study, links, DISEASE, GENE),
        "`as served` is what `psev rank` gives: all patients, and any GWAS edges, whose genes compete for the top.",
        "`lead` is the PSEV's fold minus the wrong disease's: the part that is knowledge of this disease.",
    ]
    title = "Recovering disease-gene edges"
    yield Experiment("disease-genes", title, _METHOD.format("disease", "gene"), figures + leads, notes)


def disease_diseases(study: Study) -> Iterator[Experiment]:
    yield _recovered(study, "disease-diseases", DISEASE, DISEASE)


def compound_compounds(study: Study) -> Iterator[Experiment]:
    yield _recovered(study, "compound-compounds", COMPOUND, COMPOUND)


def compound_genes(study: Study) -> Iterator[Experiment]:
    yield _recovered(study, "compound-genes", COMPOUND, GENE)


def _recovered(study: Study, id: str, one: str, other: str) -> Experiment:
    links, query, item = study.links(one, other), one.lower(), other.lower()
    deleted = study.deleted if one == DISEASE else study.compound_edges_deleted
    figures: list[Figure] = []
    for condition, walks in {"intact": study.intact, "deleted": deleted}.items():
        scores = walks.scores(links.items)
        for measure, among in (links.gene_sets() if other == GENE else {"fold": links}).items():
            figures += folds(condition, measure, with_controls(among, scores, query))
    title = f"Recovering {query}-{item} edges"
    return Experiment(id, title, _METHOD.format(query, item), figures, _notes(study, links, one, other))


def _z_among(values: Scores, nodes: slice) -> Scores:
    """The paper does not say whether it standardises across all PSEVs, or across the diseases' alone."""
    rows = np.flatnonzero((nodes.start <= values.queries) & (values.queries < nodes.stop))
    z, alone = (Standard.of(each[rows]).z(each[rows]) for each in (values.with_patients, values.without_patients))
    return replace(values, queries=values.queries[rows], with_patients=z, without_patients=alone)


def _notes(study: Study, links: Links, one: str, other: str) -> list[str]:
    sought, deleted = (
        ", ".join(type_names(study.graph, edges))
        for edges in (wanted_edges(study.graph, one, other), study.held_out(one))
    )
    return [
        f"Sought: {links.truth.sum():,} {sought} links, among {len(links.items):,} {other.lower()}s, of which "
        f"{np.count_nonzero(links.popularity):,} have such a link. Deleted: {deleted}.",
        study.population.note,
        controls_note(one.lower(), other.lower()),
    ]
