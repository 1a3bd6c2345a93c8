"""Which nodes mark any cohort, against everybody else or a second cohort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from psev.app.queries.cohorts.description import Described
from psev.app.queries.cohorts.gene_sets import Enrichment, Genes
from psev.app.queries.cohorts.sides import Sides
from psev.app.queries.ranking import links_to_any, ranked_page, ranks_within_type
from psev.app.queries.results import NodeLabel, Page, check_choice, check_range, page
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.cohorts import Definition, parsed
from psev.core.comparisons import ADJUST, ADJUSTMENTS, GENE_SET, Adjustment
from psev.core.errors import QueryError
from psev.core.limits import DEFAULT_LIMIT, MAX_INTERVALS

if TYPE_CHECKING:
    from psev.app.cohorts.groups import Association

CohortScore = Literal["effect", "z", "value"]
_RESAMPLES = 200
_AT_ONCE = 25


@dataclass
class CohortNode(NodeLabel):
    rank: int
    """Its place among all nodes of its type, from 1."""
    effect: float | None
    """The cohort's mean signature less that of alike patients in the comparison, in standard deviations."""
    p: float | None
    q: float | None
    """The false discovery rate, among all the nodes of the type asked for."""
    value: float
    z: float
    rank_without_patients: int | None
    """Its rank, by z or value, if the walk restarts only at the defining entry points."""
    from_defining: float
    """The share of its value that comes from the entry points that define the cohort."""
    rank_low: int | None
    rank_high: int | None
    """With `rank_low`, a 95% bootstrap interval over patients."""
    links: list[str]
    """The types of the edges that already join it to a defining entry point."""


@dataclass
class CohortRanking(Page):
    patients: int
    cohort: Described
    versus: Described | None
    defining: list[NodeLabel]
    """The cohort's entry points that its criteria lead to."""
    adjusted_for: list[Adjustment]
    score: CohortScore
    enrichment: Enrichment | None
    notes: list[str]
    items: list[CohortNode]

    def tables(self) -> list[list[dict[str, Any]]]:
        rows = self.rows()
        unused = {name for name in (rows[0] if rows else ()) if all(row[name] is None for row in rows)}
        items = [{name: cell for name, cell in row.items() if name not in unused} for row in rows]
        versus = self.versus.tables("versus") if self.versus else []
        return [*self.cohort.tables("cohort"), *versus, items]

    def remarks(self) -> list[str]:
        hidden = self.cohort.remarks() or (self.versus.remarks() if self.versus else [])
        return self.notes + hidden + ([f"{self.enrichment}"] if self.enrichment else [])


def cohort(
    run: Run,
    cohort: Definition,
    *,
    versus: Definition | None = None,
    type: str | None = None,
    score: CohortScore | None = None,
    statistics: bool = True,
    adjust: str | Sequence[Adjustment] = ADJUSTMENTS,
    without_defining: bool = False,
    intervals: bool = False,
    gene_set: Definition | list[str] | None = None,
    known: bool | None = None,
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
) -> CohortRanking:
    """The nodes that mark a cohort: by effect against `versus` or everybody else, or by z without `statistics`.

    >>> workspace.cohort({"all": ["ICD10CM:E11*", {"attribute": "age", "min": 40}]}, type="Gene").to_pandas()
    """
    check_choice("score", score, (None, *get_args(CohortScore)))
    check_choice("known", known, (None, True, False))
    if not statistics and (versus is not None or score == "effect"):
        raise QueryError("`versus` and the effect need the statistics.", "Leave `statistics` on.")
    graph, span, shown = run.graph, run.graph.span(type), page(limit, offset)
    check_range("limit, with intervals,", limit * intervals, MAX_INTERVALS)
    genes = None if gene_set is None else Genes(run, parsed(GENE_SET, gene_set, "gene set"))
    sides = Sides(run, cohort, versus, without_defining)
    scoring = _Scoring(sides, sides.compare(parsed(ADJUST, adjust, "adjustment")) if statistics else None, score)

    columns = scoring.columns(span)
    total, chosen, ranks = ranked_page(graph, columns[scoring.score], span, shown, known, sides.defining)
    nodes, nothing = chosen + span.start, [None] * len(chosen)
    fields = (
        ranks.tolist(),
        *(
            columns[name][chosen].tolist() if name in columns else nothing
            for name in ("effect", "p", "q", "value", "z")
        ),
        *scoring.from_defining(span, chosen, columns["value"]),
        *(scoring.rank_intervals(span, nodes) if intervals and len(nodes) else (nothing, nothing)),
        links_to_any(graph, sides.defining, nodes),
    )
    items = [CohortNode(*graph.label(node), *figures) for node, *figures in zip(nodes.tolist(), *fields, strict=True)]
    enrichment = None
    if genes:
        of_genes = columns if genes.span == span else scoring.columns(genes.span)
        enrichment = genes.among_top(of_genes[scoring.score], sides.defining)
    adjusted_for = scoring.association.adjusted_for if scoring.association else []
    notes = sides.selector.notes + (genes.notes if genes else [])
    return CohortRanking(
        run.id, run.notice, total, *sides.described(), adjusted_for, scoring.score, enrichment, notes, items
    )


