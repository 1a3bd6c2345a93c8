"""The state of the service itself."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from psev.api.access import require_analyst
from psev.api.parameters import Limit, Offset, reply, workspace
from psev.app.queries.runs import Runs
from psev.core.limits import DEFAULT_LIMIT

router = APIRouter(tags=["Service"])


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz")
def readyz(request: Request) -> dict[str, str]:
    """A run is open and can be queried."""
    return {"status": "ready", "run": workspace(request).entry_points(limit=0).run}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """For Prometheus."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/runs", response_model=Runs, dependencies=[Depends(require_analyst)])
def runs(request: Request, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Response:
    """Every run, the newest first. Needs the analyst key."""
    return reply(workspace(request).runs(limit=limit, offset=offset))
