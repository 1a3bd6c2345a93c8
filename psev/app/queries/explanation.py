"""Why a node scores as it does in a PSEV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np

from psev.app.queries.entry_points import EntryPoint, entry_point
from psev.app.queries.lookup import find_entry_point, find_node
from psev.app.queries.parameters import About, Direct, Exclude, Limit, NodeText, Offset, Target
from psev.app.queries.paths import Path, PathFinder
from psev.app.queries.ranking import links_to_any
from psev.app.queries.results import NodeLabel, Page, check_choice, check_range, page
from psev.app.storage.run import Run
from psev.core.arrays import Floats
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_PATHS_EACH, MAX_PATHS, MAX_PATHS_EACH
from psev.engine.psev.explanation import Split, paper_contributions, paper_count
from psev.engine.psev.scores import best

Method = Literal["exact", "paper"]


@dataclass
class Carrier(NodeLabel):
    """An entry point that carries weight to the target."""

    rank: int
    share: float
    """Its part of `excess`. With the paper's method, its contribution, which is a part of nothing."""
    weight: float
    """Its weight in the cohort's restart, to two digits."""
    population_weight: float
    """Its weight in the restart of all patients, or of `versus`, to two digits."""
    links: list[str]
    """The types of the edges that already join it to the source."""
    total_paths: int
    paths: list[Path]
    """Its likeliest shortest paths to the target."""


@dataclass
class Shares(Page):
    target: NodeLabel
    value: float
    """The target's value in the source's PSEV."""
    population_value: float
    """The target's value in the PSEV of all patients, or of a cohort's `versus`."""
    excess: float
    """`value` less `population_value`. The exact shares of all entry points add up to it."""
    rest: float | None
    """The sum of the exact shares that are not on this page."""
    items: list[Carrier]

    def rows(self) -> list[dict[str, Any]]:
        columns = ("id", "name", "type", "rank", "share", "weight", "population_weight")
        return [
            {name: getattr(item, name) for name in columns} | {"paths": "\n".join(map(str, item.paths))}
            for item in self.items
        ]

    def summary(self, others: str) -> str:
        text = (
            f"{self.target.name} ({self.target.id}) has {self.value:.3g} in this PSEV "
            f"and {self.population_value:.3g} in that of {others}."
        )
        if self.rest is not None:
            text += f" Of the difference, {self.excess:.3g}, the entry points not shown have {self.rest:.3g}."
        return text


@dataclass
class Explanation(Shares):
    source: EntryPoint
    method: Method

    def remarks(self) -> list[str]:
        return [*self.source.remarks(), self.summary("all patients")]


def explain(
    run: Run,
    source: NodeText,
    target: Target,
    *,
    method: Annotated[Method, About("Exact shares, or the paper's variant.")] = "exact",
    paths: Annotated[int, About("Paths per entry point.", most=MAX_PATHS_EACH)] = DEFAULT_PATHS_EACH,
    direct: Direct = True,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_CARRIERS,
    offset: Offset = 0,
) -> Explanation:
    """The entry points that lift `target` in the PSEV of `source`, each with up to `paths` paths.

    `direct` and `exclude` choose among the paths, and change no share.
    """
    check_choice("method", method, get_args(Method))
    graph, psevs = run.graph, run.psevs
    row, node = find_entry_point(run, source), find_node(run, target)
    by_paper = None
    if method == "paper":
        by_paper = paper_contributions(psevs.restarts, row, graph.adjacency, graph.type_numbers, psevs.nodes, node)
    restarts, finder = (psevs.restarts[row], psevs.population_restart), PathFinder(graph, direct, exclude)
    shares = shares_of(
        run, restarts, [psevs.entry_points[row].node], node, finder, paths, page(limit, offset), by_paper
    )
    return Explanation(**vars(shares), source=entry_point(run, row), method=method)


def shares_of(
    run: Run,
    restarts: tuple[Floats, Floats],
    sources: Sequence[int],
    node: int,
    finder: PathFinder,
    paths: int,
    shown: slice,
    by_paper: Floats | None = None,
) -> Shares:
    """How the node's value differs between the two restarts. `links` are those to the `sources`."""
    graph, psevs, (weights, usual_weights) = run.graph, run.psevs, restarts
    check_range("paths", paths, MAX_PATHS_EACH)
    check_range("paths times limit", paths * min(shown.stop - shown.start, len(psevs.nodes)), MAX_PATHS)
    split = Split.of(weights, usual_weights, psevs.basis[:, node], psevs.basis_sums)
    shares = split.shares if by_paper is None else by_paper
    rows = np.flatnonzero(shares if by_paper is None else shares > 0)
    total = len(rows) if by_paper is None else min(len(rows), paper_count(len(shares)))
    rows = rows[best(shares[rows], min(shown.stop, total), graph.id_order[psevs.nodes[rows]])[shown]]

    columns = (psevs.nodes[rows], shares[rows], weights[rows], usual_weights[rows])
    links = links_to_any(graph, sources, psevs.nodes[rows])
    items = [
        Carrier(
            *(*graph.label(carrier), shown.start + place + 1, share, _rough(weight), _rough(usual), links[place]),
            *finder.between(carrier, node, slice(0, paths)),
        )
        for place, (carrier, share, weight, usual) in enumerate(zip(*(each.tolist() for each in columns), strict=True))
    ]
    value, usual_value = float(split.cohort.sum()), float(split.population.sum())
    rest = float(np.delete(shares, rows).sum()) if by_paper is None else None
    target = NodeLabel(*graph.label(node))
    return Shares(run.id, run.notice, total, target, value, usual_value, value - usual_value, rest, items)


def _rough(weight: float) -> float:
    """An exact weight times the cohort's size can show that one patient lacks an entry point."""
    return float(f"{weight:.2g}")
