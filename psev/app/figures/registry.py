"""Which function draws which result. A new figure is a function and a line here; a new ranking needs neither."""

from collections.abc import Callable
from typing import Any

from psev.app.figures import bars, coverage, evaluation, flow, heatmap, maps, networks, trends, volcano
from psev.app.figures.plot import Plot
from psev.app.models.markers.results import MarkerStudy
from psev.app.queries.candidates import Candidates
from psev.app.queries.cohorts.contrast import CohortRanking
from psev.app.queries.cohorts.count import CohortCount
from psev.app.queries.cohorts.explanation import CohortExplanation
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

Drawer = Callable[[Any], list[Plot]]

_DRAWERS: dict[object, Drawer] = {
    Ranking: bars.ranking,
    Vector: bars.whole_vector,
    Signature: bars.whole_vector,
    Neighbours: bars.neighbours,
    EmbeddedNeighbours: bars.neighbours,
    Map: maps.embedding_map,
    Candidates: bars.candidates,
    EntryPoints: bars.entry_points,
    Coverage: coverage.coverage,
    CohortCount: bars.attrition,
    Explanation: flow.explanation,
    CohortExplanation: flow.cohort_explanation,
    Paths: flow.paths,
    CohortRanking: volcano.cohort,
    Trend: trends.trend,
    Evaluation: evaluation.evaluation,
    Heatmap: heatmap.heatmap,
    MarkerStudy: networks.study,
}


def drawer_of(kind: object) -> Drawer | None:
    return _DRAWERS.get(kind) or (bars.any_ranking if bars.scores_of(kind) else None)
