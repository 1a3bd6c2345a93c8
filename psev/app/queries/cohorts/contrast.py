"""Which nodes mark any cohort, against everybody else or a second cohort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from psev.app.cohorts.selection import Selection, Selector
from psev.app.queries.cohorts.description import Described, describe
from psev.app.queries.cohorts.gene_sets import Enrichment, Genes
from psev.app.queries.explanation import Shares, shares_of
from psev.app.queries.lookup import find_node
from psev.app.queries.paths import PathFinder
from psev.app.queries.ranking import links_to_any, ranked_page, ranks_within_type
from psev.app.queries.results import NodeLabel, Page, Result, check_choice, check_range, flat, page
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.cohorts import ADJUST, ADJUSTMENTS, COHORT, GENE_SET, Adjustment, Definition, parsed
from psev.core.errors import QueryError
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_LIMIT, DEFAULT_PATHS_EACH, MAX_INTERVALS
from psev.core.privacy import shown_count

if TYPE_CHECKING:
    from psev.app.cohorts.groups import Association

CohortScore = Literal["effect", "z", "value"]
_RESAMPLES = 200
_AT_ONCE = 25


@dataclass
class CohortCount(Result):
    patients: int
    cohort: Described
    notes: list[str]

    def rows(self) -> list[dict[str, Any]]:
        return [flat(step) for step in self.cohort.attrition]

    def tables(self) -> list[list[dict[str, Any]]]:
        return self.cohort.tables("cohort")

    def remarks(self) -> list[str]:
        return self.notes + self.cohort.remarks()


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


@dataclass
class CohortExplanation(Shares):
    patients: int
    cohort: Described
    versus: Described | None
    defining: list[NodeLabel]
    notes: list[str]

    def tables(self) -> list[list[dict[str, Any]]]:
        renamed = {"population_weight": "versus_weight"} if self.versus else {}
        return [[{renamed.get(name, name): cell for name, cell in row.items()} for row in self.rows()]]

    def remarks(self) -> list[str]:
        others = f"the second cohort ({self.versus.definition})" if self.versus else "all patients"
        return [f"{self.cohort.definition}: {self.patients:,} patients.", *self.notes, self.summary(others)]


def count_cohort(run: Run, cohort: Definition) -> CohortCount:
    """How many patients meet the criteria, with the attrition and their ages and sexes."""
    selector = Selector(run)
    selection = selector.select(parsed(COHORT, cohort))
    selector.require_enough(selection.members, "The cohort")
    described = describe(run, selection)
    return CohortCount(run.id, run.notice, described.patients, described, selector.notes)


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
    sides = _Sides(run, cohort, versus, without_defining)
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


def explain_cohort(
    run: Run,
    cohort: Definition,
    target: str,
    *,
    versus: Definition | None = None,
    without_defining: bool = False,
    paths: int = DEFAULT_PATHS_EACH,
    direct: bool = True,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_CARRIERS,
    offset: int = 0,
) -> CohortExplanation:
    """The entry points that lift `target` in a cohort's PSEV over that of `versus`, or of all patients."""
    node, finder, shown = find_node(run, target), PathFinder(run.graph, direct, exclude), page(limit, offset)
    sides = _Sides(run, cohort, versus, without_defining)
    patients = sides.walkers.patients
    others = np.flatnonzero(patients.entry_counts) if versus is None else sides.others()
    restarts = (patients.mean_restart(sides.people), patients.mean_restart(others))
    shares = shares_of(run, restarts, sides.defining, node, finder, paths, shown)
    sides.selector.note("The shares split the plain difference, which is not adjusted as the effect is.")
    fields: tuple[Any, ...] = (*vars(shares).values(), *sides.described(), sides.selector.notes)
    return CohortExplanation(*fields)


class _Sides:
    """A cohort and its comparison group. Somebody in both stays in the cohort."""

    def __init__(self, run: Run, cohort: Definition, versus: Definition | None, without_defining: bool) -> None:
        from psev.app.cohorts.groups import Walkers  # SciPy is slow to import.

        self.run = run
        self.selector = selector = Selector(run)
        self._cohort = selector.select(parsed(COHORT, cohort))
        self._versus = None if versus is None else selector.select(parsed(COHORT, versus, "versus"))
        if self._versus and (both := int(np.count_nonzero(self._versus.members & self._cohort.members))):
            selector.note(
                f"Patients in both groups, who count in the cohort alone: {shown_count(both, run.min_patients)}."
            )
            outside = Selection("not in the cohort", ~self._cohort.members)
            parts = (*(self._versus.parts or (self._versus,)), outside)
            self._versus = Selection(self._versus.text, self._versus.members & outside.members, None, parts)
        self.walkers: Walkers = Walkers(run, selector, without_defining)
        self.people = self.walkers.among(self._cohort.members, "The cohort")
        self.weights = self.walkers.weights(self.people)
        self.defining_rows = self.walkers.defining_in(self.weights)
        self.defining: list[int] = run.psevs.nodes[self.defining_rows].tolist()

    def others(self) -> Ints:
        if self._versus:
            return self.walkers.among(self._versus.members, "The comparison group")
        return self.walkers.among(~self._cohort.members, "The comparison group (everybody else)")

    def compare(self, adjust: Sequence[Adjustment]) -> "Association":
        from psev.app.cohorts.groups import Association

        in_pool = np.zeros(self.run.records.people, bool)
        in_pool[self.people] = in_pool[self.others()] = True
        pool = np.flatnonzero(in_pool)
        is_member = self._cohort.members[pool]
        association = Association(self.walkers, pool, is_member.astype(float), adjust, is_cohort=True)
        association.explain_in(self.selector, "the second cohort" if self._versus else "everybody else")
        return association

    def described(self) -> tuple[int, Described, Described | None, list[NodeLabel]]:
        cohort, versus = describe(self.run, self._cohort), describe(self.run, self._versus) if self._versus else None
        return cohort.patients, cohort, versus, [NodeLabel(*self.run.graph.label(node)) for node in self.defining]


class _Scoring:
    def __init__(self, sides: _Sides, association: "Association | None", score: CohortScore | None) -> None:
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