class _Scoring:
    def __init__(self, sides: Sides, association: "Association | None", score: CohortScore | None) -> None:
        self._sides, self._psevs, self._graph = sides, sides.run.psevs, sides.run.graph
        self.association = association
        self.score: CohortScore = score or ("effect" if association and association.is_compared.any() else "z")

    def columns(self, span: slice) -> dict[str, Floats]:
        values = self._sides.weights @ self._psevs.basis[:, span]
        columns = {"value": values, "z": self._psevs.standard.z(values, span)}
        if self.association:
            columns.update(zip(("effect", "p", "q"), self.association.test(span), strict=True))
            if self.score != "effect" and not self.association.is_compared.any():
                del columns["effect"]  # A zero would read as no difference.
        return columns

    def from_defining(self, span: slice, chosen: Ints, values: Floats) -> tuple[Sequence[int | None], list[float]]:
        """The ranks that the defining entry points give alone, and their share of each value."""
        psevs, rows = self._psevs, self._sides.defining_rows
        if not len(rows):
            return [None] * len(chosen), [0.0] * len(chosen)
        weights = self._sides.weights[rows]
        theirs = weights @ psevs.basis[rows, span]
        alone: Floats = theirs / np.float32(weights @ psevs.basis_sums[rows])
        if self.score != "value":
            alone = psevs.standard_without_patients.z(alone, span)
        shares = np.minimum(theirs[chosen] / np.maximum(values[chosen], 1e-30), 1)
        return ranks_within_type(self._graph, alone, span, chosen + span.start).tolist(), shares.tolist()

    def rank_intervals(self, span: slice, nodes: Ints) -> list[list[int]]:
        """A Poisson bootstrap with a fixed seed, so that one question has one answer."""
        ranks = [ranks_within_type(self._graph, scores, span, nodes) for scores in self._resampled(span)]
        bounds = (np.quantile(ranks, share, axis=0, method=way) for share, way in ((0.025, "lower"), (0.975, "higher")))  # type: ignore[call-overload]
        return [bound.tolist() for bound in bounds]

    def _resampled(self, span: slice) -> Iterator[Floats]:
        random, people = np.random.default_rng(0), self._sides.people
        for _ in range(_RESAMPLES // _AT_ONCE):
            if self.association and self.score == "effect":
                draws = (random.poisson(size=len(self.association.weights)) for _ in range(_AT_ONCE))
                yield from self.association.resampled_effects(span, draws)
            else:
                weights = [self._sides.walkers.weights(random.choice(people, len(people))) for _ in range(_AT_ONCE)]
                values = np.array(weights) @ self._psevs.basis[:, span]
                yield from values if self.score == "value" else self._psevs.standard.z(values, span)
