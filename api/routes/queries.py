"""A GET route for each query whose line in the registry names one, with the query's own parameters."""

import inspect
import re
from functools import partial
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from psev.api.parameters import reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.query import Parameter, Query
from psev.app.queries.registry import QUERIES

router = APIRouter(prefix="/v1", tags=["Queries"], route_class=StrictRoute)

_SMALL_PAGE = 200


def _declared(parameter: Parameter, in_path: str | None) -> inspect.Parameter:
    about = parameter.about
    described: dict[str, Any] = {"description": about.text or None, "examples": about.example and [about.example]}
    if parameter.type is int:
        described |= {"ge": 0, "le": about.most}
    place = fastapi.Path(alias=in_path, **described) if in_path else fastapi.Query(**described)
    type = tuple[str, ...] if parameter.is_repeatable else parameter.type
    return parameter.declared(Annotated[type, place], parameter.default)


def _add(name: str, route: str, query: Query[..., Any]) -> None:
    parameters = list(query.parameters())
    subjects = [each.name for each in parameters if each.is_subject]

    async def endpoint(request: Request, **given: Any) -> Response:
        served = workspace(request)
        ask = partial(getattr(served, name), **given)
        # A small page about nodes given by id takes less time than a thread would to wake, so it gets none.
        is_small = query.quick and given["offset"] + given["limit"] <= _SMALL_PAGE
        if is_small and served.has_at_hand(*map(given.__getitem__, subjects)):
            return reply(ask())
        return await run_in_threadpool(lambda: reply(ask()))

    in_path = dict(zip(subjects, re.findall(r"{(\w+)}", route), strict=False))
    request = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)
    declared = [request, *(_declared(each, in_path.get(each.name)) for each in parameters)]
    endpoint.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    # A name can hold a slash.
    path = route.replace("}", ":path}")
    router.add_api_route(path, endpoint, name=name, description=query.description, response_model=query.result_type)


# `/nodes/{id}` would also match `/nodes/{id}/edges`, so longer routes come first.
for _name, _query in sorted(QUERIES.items(), key=lambda each: -(each[1].route or "").count("/")):
    if _query.route:
        _add(_name, _query.route, _query)
