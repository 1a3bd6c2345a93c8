"""Candidate genes."""

from fastapi import APIRouter

from psev.api.strict_route import StrictRoute

router = APIRouter(prefix="/v1", tags=["Candidates"], route_class=StrictRoute)
