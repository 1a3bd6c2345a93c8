"""Routes that refuse a mistyped parameter, which FastAPI would pass over with an unfiltered reply."""

from collections.abc import Callable, Coroutine
from typing import Any, get_origin

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from psev.core.errors import QueryError
from psev.core.identifiers import did_you_mean


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        known = {parameter.alias for parameter in self.dependant.query_params}
        single = [
            each.alias for each in self.dependant.query_params if get_origin(each.field_info.annotation) is not tuple
        ]

        async def checked(request: Request) -> Response:
            if request.method == "POST":
                # Every body is JSON, whatever `curl -d` calls it. No web form can send the key.
                request = Request(dict(request.scope), request.receive)
                MutableHeaders(scope=request.scope)["Content-Type"] = "application/json"
            given = request.query_params
            # One that is like no known one, such as a cache breaker, is a client's own business.
            for name in given.keys() - known:
                if hint := did_you_mean(name[:100], known, cutoff=0.75):
                    raise QueryError(f"There is no parameter '{name[:100]}'.", hint.strip())
            if len(given.multi_items()) > len(given):
                for name in single:
                    if len(given.getlist(name)) > 1:
                        raise QueryError(f"'{name}' is given several times.", "Give it once.")
            return await handler(request)

        return checked
