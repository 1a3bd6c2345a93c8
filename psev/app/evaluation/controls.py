"""A PSEV figure with its four controls beside it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from psev.app.evaluation.figures import Figure
from psev.app.evaluation.links import Links
from psev.app.evaluation.study import Scores
from psev.core.arrays import Bools
from psev.engine.evaluation.folds import Hits, Recovery

PSEV = "PSEV"
WITHOUT_PATIENTS = "without patients"
WRONG = "wrong {}"
DEGREE = "degree"
POPULARITY = "popularity (sees others' links)"


def controls_note(query: str, item: str) -> str:
    return (
        f"Controls: `{WITHOUT_PATIENTS}` restarts at the {query} alone; `{WRONG.format(query)}` uses the other "
        f"rankings; `{DEGREE}` orders {item}s by their neighbours in the graph that was walked; `popularity` orders "
        f"them by how many of the links sought they have to another {query}. So popularity sees edges that are deleted "
        "for every other method."
    )


def with_controls(links: Links, scores: Scores, query: str, excluded: Bools | None = None) -> dict[str, Hits]:
    """Each method's hits, the PSEV's first. A query never competes in its own ranking."""
    scores, itself = scores.of(links), links.queries[:, None] == links.items
    recovery = Recovery(links.truth, excluded=itself if excluded is None else itself | excluded)
    # Nor does it head the ranking that it lends to the others.
    z = np.where(itself, -np.inf, scores.with_patients)
    return {
        PSEV: recovery.hits(z),
        WITHOUT_PATIENTS: recovery.hits(scores.without_patients),
        WRONG.format(query): recovery.wrong_hits(z),
        DEGREE: recovery.hits(scores.degree),
        POPULARITY: recovery.hits(links.popularity - links.truth),
    }


def folds(condition: str, measure: str, methods: dict[str, Hits], ours: str = PSEV) -> Iterator[Figure]:
    """Every method but `ours` is a control."""
    for method, hits in methods.items():
        # A mean over many wrong rankings is no binomial count.
        p = None if WRONG.format("") in method else hits.p()
        yield Figure(condition, measure, method, hits.fold, method != ours, *hits.interval(), p, len(hits.found))


def lead(condition: str, measure: str, method: str, own: Hits, wrong: Hits, ours: str = PSEV) -> Figure:
    """A method's fold less that of its rankings for the wrong diseases."""
    name, (low, high) = measure.replace("fold", "lead"), own.lead_interval(wrong)
    return Figure(condition, name, method, own.fold - wrong.fold, method != ours, low, high, n=len(own.found))


def shares(condition: str, measure: str, methods: dict[str, Hits]) -> Iterator[Figure]:
    """The hits as a share of the places at the top."""
    for method, hits in methods.items():
        whole = replace(hits, chance=np.ones(len(hits.found)))
        yield Figure(condition, measure, method, whole.fold, method != PSEV, *whole.interval(), n=len(hits.found))
