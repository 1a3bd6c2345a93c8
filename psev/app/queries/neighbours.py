"""What is near something: among the PSEVs here, and in D2D or DAG2D through `embedded`."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import numpy as np

from psev.app.queries.embedded import EmbeddedNeighbours, embedded_neighbours
from psev.app.queries.entry_points import EntryPoint, entry_point
from psev.app.queries.lookup import find_entry_point
from psev.app.queries.parameters import About, Known, Limit, NodeText, Offset
from psev.app.queries.results import NodeLabel, Page, check_choice, page
from psev.app.storage.run import Run
from psev.core.arrays import Bools
from psev.core.identifiers import DISEASE
from psev.core.limits import DEFAULT_LIMIT
from psev.engine.psev.scores import best

Space = Literal["psev", "d2d", "dag2d"]
SPACES = get_args(Space)
InSpace = Annotated[Space, About("PSEVs; diagnoses by what they come with; or those and genes.")]


@dataclass
class Neighbour(NodeLabel):
    rank: int
    similarity: float
    """The cosine between the two PSEVs' z-scores, from -1 to 1."""
    patients: int
    side_effect_only: bool
    """Whether it is a condition that the graph knows only as a side effect. Those count as diseases here."""
    links: list[str]
    """The types of the edges that already join it to the query."""


@dataclass
class Neighbours(Page):
    query: EntryPoint
    space: Literal["psev"]
    items: list[Neighbour]

    def remarks(self) -> list[str]:
        return self.query.remarks()


def similar(
    run: Run,
    node: NodeText,
    *,
    space: InSpace = "psev",
    type: Annotated[str | None, About("A node type, `Code` or `all`. Default: the query's own.")] = None,
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Neighbours | EmbeddedNeighbours:
    """What is nearest to something, of its own type unless `type` names another or is `all`.

    The space `psev` holds entry points, `d2d` codes and conditions, and `dag2d` those and genes.
    A condition that enters the graph only as a side effect counts as a disease.

    >>> workspace.similar("heart failure", space="dag2d", type="Gene").to_pandas()
    """
    check_choice("space", space, SPACES)
    check_choice("known", known, (None, True, False))
    if space == "psev":
        return _psev_neighbours(run, node, type, known, page(limit, offset))
    return embedded_neighbours(run, node, space, type, known, page(limit, offset))


def entry_points_of_type(run: Run, type: str) -> Bools:
    graph, psevs = run.graph, run.psevs
    if type.casefold() == "all":
        return np.ones(len(psevs.nodes), bool)
    # A graph with no Disease node can still have conditions.
    type = DISEASE if type == DISEASE else graph.node_type(type)
    span = graph.spans.get(type, slice(0, 0))
    wanted = psevs.side_effect_only.copy() if type == DISEASE else np.zeros(len(psevs.nodes), bool)
    wanted[slice(*psevs.nodes.searchsorted([span.start, span.stop]))] = True
    return wanted


def _psev_neighbours(run: Run, node: str, type: str | None, known: bool | None, shown: slice) -> Neighbours:
    graph, psevs = run.graph, run.psevs
    row = find_entry_point(run, node)
    query = psevs.entry_points[row]
    wanted = entry_points_of_type(run, type or (DISEASE if query.side_effect_only else graph.types[query.node]))
    wanted[row] = False

    rows = np.flatnonzero(wanted)
    similarity = psevs.similarity[row]
    count = shown.stop if known is None else len(rows)
    total, rows = len(rows), rows[best(similarity[rows], count, graph.id_order[psevs.nodes[rows]])]
    ranks = np.arange(1, len(rows) + 1)
    if known is not None:
        kept = np.isin(psevs.nodes[rows], graph.neighbours(query.node)) == known
        total, rows, ranks = int(kept.sum()), rows[kept], ranks[kept]
    rows = rows[shown]

    stored = [psevs.entry_points[row] for row in rows.tolist()]
    columns = (ranks[shown].tolist(), similarity[rows].tolist(), graph.links(query.node, psevs.nodes[rows]))
    items = [
        Neighbour(*graph.label(each.node), rank, cosine, each.patients, each.side_effect_only, links)
        for each, rank, cosine, links in zip(stored, *columns, strict=True)
    ]
    return Neighbours(run.id, run.notice, total, entry_point(run, row), "psev", items)
