"""Whether PSEVs place side effects in the body, which the graph does not."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from psev.app.evaluation.controls import controls_note, folds, with_controls
from psev.app.evaluation.figures import Experiment, Figure
from psev.app.evaluation.links import FEWEST_QUERIES, Links
from psev.app.evaluation.study import Scores, Study, Walks
from psev.core.arrays import Floats
from psev.core.errors import TooLittleDataError
from psev.core.identifiers import SIDE_EFFECT
from psev.engine.evaluation.graphs import between, without
from psev.loaders.side_effect_sites import ANATOMY

_DESCRIPTION = (
    "Each side effect's top K anatomy nodes are set against its K links in your gold file. `own PSEV` ranks by z, for "
    "side effects that are entry points. `across PSEVs` ranks by how the two nodes' z-scores correlate over all PSEVs, "
    "which serves any side effect."
)


def side_effect_anatomy(study: Study) -> Iterator[Experiment]:
    if not study.sites:
        raise TooLittleDataError(
            "There is no gold file of side effect to anatomy links.",
            "Name one as `side_effect_anatomy` under [evaluation] in psev.toml.",
        )
    effect, site = np.array(study.sites.pairs).T
    if len(set(effect)) < FEWEST_QUERIES:
        raise TooLittleDataError(f"It needs {FEWEST_QUERIES} side effects in the gold file.", "Add some.")
    types, stated = (SIDE_EFFECT, ANATOMY), between(study.graph, SIDE_EFFECT, ANATOMY)
    every = Links.of_pairs(study.nodes, effect, site, types, effect)
    walks = study.walk("anatomy deleted", without(study.graph, stated | study.gwas)) if stated.any() else study.intact

    figures: list[Figure] = []
    sites = walks.scores(every.items)
    with suppress(TooLittleDataError):
        entering = Links.of_pairs(study.nodes, effect, site, types, study.population.entry_points)
        figures += folds("own PSEV", "fold", with_controls(entering, sites, "side effect"))
    figures += folds("across PSEVs", "fold", with_controls(every, _correlations(walks, every, sites), "side effect"))
    notes = [
        f"Sought: {every.truth.sum():,} links. Any edges that join the two types in the graph are deleted.",
        *study.sites.notes,
        study.population.note,
        controls_note("side effect", "anatomy node"),
    ]
    yield Experiment("side-effect-anatomy", "Placing side effects in the body", _DESCRIPTION, figures, notes)


def _correlations(walks: Walks, links: Links, sites: Scores) -> Scores:
    effects = walks.scores(links.queries)
    columns = effects.items.searchsorted(links.queries)

    def correlated(effect_z: Floats, site_z: Floats) -> Floats:
        products: Floats = np.einsum("ei,ej->ij", effect_z[:, columns], site_z)
        return products / len(site_z)

    with_patients = correlated(effects.with_patients, sites.with_patients)
    alone = correlated(effects.without_patients, sites.without_patients)
    return Scores(links.queries, sites.items, with_patients, alone, sites.degree)
