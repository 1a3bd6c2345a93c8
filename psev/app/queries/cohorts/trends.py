"""Which nodes rise or fall with a measurement, as the PSEV paper asks of BMI."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from psev.app.cohorts.selection import Selector
from psev.app.queries.cohorts.gene_sets import Enrichment, Genes
from psev.app.queries.lookup import find_node
from psev.app.queries.ranking import ranked_page, ranks_within_type
from psev.app.queries.results import Documented, NodeLabel, Page, check_choice, check_range, flat, page
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.cohorts import COHORT, Definition, parsed
from psev.core.comparisons import ADJUST, ADJUSTMENTS, GENE_SET, VARIABLE, Adjustment
from psev.core.errors import QueryError
from psev.core.limits import DEFAULT_LIMIT, DEFAULT_QUANTILES, MAX_FOLLOWED, MAX_GROUPS
from psev.engine.psev.scores import best

TrendScore = Literal["effect", "slope"]
_TOP = 5


@dataclass
class Group(Documented):
    label: str
    patients: int
    mean: float
    top: list[str]
    """The names of the nodes that stand highest in its PSEV, beside the other groups'."""
    enrichment: Enrichment | None


@dataclass
class TrendNode(NodeLabel):
    rank: int
    effect: float
    """The correlation of patients' signatures with the variable itself, among alike patients."""
    p: float
    q: float
    slope: float
    """The places that it gains per unit of the variable, from a line through `ranks` and the groups' means."""
    r: float
    """That line's correlation. It is positive if the node climbs."""
    ranks: list[int]
    """Its rank in each group's PSEV, among the nodes of its type."""


@dataclass
class Trend(Page):
    variable: str
    patients: int
    groups: list[Group]
    defining: list[NodeLabel]
    """The entry points that the variable or the criteria lead to."""
    adjusted_for: list[Adjustment]
    score: TrendScore
    followed: list[TrendNode]
    """The nodes asked for by name, each ranked within its own type."""
    notes: list[str]
    items: list[TrendNode]

    def rows(self) -> list[dict[str, Any]]:
        return [self._row(item) for item in self.items]

    def tables(self) -> list[list[dict[str, Any]]]:
        groups = [flat(group, without=["enrichment"]) for group in self.groups]
        return [groups, [self._row(item) for item in self.followed], self.rows()]

    def remarks(self) -> list[str]:
        sets = (f"{group.label}: {group.enrichment}" for group in self.groups if group.enrichment)
        return [f"{self.variable}: {self.patients:,} patients.", *self.notes, *sets]

    def _row(self, item: TrendNode) -> dict[str, Any]:
        ranks = {f"rank {group.label}": rank for group, rank in zip(self.groups, item.ranks, strict=True)}
        return flat(item, without=["ranks"]) | ranks


