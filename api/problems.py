"""Errors as RFC 9457 problem details."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from psev.app.queries.registry import QUERIES
from psev.app.queries.results import Documented
from psev.core.errors import AmbiguousError, BusyError, Match, NotFoundError, PsevError, QueryError
from psev.core.sections import problems_of

MEDIA_TYPE = "application/problem+json"
_STATUSES = ((NotFoundError, 404), (AmbiguousError, 400), (QueryError, 422))


@dataclass
class Problem(Documented):
    type: str
    title: str
    status: int
    detail: str
    """The cause and the remedy."""
    matches: list[Match] = field(default_factory=list)
    """The nodes that may have been meant."""


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "model": Problem}
    for status, description in (("4XX", "The request cannot be answered"), (503, "No run can be read"))
}


def problem(
    status: int, detail: str, matches: list[Match] | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    content = Problem(
        "about:blank", HTTPStatus(status).phrase, status, detail.encode(errors="replace").decode(), matches or []
    )
    return Response(orjson.dumps(content), status, headers, MEDIA_TYPE)


def without_paths(request: Request, text: str) -> str:
    """A client has no use for the server's."""
    return text.replace(str(request.app.state.workspace.path), "the workspace")


def _route_meant(request: Request) -> str:
    """A route can have another name than its command."""
    _, _, name, *_ = f"{request.url.path}//".split("/")
    route = {"cohort": "/cohorts/psev", "trend": "/cohorts/trend"}.get(name) or (
        name in QUERIES and QUERIES[name].route
    )
    return f"`psev {name}` is /v1{route}. " if route else ""


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(PsevError)
    async def ours(request: Request, error: PsevError) -> Response:
        if isinstance(error, QueryError):
            return problem(next(code for kind, code in _STATUSES if isinstance(error, kind)), str(error), error.matches)
        return problem(409 if isinstance(error, BusyError) else 503, without_paths(request, str(error)))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        # The first part of a place is only `query` or `body`.
        causes = problems_of([each | {"loc": each["loc"][1:]} for each in error.errors()])
        return problem(422, f"{causes}. See /docs for what this route takes.")

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        details = {
            404: f"There is no such route. {_route_meant(request)}See /docs.",
            405: "This route takes another method. See /docs.",
        }
        detail = details.get(error.status_code, error.detail)
        return problem(error.status_code, detail, headers=error.headers)

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> Response:
        return problem(500, "This is a fault in psev. The server's log has the details.")
