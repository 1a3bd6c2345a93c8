"""Cohorts and signatures. They read the records, so they need the analyst key."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from psev.api.access import require_analyst
from psev.api.parameters import reply, workspace
from psev.api.strict_route import StrictRoute
from psev.app.cohorts.arguments import from_json
from psev.app.queries.cohorts.contrast import CohortRanking, CohortScore
from psev.app.queries.cohorts.count import CohortCount
from psev.app.queries.cohorts.explanation import CohortExplanation
from psev.app.queries.cohorts.signatures import Signature
from psev.app.queries.cohorts.trends import Trend, TrendScore
from psev.app.queries.ranking import Score
from psev.core.cohorts import Cohort
from psev.core.comparisons import ADJUSTMENTS, Adjust, GeneSet, Variable
from psev.core.histories import History
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_LIMIT, DEFAULT_PATHS_EACH
from psev.core.sections import Section


async def _check_json(request: Request) -> None:
    """FastAPI would keep the last of two equal keys, and so drop a criterion."""
    if body := await request.body():
        await run_in_threadpool(from_json, body, "The body")


READS_RECORDS = [Depends(require_analyst), Depends(_check_json)]
router = APIRouter(prefix="/v1", tags=["Cohorts"], route_class=StrictRoute, dependencies=READS_RECORDS)

_EXAMPLE = {"all": [{"has": "ICD10CM:E11*"}, {"attribute": "age", "min": 40}]}
InAddress = Annotated[int | None, Query(ge=0, description="Outranks the body's.")]


class CountRequest(Section):
    cohort: Cohort = Field(examples=[_EXAMPLE])


class _Scored(Section):
    type: str | None = Field(None, examples=["Gene"])
    adjust: Adjust = ADJUSTMENTS
    without_defining: bool = False
    """Leave out the entry points that the criteria lead to."""
    gene_set: GeneSet | None = None
    limit: int = DEFAULT_LIMIT
    offset: int = 0


class RankingRequest(_Scored, CountRequest):
    versus: Cohort | None = None
    """Default: everybody else."""
    score: CohortScore | None = None
    """What to order by. Default: the effect, or z without statistics."""
    statistics: bool = True
    intervals: bool = False
    known: bool | None = None


class TrendRequest(_Scored):
    variable: Variable = Field(examples=["LOINC:39156-5"])
    cohort: Cohort | None = None
    bounds: list[float] | None = None
    quantiles: int | None = None
    score: TrendScore = "effect"
    follow: tuple[str, ...] = ()


class ExplanationRequest(CountRequest):
    target: str = Field(examples=["NCBIGene:79068"])
    versus: Cohort | None = None
    """Default: all patients."""
    without_defining: bool = False
    paths: int = DEFAULT_PATHS_EACH
    direct: bool = True
    exclude: tuple[str, ...] = ()
    limit: int = DEFAULT_CARRIERS
    offset: int = 0


class SignatureRequest(History):
    type: str | None = Field(None, examples=["Gene"])
    score: Score = "value"


@router.post("/cohorts/count", response_model=CohortCount)
def count_cohort(request: Request, body: CountRequest) -> Response:
    """How many patients meet the criteria, with the attrition and their ages and sexes."""
    return reply(workspace(request).count_cohort(body.cohort))


@router.post("/cohorts/psev", response_model=CohortRanking)
def cohort(request: Request, body: RankingRequest, limit: InAddress = None, offset: InAddress = None) -> Response:
    """The nodes that mark a cohort, against everybody else or a second cohort."""
    return reply(workspace(request).cohort(**_options(body, limit=limit, offset=offset)))


@router.post("/cohorts/trend", response_model=Trend)
def trend(request: Request, body: TrendRequest, limit: InAddress = None, offset: InAddress = None) -> Response:
    """The nodes that rise with a measurement, age or record size."""
    return reply(workspace(request).trend(**_options(body, limit=limit, offset=offset)))


@router.post("/cohorts/explain", response_model=CohortExplanation)
def explain_cohort(
    request: Request, body: ExplanationRequest, limit: InAddress = None, offset: InAddress = None
) -> Response:
    """The entry points that carry a cohort's weight to a node, each with its paths."""
    return reply(workspace(request).explain_cohort(**_options(body, limit=limit, offset=offset)))


@router.post("/signatures", response_model=Signature)
def signature(request: Request, body: SignatureRequest) -> Response:
    """One patient's vector from posted events. Nothing is stored or logged."""
    return reply(workspace(request).signature(**dict(body)))


def _options(body: Section, **in_address: int | None) -> dict[str, Any]:
    return dict(body) | {name: value for name, value in in_address.items() if value is not None}
