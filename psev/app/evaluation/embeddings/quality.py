"""Whether neighbours are of a kind, and whether a stay's codes point to the one that was hidden."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from psev.app.evaluation.embeddings.methods import Methods, mean_figure
from psev.app.evaluation.figures import Experiment, Figure
from psev.core.arrays import Ints
from psev.core.privacy import rounded_count
from psev.engine.embeddings.measures import GUESSES, NEIGHBOURS, Riddles, Scorer, same_group

SAME_GROUP = f"same group in top {NEIGHBOURS}"
SAME_GROUP_APART = f"same group in top {NEIGHBOURS}, other ICD categories only"
HIDDEN = f"hidden code in top {GUESSES}"
HIDDEN_RARE = f"hidden rare code in top {GUESSES}"
_RARE_STAYS = 50
_BLOCKS = 200


def quality(methods: Methods, riddles: Riddles, group: Ints) -> Experiment:
    conditions = {
        "with borrowing": methods.embedded(borrow=True),
        "without borrowing": methods.embedded(borrow=False) | methods.counted,
    }
    figures = [
        figure
        for condition, scorers in conditions.items()
        for method, scorer in scorers.items()
        for figure in _figures(methods, riddles, group, condition, method, methods.corpus.twins.within_systems(scorer))
    ]
    notes = [] if (group >= 0).any() else ["CCS groups come with the GWAS Catalog, so they are not measured here."]
    least = max(methods.corpus.inputs.min_patients, _BLOCKS)
    notes += [
        f"There is no figure for '{measure}': it needs {least} held-out stays with such a code, and there are fewer."
        for measure in (HIDDEN, HIDDEN_RARE)
        if all(figure.measure != measure for figure in figures)
    ]
    return Experiment(
        "d2d-quality",
        "D2D on held-out stays",
        f"Each method is trained on nine tenths of the people, with {len(group):,} codes. One code is hidden in each "
        "stay of the others, and is sought by its similarity to the rest; a rare one is in fewer than "
        f"{_RARE_STAYS} training stays. The group is a code's CCS or CCSR group. Codes of one ICD category mostly "
        "share it, so borrowing raises that measure by construction, though not among other categories.",
        figures,
        notes + methods.notes,
    )


def _figures(
    methods: Methods, riddles: Riddles, group: Ints, condition: str, method: str, scorer: Scorer
) -> Iterator[Figure]:
    corpus, least = methods.corpus, methods.corpus.inputs.min_patients
    if len(grouped := group[group >= 0]):
        for measure, apart in ((SAME_GROUP, np.arange(len(group))), (SAME_GROUP_APART, corpus.family.category)):
            figure = mean_figure(condition, measure, method, same_group(scorer, group, apart), grouped)
            yield replace(figure, n=len(grouped))
    solved = riddles.solved(scorer)
    for measure, values in ((HIDDEN, solved), (HIDDEN_RARE, solved[corpus.stays[riddles.hidden] < _RARE_STAYS])):
        if len(values) >= max(least, _BLOCKS):
            figure = mean_figure(condition, measure, method, values, np.arange(len(values)) % _BLOCKS)
            # Rounded, or the share times the stays would give small counts.
            yield replace(figure, value=round(figure.value, 3), n=rounded_count(len(values), least))
