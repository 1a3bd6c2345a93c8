"""Measured quality."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from psev.api.parameters import reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.queries.evaluation import Edges, Evaluation, Heatmap

router = APIRouter(prefix="/v1", tags=["Evaluation"], route_class=StrictRoute)


@router.get("/evaluation", response_model=Evaluation)
def evaluation(
    request: Request,
    only: Annotated[str | None, Query(description="Groups to keep, joined by commas: `disease-genes,nulls`.")] = None,
) -> Response:
    """The figures that `psev evaluate` stored with the run, each beside its controls."""
    return reply(workspace(request).evaluation(only=only))


@router.get("/heatmap", response_model=Heatmap)
def heatmap(
    request: Request,
    edges: Annotated[Edges, Query(description="`deleted`, as in the paper, needs `psev evaluate`.")] = "intact",
) -> Response:
    """Up to 150 diseases and 500 genes, clustered by the genes' ranks, with each cluster's enrichment."""
    return reply(workspace(request).heatmap(edges=edges))