def trend(
    run: Run,
    variable: Definition,
    *,
    cohort: Definition | None = None,
    bounds: Sequence[float] | None = None,
    quantiles: int | None = None,
    type: str | None = None,
    score: TrendScore = "effect",
    adjust: str | Sequence[Adjustment] = ADJUSTMENTS,
    without_defining: bool = False,
    follow: Sequence[str] = (),
    gene_set: Definition | list[str] | None = None,
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
) -> Trend:
    """The nodes that rise most with a measurement, `age` or `record_size`. A bound belongs to the group above it.

    >>> workspace.trend("BMI", bounds=[18, 24.5, 29.6], type="Disease", follow=["FTO"])
    """
    from psev.app.cohorts.groups import Association, Walkers  # SciPy is slow to import.

    check_choice("score", score, get_args(TrendScore))
    check_range("the number of nodes to follow", len(follow), MAX_FOLLOWED)
    graph, psevs, span, shown = run.graph, run.psevs, run.graph.span(type), page(limit, offset)
    followed = [find_node(run, text) for text in ([follow] if isinstance(follow, str) else follow)]
    genes = None if gene_set is None else Genes(run, parsed(GENE_SET, gene_set, "gene set"))
    selector, measure = Selector(run), parsed(VARIABLE, variable, "variable")
    name, values = (measure, selector.attribute(measure)) if isinstance(measure, str) else selector.values(measure)
    members = ~np.isnan(values)
    if cohort is not None:
        members &= selector.select(parsed(COHORT, cohort)).members
    walkers = Walkers(run, selector, without_defining)
    people = walkers.among(members, f"The cohort with a value of {name}")

    edges = _edges(values[people], bounds, quantiles)
    labels = [f"<{edges[0]:g}", *map("{:g} to <{:g}".format, edges, edges[1:]), f"≥{edges[-1]:g}"]
    group_of = edges.searchsorted(values, "right")
    groups = [
        walkers.among(members & (group_of == number), f"The group {label}", quietly=True)
        for number, label in enumerate(labels)
    ]
    means, weights = np.array([values[group].mean() for group in groups]), np.array(list(map(walkers.weights, groups)))
    adjust = [each for each in parsed(ADJUST, adjust, "adjustment") if each != measure]
    association = Association(walkers, people, values[people], adjust, is_cohort=False)
    association.explain_in(selector, None)

    def z_of(span: slice) -> Floats:
        # About the groups' own mean. That of the stored PSEVs is of sicker people, and would set every rank alike.
        z: Floats = (weights - weights.mean(axis=0)) @ psevs.basis[:, span] * psevs.standard.scale[span]
        return z

    def items_of(span: slice, nodes: Ints | None) -> tuple[list[TrendNode], Floats]:
        z, everything = z_of(span), np.arange(span.start, span.stop)
        ranks = np.array([ranks_within_type(graph, row, span, everything) for row in z])
        effect, p, q = association.test(span)
        slope, r = _line(means, -ranks)
        scores = effect if score == "effect" else slope
        if nodes is None:
            _, chosen, places = ranked_page(graph, scores, span, shown, None, [])
        else:
            chosen, places = nodes - span.start, ranks_within_type(graph, scores, span, nodes)
        columns = (places, *(column[chosen] for column in (effect, p, q, slope, r, ranks.T)))
        rows = zip(*(column.tolist() for column in (chosen + span.start, *columns)), strict=True)
        return [TrendNode(*graph.label(node), *figures) for node, *figures in rows], z

    items, z = items_of(span, None)
    by_type = {type: [node for node in followed if graph.types[node] == type] for type in graph.spans}
    named = [
        item for type, nodes in by_type.items() if nodes for item in items_of(graph.spans[type], np.array(nodes))[0]
    ]
    sources = psevs.nodes[walkers.defining_in(weights.sum(axis=0))].tolist()
    defining = [NodeLabel(*graph.label(node)) for node in sources]
    enriched = [genes.among_top(row, sources) for row in z_of(genes.span)] if genes else [None] * len(groups)
    tops = ([graph.names[span.start + node] for node in best(row, _TOP, graph.id_order[span]).tolist()] for row in z)
    described = [Group(*each) for each in zip(labels, map(len, groups), means.tolist(), tops, enriched, strict=True)]
    return Trend(
        *(run.id, run.notice, span.stop - span.start, name, len(people), described, defining),
        *(association.adjusted_for, score, named, selector.notes + (genes.notes if genes else []), items),
    )


def _edges(values: Floats, bounds: Sequence[float] | None, quantiles: int | None) -> Floats:
    if bounds is not None:
        edges = np.array(bounds, float)
        if quantiles is not None or not (
            0 < len(edges) < MAX_GROUPS and np.isfinite(edges).all() and (np.diff(edges) > 0).all()
        ):
            raise QueryError(
                "The bounds cannot be used.", f"Give 1 to {MAX_GROUPS - 1} rising numbers, and no `quantiles`."
            )
        return edges
    count = DEFAULT_QUANTILES if quantiles is None else quantiles
    if count not in range(2, MAX_GROUPS + 1):
        raise QueryError(f"quantiles is {count}.", f"Give a number from 2 to {MAX_GROUPS}.")
    # Equal values stay together, so a variable with few of them gives fewer groups.
    edges = np.unique(np.quantile(values, np.arange(1, count) / count, method="higher"))
    if not (edges > values.min()).any():
        raise QueryError("Most patients have the same value, so quantiles make one group.", "Give `bounds`.")
    inner: Floats = edges[edges > values.min()]
    return inner


def _line(x: Floats, y: Ints) -> tuple[Floats, Floats]:
    """The least-squares slope of each column of y, and its correlation."""
    across, up = x - x.mean(), y - y.mean(axis=0)
    together, spread = across @ up, np.sqrt((across @ across) * (up * up).sum(axis=0))
    return together / (across @ across), np.divide(together, spread, out=np.zeros_like(spread), where=spread > 0)
