"""Results that come as files."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request, Response

from psev.api.parameters import reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.ranking import Score, Vector

router = APIRouter(prefix="/v1", tags=["Downloads"], route_class=StrictRoute)

_FILE_TYPES = {"csv": "text/csv", "npy": "application/octet-stream"}


class TsvResponse(Response):
    media_type = "text/tab-separated-values"


@router.get(
    "/psev/{id:path}/vector",
    response_model=Vector,
    responses={200: {"content": {media_type: {} for media_type in _FILE_TYPES.values()}}},
)
def vector(
    request: Request,
    id: Annotated[str, Path(description="An entry point.", examples=["DOID:9352"])],
    score: Score = "value",
    format: Literal["json", "csv", "npy"] = "json",
) -> Response:
    """The whole vector, in the order of `/v1/nodes`. The header `Psev-Run` names the run."""
    result = workspace(request).vector(id, score=score)
    if format == "json":
        response = reply(result)
    else:
        response = Response(result.to_csv() if format == "csv" else result.to_npy(), media_type=_FILE_TYPES[format])
    response.headers["Psev-Run"] = result.run
    return response


@router.get("/coverage/sssom", response_class=TsvResponse)
def sssom(request: Request) -> Response:
    """The common codes and their links, as an SSSOM file to correct and feed back."""
    return TsvResponse(workspace(request).sssom())
