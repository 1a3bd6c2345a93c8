"""The graph's nodes, and the codes that lead to them."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from psev.api.parameters import Limit, NodeId, NodeType, Offset, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.codes import Code
from psev.app.queries.nodes import Edges, NodeDetail, Nodes
from psev.core.limits import DEFAULT_LIMIT

router = APIRouter(prefix="/v1", tags=["Nodes and codes"], route_class=StrictRoute)


@router.get("/nodes", response_model=Nodes)
def nodes(
    request: Request,
    q: Annotated[str, Query(description="An id, a code or part of a name.", examples=["sclerosis"])] = "",
    type: NodeType = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """Search the nodes. With no `q`, all of them, in the order of a vector."""
    return reply(workspace(request).nodes(q, type=type, limit=limit, offset=offset))


@router.get("/nodes/{id:path}/edges", response_model=Edges)
def edges(
    request: Request,
    id: NodeId,
    type: Annotated[str | None, Query(description="Keep one edge type.", examples=["ASSOCIATES_DaG"])] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """A node's edges, with their sources."""
    return reply(workspace(request).edges(id, type=type, limit=limit, offset=offset))


@router.get("/nodes/{id:path}", response_model=NodeDetail)
def node(request: Request, id: NodeId) -> Response:
    """One node, with its edges counted and the codes that lead to it."""
    return reply(workspace(request).node(id))


@router.get("/codes/{code:path}", response_model=Code)
def code(request: Request, code: Annotated[str, Path(examples=["ICD10CM:E11.9"])]) -> Response:
    """A code's nodes, and the route to each."""
    return reply(workspace(request).code(code))
