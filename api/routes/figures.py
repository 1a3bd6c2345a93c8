"""Figures as Plotly JSON. Each route is the twin of a query's: the same parameters, the same key."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import iscoroutinefunction
from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from pydantic import TypeAdapter

from psev.api.parameters import reply
from psev.api.routes import cohorts, downloads, markers, queries
from psev.api.strict_route import StrictRoute
from psev.app.figures import Plots, figures_of, has_figures
from psev.core.errors import QueryError

router = APIRouter(prefix="/v1/figures", tags=["Figures"], route_class=StrictRoute)


def _drawing(route: APIRoute) -> Callable[..., Any]:
    # Made on first use: all of them would delay the server's start.
    kind = cache(lambda: TypeAdapter(route.response_model))

    def draw(answer: Response) -> Response:
        return reply(figures_of(kind().validate_json(bytes(answer.body))))

    @wraps(route.endpoint, assigned=("__name__", "__annotations__"))
    async def endpoint(**given: Any) -> Response:
        if given.get("format", "json") != "json":
            raise QueryError("A figure comes only as JSON.", "Leave out `format`.")
        ask = route.endpoint
        answer = await (ask(**given) if iscoroutinefunction(ask) else run_in_threadpool(ask, **given))
        return await run_in_threadpool(draw, answer)

    return endpoint


for _module in (downloads, queries, cohorts, markers):
    for _route in _module.router.routes:
        if isinstance(_route, APIRoute) and has_figures(_route.response_model):
            router.add_api_route(
                _route.path.removeprefix("/v1"),
                _drawing(_route),
                methods=_route.methods,
                dependencies=_route.dependencies,
                response_model=Plots,
                description=f"The figures of what `{_route.path_format}` answers.",
            )
