"""Recovery as the deleted edges return to the graph."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from psev.app.evaluation.controls import controls_note, folds, with_controls
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.links import FEWEST_QUERIES, Links, type_names, wanted_edges
from psev.app.evaluation.study import Scores, Study
from psev.core.arrays import Bools
from psev.core.errors import TooLittleDataError
from psev.core.identifiers import DISEASE, GENE
from psev.engine.evaluation.graphs import between, linked, of_types, without

SHARES = (0.25, 0.5, 0.75)
MOST_TYPES = 4

_CURVE = (
    "A growing random share of the deleted disease-gene and disease-disease edges returns. For each edge type, `all` "
    "seeks every link, and so rises by recall alone. `hidden` seeks those that are still deleted, among genes with no "
    "edge to the disease. Folds are among all genes."
)
_BY_TYPE = (
    "All deleted edges of one type return, and the disease-gene links of `disease-genes` are sought. `all` seeks every "
    "link, and so rises where the type repeats them. `hidden` leaves out the genes that a returned edge joins to the "
    "disease. Folds are among all genes."
)


def added_back(study: Study) -> Iterator[Experiment]:
    sought, held_out = study.links(DISEASE, GENE), study.held_out(DISEASE)
    notes = [controls_note("disease", "gene")]
    figures = list(_curve(study, sought, held_out))
    yield Experiment("added-back", "Adding the edges back", _CURVE, figures, notes)

    figures = []
    for type in type_names(study.graph, held_out & ~wanted_edges(study.graph, DISEASE, GENE))[:MOST_TYPES]:
        back = held_out & of_types(study.graph, [type])
        scores = study.walk(f"{type} back", without(study.graph, held_out & ~back)).scores(sought.items)
        figures += _all_and_hidden(study, f"{type} back", "fold", sought, scores, back)
    if figures:
        yield Experiment("added-back-by-type", "Adding one type of edge back", _BY_TYPE, figures, notes)


def _curve(study: Study, sought: Links, held_out: Bools) -> Iterator[Figure]:
    graph, own = study.graph, held_out & ~study.gwas
    to_genes, by_type = own & between(graph, DISEASE, GENE), {}
    for type in type_names(graph, to_genes)[:MOST_TYPES]:
        with suppress(TooLittleDataError):
            by_type[type] = study.links(DISEASE, GENE, to_genes & of_types(graph, [type]))
    turn = np.random.default_rng(0).random(len(own))
    for share in (0, *SHARES, 1):
        condition, back = f"{share:.0%} back", own & (turn < share)
        if share in SHARES:
            scores = study.walk(condition, without(graph, held_out & ~back)).scores(sought.items)
        else:
            scores = (study.intact if share else study.deleted).scores(sought.items)
        for type, links in by_type.items():
            yield from _all_and_hidden(study, condition, f"{type} fold", links, scores, back)


def _all_and_hidden(
    study: Study, condition: str, measure: str, links: Links, scores: Scores, back: Bools
) -> Iterator[Figure]:
    yield from folds(condition, f"{measure}, all", with_controls(links, scores, "disease"))
    joined = linked(study.graph, back, links.queries, links.items)
    left = np.flatnonzero((links.truth & ~joined).any(axis=1))
    if len(left) >= FEWEST_QUERIES:
        hidden = with_controls(links.of_queries(left), scores, "disease", joined[left])
        yield from folds(condition, f"{measure}, hidden", hidden)
