"""The parameters that routes share, and how a result becomes a reply."""

from typing import Annotated

from fastapi import Query, Request, Response

from psev.app.queries.results import Result
from psev.app.workspace import Workspace
from psev.core.limits import MAX_LIMIT

Limit = Annotated[int, Query(ge=0, le=MAX_LIMIT)]
Offset = Annotated[int, Query(ge=0)]


def workspace(request: Request) -> Workspace:
    served: Workspace = request.app.state.workspace
    return served


def reply(result: Result) -> Response:
    """Results are already typed, so FastAPI need not check them again."""
    return Response(result.to_json(), media_type="application/json")
