"""Candidate genes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import Exclude, Limit, NodeId, Offset, reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.candidates import Candidates, Ranker
from psev.core.limits import DEFAULT_LIMIT, MAX_PATHS_EACH

router = APIRouter(prefix="/v1", tags=["Candidates"], route_class=StrictRoute)


@router.get("/candidates/{id:path}", response_model=Candidates)
def candidates(
    request: Request,
    id: NodeId,
    ranker: Annotated[
        Ranker, Query(description="What later studies tend to find, or what the graph says without any gene's links.")
    ] = "discovery",
    known: Annotated[bool, Query(description="Rank the genes that are already linked instead.")] = False,
    paths: Annotated[int, Query(ge=0, le=MAX_PATHS_EACH, description="Paths per gene.")] = 1,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Response:
    """The genes that no edge joins to a disease, symptom, side effect or diagnosis code, best first."""
    return reply(
        workspace(request).candidates(
            id, ranker=ranker, known=known, paths=paths, exclude=exclude, limit=limit, offset=offset
        )
    )
