"""What a client needs to find its way in a run."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import Limit, Offset, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.common_codes import CommonCodes, common_codes
from psev.app.queries.overview import Overview, overview
from psev.core.limits import DEFAULT_LIMIT

router = APIRouter(prefix="/v1", tags=["Overview"], route_class=StrictRoute)


@router.get("/overview", response_model=Overview)
def run_overview(request: Request) -> Response:
    """The current run's size, the models that it lacks, and a methods paragraph."""
    return reply(overview(workspace(request).run))


@router.get("/codes", response_model=CommonCodes)
def codes(
    request: Request,
    q: Annotated[str, Query(description="Part of a code or of its description.", examples=["glucose"])] = "",
    measurements: Annotated[bool, Query(description="Keep the measurements.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """Search the codes that at least `min_patients` people have, or have an abnormal result of."""
    return reply(common_codes(workspace(request).run, q, measurements=measurements, limit=limit, offset=offset))
