"""Why a node scores as it does in a PSEV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from psev.app.queries.entry_points import EntryPoint, entry_point
from psev.app.queries.lookup import find_entry_point, find_node
from psev.app.queries.paths import Path, PathFinder
from psev.app.queries.results import NodeLabel, Page, check_choice, check_range, page
from psev.app.storage.run import Run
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
    """Its weight in the restart of all patients, to two digits."""
    links: list[str]
    """The types of the edges that already join it to the source."""
    total_paths: int
    paths: list[Path]
    """Its likeliest shortest paths to the target."""


@dataclass
class Explanation(Page):
    source: EntryPoint
    target: NodeLabel
    method: Method
    value: float
    """The target's value in the source's PSEV."""
    population_value: float
    """The target's value in the PSEV of all patients."""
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

    def remarks(self) -> list[str]:
        text = (
            f"{self.target.name} ({self.target.id}) has {self.value:.3g} in this PSEV "
            f"and {self.population_value:.3g} in that of all patients."
        )
        if self.rest is not None:
            text += f" Of the difference, {self.excess:.3g}, the entry points not shown have {self.rest:.3g}."
        return [*self.source.remarks(), text]


def explain(
    run: Run,
    source: str,
    target: str,
    *,
    method: Method = "exact",
    paths: int = DEFAULT_PATHS_EACH,
    direct: bool = True,
    exclude: Sequence[str] = (),
    limit: int = DEFAULT_CARRIERS,
    offset: int = 0,
) -> Explanation:
    """The entry points that lift `target` in the PSEV of `source`, each with up to `paths` paths.

    `direct` and `exclude` choose among the paths, and change no share.
    """
    check_choice("method", method, get_args(Method))
    check_range("paths", paths, MAX_PATHS_EACH)
    graph, psevs, shown = run.graph, run.psevs, page(limit, offset)
    check_range("paths times limit", paths * min(limit, len(psevs.nodes)), MAX_PATHS)
    row, node = find_entry_point(run, source), find_node(run, target)
    finder = PathFinder(graph, direct, exclude)

    weights = psevs.restarts[row]
    split = Split.of(weights, psevs.population_restart, psevs.basis[:, node], psevs.basis_sums)
    if method == "exact":
        shares = split.shares
        rows = np.flatnonzero(shares)
        total = len(rows)
    else:
        shares = paper_contributions(psevs.restarts, row, graph.adjacency, graph.type_numbers, psevs.nodes, node)
        rows = np.flatnonzero(shares > 0)
        total = min(len(rows), paper_count(len(shares)))
    rows = rows[best(shares[rows], min(shown.stop, total), graph.id_order[psevs.nodes[rows]])[shown]]

    columns = (psevs.nodes[rows], shares[rows], weights[rows], psevs.population_restart[rows])
    links = graph.links(psevs.entry_points[row].node, psevs.nodes[rows])
    items = [
        Carrier(
            *(*graph.label(carrier), offset + place + 1, share, _rough(weight), _rough(usual), links[place]),
            *finder.between(carrier, node, slice(0, paths)),
        )
        for place, (carrier, share, weight, usual) in enumerate(zip(*(each.tolist() for each in columns), strict=True))
    ]
    value, population_value = float(split.cohort.sum()), float(split.population.sum())
    return Explanation(
        run=run.id,
        notice=run.notice,
        total=total,
        source=entry_point(run, row),
        target=NodeLabel(*graph.label(node)),
        method=method,
        value=value,
        population_value=population_value,
        excess=value - population_value,
        rest=float(np.delete(shares, rows).sum()) if method == "exact" else None,
        items=items,
    )


def _rough(weight: float) -> float:
    """An exact weight times the cohort's size can show that one patient lacks an entry point."""
    return float(f"{weight:.2g}")
