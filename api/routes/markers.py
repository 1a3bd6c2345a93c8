"""Lab-marker studies."""

from typing import Annotated, Any, Literal, cast

from fastapi import APIRouter, Path, Request, Response

from psev.api.parameters import Limit, Offset, reply, workspace
from psev.api.routes.cohorts import READS_RECORDS
from psev.api.strict_route import StrictRoute
from psev.app.models.markers.results import MarkerStudy, Studies
from psev.app.queries.results import Result
from psev.core.limits import DEFAULT_LIMIT
from psev.core.settings.markers import Design

router = APIRouter(prefix="/v1", tags=["Markers"], route_class=StrictRoute)

StudyFormat = Literal["json", "csv", "graphml"]
_FILE_TYPES = {"csv": "text/csv", "graphml": "application/graphml+xml"}
_FILES: dict[int | str, dict[str, Any]] = {200: {"content": {media_type: {} for media_type in _FILE_TYPES.values()}}}


@router.get("/markers", response_model=Studies)
def studies(request: Request, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Response:
    """The studies that psev.toml names, with those that the data did not allow."""
    return reply(workspace(request).markers(limit=limit, offset=offset))


@router.get("/markers/{name}", response_model=MarkerStudy, responses=_FILES)
def study(
    request: Request, name: Annotated[str, Path(examples=["diabetes"])], format: StudyFormat = "json"
) -> Response:
    """A study's measurements by PR, its three networks, and their validation by shared genes."""
    return _in_format(workspace(request).markers(name), format)


@router.post("/cohorts/markers", response_model=MarkerStudy, responses=_FILES, dependencies=READS_RECORDS)
def new_study(request: Request, design: Design, format: StudyFormat = "json") -> Response:
    """The same for any cases and controls. It takes seconds or minutes, and nothing is stored."""
    return _in_format(workspace(request).markers(**dict(design)), format)


def _in_format(result: Result, format: StudyFormat) -> Response:
    if format == "json":
        return reply(result)
    content = result.to_csv() if format == "csv" else cast(MarkerStudy, result).to_graphml()
    return Response(content, media_type=_FILE_TYPES[format])
