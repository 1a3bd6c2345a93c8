"""Each figure, written once for the explorer, reports and notebooks. A new one is a function and a line here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, get_args

from psev.app.figures import bars, cohorts, evaluation, flow, maps, networks
from psev.app.figures.plot import Plot
from psev.app.models.markers.results import MarkerStudy
from psev.app.queries.candidates import Candidates
from psev.app.queries.cohorts.contrast import CohortCount, CohortExplanation, CohortRanking
from psev.app.queries.cohorts.signatures import Signature
from psev.app.queries.cohorts.trends import Trend
from psev.app.queries.coverage import Coverage
from psev.app.queries.embedded import EmbeddedNeighbours
from psev.app.queries.entry_points import EntryPoints
from psev.app.queries.evaluation import Evaluation, Heatmap
from psev.app.queries.explanation import Explanation
from psev.app.queries.maps import Map
from psev.app.queries.neighbours import Neighbours
from psev.app.queries.paths import Paths
from psev.app.queries.ranking import Ranking, Vector
from psev.app.queries.results import Result, check_choice
from psev.core.errors import QueryError

_DRAWERS: dict[type, Callable[[Any], list[Plot]]] = {
    Ranking: bars.ranking,
    Vector: bars.whole_vector,
    Signature: bars.whole_vector,
    Neighbours: bars.neighbours,
    EmbeddedNeighbours: bars.neighbours,
    Map: maps.embedding_map,
    Candidates: bars.candidates,
    EntryPoints: bars.entry_points,
    Coverage: bars.coverage,
    CohortCount: bars.attrition,
    Explanation: flow.explanation,
    CohortExplanation: flow.cohort_explanation,
    Paths: flow.paths,
    CohortRanking: cohorts.cohort,
    Trend: cohorts.trend,
    Evaluation: evaluation.evaluation,
    Heatmap: evaluation.heatmap,
    MarkerStudy: networks.study,
}


@dataclass
class Plots(Result):
    items: list[Plot]
    """Empty if there is nothing to draw."""


def has_figures(kind: object) -> bool:
    """Of a result's type, or of every type in a union."""
    return all(each in _DRAWERS for each in get_args(kind) or [kind])


def figures_of(result: Result) -> Plots:
    if not has_figures(type(result)):
        raise QueryError(f"A result of the type {type(result).__name__} has no figure.", "Use its `to_pandas()`.")
    return Plots(result.run, result.notice, _DRAWERS[type(result)](result))


def figure_named(result: Result, id: str | None) -> Plot:
    plots = {plot.id: plot for plot in figures_of(result).items}
    if not plots:
        raise QueryError("This result has nothing to draw.", "Ask for more items, or filter less.")
    check_choice("figure", id := id or next(iter(plots)), list(plots))
    # It is shown with no page around it to carry the notice.
    return replace(plots[id], caption=f"{plots[id].caption} {result.notice or ''}")
