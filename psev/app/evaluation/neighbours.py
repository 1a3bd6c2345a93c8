"""How much of the top of a PSEV is what the graph already says."""

from collections.abc import Iterator

import numpy as np

from psev.app.evaluation.controls import controls_note, shares, with_controls
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.links import FEWEST_QUERIES
from psev.app.evaluation.study import WHO_COUNTS, Study
from psev.core.errors import TooLittleDataError
from psev.engine.evaluation.folds import Hits

_MEASURE = "share of the top"
_DESCRIPTION = (
    "An entry point has K neighbours of some node type. This is the share of its PSEV's top K of that type which are "
    "those neighbours. Near 1, a ranking repeats the graph."
)


def first_neighbours(study: Study) -> Iterator[Experiment]:
    graph, types, names = study.graph, study.nodes.type_numbers, list(study.nodes.spans)
    is_entry_point = np.isin(np.arange(len(types)), study.population.entry_points)
    edges = (is_entry_point[graph.source] | is_entry_point[graph.target]) & ~study.gwas
    near = np.concatenate([graph.source[edges], graph.target[edges]])
    far = np.concatenate([graph.target[edges], graph.source[edges]])

    pairs: dict[str, dict[str, Hits]] = {}
    for other in np.unique(types[far[is_entry_point[near]]]).tolist():
        queries, scores = np.unique(near[is_entry_point[near] & (types[far] == other)]), None
        for one in np.flatnonzero(np.bincount(types[queries]) >= FEWEST_QUERIES).tolist():
            links = study.links(names[one], names[other], ~study.gwas)
            scores = scores or study.intact.scores(links.items)
            pairs[f"{names[one]} to {names[other]}"] = with_controls(links, scores, "entry point")
    if not pairs:
        raise TooLittleDataError(
            f"It needs {FEWEST_QUERIES} entry points of one type with edges to one type. {WHO_COUNTS}",
            "Load more records.",
        )

    figures: list[Figure] = [figure for pair in sorted(pairs) for figure in shares(pair, _MEASURE, pairs[pair])]
    notes = [study.population.note, controls_note("entry point", "node")]
    yield Experiment("first-neighbours", "First neighbours in the top ranks", _DESCRIPTION, figures, notes)
