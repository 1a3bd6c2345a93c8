"""The parameters that routes share, and how a result becomes a reply."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from psev.app.queries.results import Result
from psev.app.workspace import Workspace
from psev.core.limits import MAX_LIMIT

_SMALL_PAGE = 200
_NODE = "A node's id or name, a gene symbol, or an EHR code."

NodeId = Annotated[str, Path(description=_NODE, examples=["DOID:2377"])]
Source = Annotated[str, Query(description=_NODE, examples=["DOID:9352"])]
Target = Annotated[str, Query(description=_NODE, examples=["NCBIGene:79068"])]
NodeType = Annotated[str | None, Query(description="Keep one node type.", examples=["Gene"])]
Known = Annotated[bool | None, Query(description="Keep the items with links to the query, or those without.")]
Direct = Annotated[bool, Query(description="Whether a path may be the edge between its two ends.")]
Exclude = Annotated[tuple[str, ...], Query(description="Edge types that paths leave out, such as AeG.")]
Limit = Annotated[int, Query(ge=0, le=MAX_LIMIT)]
Offset = Annotated[int, Query(ge=0)]


def workspace(request: Request) -> Workspace:
    served: Workspace = request.app.state.workspace
    return served


def reply(result: Result) -> Response:
    """Results are already typed, so FastAPI need not check them again."""
    return Response(result.to_json(), media_type="application/json")


async def quick_reply(request: Request, query: Callable[[], Result], *nodes: str, items: int) -> Response:
    """A small page about nodes given by id takes less time than a thread would to wake, so it gets none."""
    if items <= _SMALL_PAGE and workspace(request).has_at_hand(*nodes):
        return reply(query())
    return await run_in_threadpool(lambda: reply(query()))
