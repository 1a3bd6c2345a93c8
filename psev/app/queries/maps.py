"""Embeddings in two dimensions."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from psev.app.models.embeddings.stored import CODE, embeddings_of
from psev.app.queries.chapters import chapter_of
from psev.app.queries.embedded_lookup import items_of_type
from psev.app.queries.neighbours import SPACES, InSpace, Space, entry_points_of_type
from psev.app.queries.parameters import About, Limit, Offset
from psev.app.queries.remembered import once_per_run
from psev.app.queries.results import NodeLabel, Page, check_choice, page
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.core.limits import MAX_LIMIT
from psev.engine.embeddings.layout import LANDMARKS, lay_out


@dataclass
class Point(NodeLabel):
    x: float
    y: float
    """Both from -1 to 1. Only nearness has a meaning, and far distances have none."""
    group: str
    """To colour by: the ICD chapter of its commonest code, else its type."""
    patients: int | None
    """As `similar` gives them in this space. A gene has none."""


@dataclass
class Map(Page):
    space: Space
    items: list[Point]


class _Drawn(NamedTuple):
    order: Ints  # the space's items, the commonest first
    points: list[Point]  # in that order


def embedding_map(
    run: Run,
    *,
    space: InSpace = "psev",
    type: Annotated[str | None, About("Keep one node type, or `Code`.", "Disease")] = None,
    limit: Limit = MAX_LIMIT,
    offset: Offset = 0,
) -> Map:
    """A space in two dimensions, the commonest items first. An item has the same place whatever the `type`."""
    check_choice("space", space, SPACES)
    shown, type = page(limit, offset), type or "all"
    is_psev = space == "psev"
    wanted = entry_points_of_type(run, type) if is_psev else items_of_type(embeddings_of(run, space), space, type)
    order, points = _draw(run, space)
    kept = np.flatnonzero(wanted[order])
    return Map(run.id, run.notice, len(kept), space, [replace(points[place]) for place in kept[shown].tolist()])


@once_per_run
def _draw(run: Run, space: Space) -> _Drawn:
    # BLAS's own split among threads would move last digits, which t-SNE blows up.
    with threadpool_limits(1, "blas"):
        return _draw_psevs(run) if space == "psev" else _draw_embeddings(run, space)


def _draw_psevs(run: Run) -> _Drawn:
    stored = run.psevs.entry_points
    order = np.argsort([-each.patients for each in stored], kind="stable")
    places = lay_out(run.psevs.similarity[np.ix_(order, order[:LANDMARKS])])
    chosen = zip((stored[row] for row in order), places, strict=True)
    return _Drawn(order, [_point(run.graph.label(each.node), at, each.codes, each.patients) for each, at in chosen])


def _draw_embeddings(run: Run, space: str) -> _Drawn:
    """The commonest codes are the landmarks, as conditions and genes are made of codes."""
    embeddings = embeddings_of(run, space)
    items, points = embeddings.items[: embeddings.size(space)], embeddings.points[space]
    order = np.argsort([-(item.patients or 0) for item in items], kind="stable")
    landmarks = order[embeddings.of_type[CODE][order]][:LANDMARKS]
    rows = np.concatenate([landmarks, np.setdiff1d(np.arange(len(points)), landmarks)])
    places = lay_out(points[rows] @ points[landmarks].T)[np.argsort(rows)]
    chosen = ((items[item], embeddings.codes_of(item)) for item in order)
    return _Drawn(order, [_point(item[:3], places[item.row], codes, item.patients) for item, codes in chosen])


def _point(label: tuple[str, str, str], place: Floats, codes: list[str], patients: int | None) -> Point:
    x, y = (round(each, 4) for each in place.tolist())
    return Point(*label, x, y, next(filter(None, map(chapter_of, codes)), label[2]), patients)
