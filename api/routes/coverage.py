"""What the mapping reached and lost."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import Limit, Offset, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.coverage import Coverage
from psev.core.limits import DEFAULT_LIMIT

router = APIRouter(prefix="/v1", tags=["Nodes and codes"], route_class=StrictRoute)


class TsvResponse(Response):
    media_type = "text/tab-separated-values"


@router.get("/coverage", response_model=Coverage)
def coverage(
    request: Request,
    system: Annotated[str | None, Query(description="Keep one code system.", examples=["ICD10CM"])] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """The share of rows, codes and patients that reach a node, and the commonest codes that do not."""
    return reply(workspace(request).coverage(system=system, limit=limit, offset=offset))


@router.get("/coverage/sssom", response_class=TsvResponse)
def sssom(request: Request) -> Response:
    """The common codes and their links, as an SSSOM file to correct and feed back."""
    return TsvResponse(workspace(request).sssom())
