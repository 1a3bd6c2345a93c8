"""Entry points, their PSEVs and their neighbours."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import Known, Limit, NodeId, NodeType, Offset, quick_reply, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.embedded import EmbeddedNeighbours
from psev.app.queries.entry_points import EntryPoints
from psev.app.queries.maps import Map
from psev.app.queries.neighbours import Neighbours, Space
from psev.app.queries.ranking import Ranking, Score, Vector
from psev.core.limits import DEFAULT_LIMIT, MAX_LIMIT

router = APIRouter(prefix="/v1", tags=["PSEVs"], route_class=StrictRoute)

_FILE_TYPES = {"csv": "text/csv", "npy": "application/octet-stream"}


@router.get(
    "/psev/{id:path}/vector",
    response_model=Vector,
    responses={200: {"content": {media_type: {} for media_type in _FILE_TYPES.values()}}},
)
def vector(
    request: Request, id: NodeId, score: Score = "value", format: Literal["json", "csv", "npy"] = "json"
) -> Response:
    """The whole vector, in the order of `/v1/nodes`. The header `Psev-Run` names the run."""
    result = workspace(request).vector(id, score=score)
    if format == "json":
        response = reply(result)
    else:
        response = Response(result.to_csv() if format == "csv" else result.to_npy(), media_type=_FILE_TYPES[format])
    response.headers["Psev-Run"] = result.run
    return response


@router.get("/psev/{id:path}", response_model=Ranking)
async def rank(
    request: Request,
    id: NodeId,
    type: NodeType = None,
    score: Score = "z",
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """The nodes that mark an entry point's cohort, best first."""
    query = partial(workspace(request).rank, id, type=type, score=score, known=known, limit=limit, offset=offset)
    return await quick_reply(request, query, id, items=offset + limit)


@router.get("/similar/{id:path}", response_model=Neighbours | EmbeddedNeighbours)
async def similar(
    request: Request,
    id: NodeId,
    space: Space = "psev",
    type: Annotated[str | None, Query(description="A node type, `Code` or `all`. Default: the query's own.")] = None,
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """The nearest entry points (`psev`), codes and conditions (`d2d`), or those and genes (`dag2d`).

    A condition that enters only as a side effect counts as a disease.
    """
    query = partial(workspace(request).similar, id, space=space, type=type, known=known, limit=limit, offset=offset)
    return await quick_reply(request, query, id, items=offset + limit)


@router.get("/map", response_model=Map)
def embedding_map(
    request: Request,
    space: Space = "psev",
    type: Annotated[str | None, Query(description="Keep one node type, or `Code`.", examples=["Disease"])] = None,
    limit: Limit = MAX_LIMIT,
    offset: Offset = 0,
) -> Response:
    """A space in two dimensions, the commonest items first. An item has the same place whatever the `type`."""
    return reply(workspace(request).embedding_map(space=space, type=type, limit=limit, offset=offset))


@router.get("/entry-points", response_model=EntryPoints)
def entry_points(request: Request, type: NodeType = None, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Response:
    """The nodes that have a PSEV, those with most patients first."""
    return reply(workspace(request).entry_points(type=type, limit=limit, offset=offset))
