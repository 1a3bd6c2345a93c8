"""Why a node scores as it does, and how two nodes are joined."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import Direct, Exclude, Limit, Offset, Source, Target, quick_reply, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.explanation import Explanation, Method
from psev.app.queries.paths import Paths
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_PATHS, DEFAULT_PATHS_EACH, MAX_PATHS_EACH

router = APIRouter(prefix="/v1", tags=["Explanations"], route_class=StrictRoute)


@router.get("/paths", response_model=Paths)
async def paths(
    request: Request,
    source: Source,
    target: Target,
    direct: Direct = True,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_PATHS,
    offset: Offset = 0,
) -> Response:
    """The shortest paths between two nodes, the likeliest walk first."""
    query = partial(
        workspace(request).paths, source, target, direct=direct, exclude=exclude, limit=limit, offset=offset
    )
    return await quick_reply(request, query, source, target, items=offset + limit)


@router.get("/explain", response_model=Explanation)
def explain(
    request: Request,
    source: Source,
    target: Target,
    method: Method = "exact",
    paths: Annotated[int, Query(ge=0, le=MAX_PATHS_EACH, description="Paths per entry point.")] = DEFAULT_PATHS_EACH,
    direct: Direct = True,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_CARRIERS,
    offset: Offset = 0,
) -> Response:
    """The entry points that lift the target in the source's PSEV above the population's, each with its paths."""
    return reply(
        workspace(request).explain(
            source, target, method=method, paths=paths, direct=direct, exclude=exclude, limit=limit, offset=offset
        )
    )
