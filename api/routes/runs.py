"""Runs and recomputes. All need the analyst key: two runs that differ by one person reveal that person."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from psev.api.access import require_analyst
from psev.api.parameters import Limit, Offset, reply, workspace
from psev.api.problems import without_paths
from psev.api.strict_route import StrictRoute
from psev.app.queries.runs import RunComparison, Runs
from psev.app.storage.status import RecomputeStatus
from psev.core.limits import DEFAULT_LIMIT

router = APIRouter(prefix="/v1", tags=["Runs"], route_class=StrictRoute, dependencies=[Depends(require_analyst)])


@router.get("/runs", response_model=Runs)
def runs(request: Request, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Response:
    """Every run, the newest first."""
    return reply(workspace(request).runs(limit=limit, offset=offset))


@router.post("/runs", status_code=202)
def start_recompute(request: Request, response: Response) -> RecomputeStatus:
    """Start a recompute, and follow it at `Location`. While one is running, the answer is 409."""
    response.headers["Location"] = "/v1/runs/recompute"
    return _shown(request, workspace(request).start_recompute())


@router.get("/runs/recompute")
def recompute_status(request: Request) -> RecomputeStatus:
    """The progress or outcome of the latest recompute, whoever started it."""
    return _shown(request, workspace(request).recompute_status())


@router.get("/runs/compare", response_model=RunComparison)
def compare_runs(
    request: Request,
    before: Annotated[str | None, Query(description="Default: the run before `after`.")] = None,
    after: Annotated[str | None, Query(description="Default: the current run.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """How two runs differ."""
    return reply(workspace(request).compare_runs(before, after, limit=limit, offset=offset))


def _shown(request: Request, status: RecomputeStatus) -> RecomputeStatus:
    return replace(status, detail=status.detail and without_paths(request, status.detail))
